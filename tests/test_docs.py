"""The manual's main examples, run as they are printed, and its links."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import ROOT, arena

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def shell(script, folder):
    return run(["sh", "-e", "-c", script], folder)


def python(program, folder):
    return run([sys.executable, "-c", program], folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, _, anchor in re.findall(r"\]\((?!http)([^)#]*)(#([^)]+))?\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


@pytest.mark.slow
def test_an_authors_pages(tmp_path):
    assert "my-bot is ready to play" in shell(blocks("first-bot.md", "sh")[0], tmp_path)
    bot, practice = blocks("writing-a-bot.md", "python")[:2]
    (tmp_path / "mybot.py").write_text(bot)
    assert "200 boards, 800 games" in shell(blocks("writing-a-bot.md", "sh")[0], tmp_path)
    python(practice, tmp_path)


@pytest.mark.slow
def test_an_organisers_pages(tmp_path):
    assert "OK: 800 games" in shell(blocks("tournaments.md", "sh")[0], tmp_path)
    (tmp_path / "club.toml").write_text(blocks("tournaments.md", "toml")[0].replace('"on"', '"auto"'))
    assert "Club night: 100 boards" in shell("arena run club.toml --out runs/cup", tmp_path)
    shell(blocks("publishing.md", "sh")[0], tmp_path)
    assert "Club night" in (tmp_path / "public" / "index.html").read_text()


@pytest.mark.slow
def test_the_gauntlets_page(tmp_path):
    assert "Where mine v2 first chose differently" in shell(blocks("gauntlet.md", "sh")[0], tmp_path)


@pytest.mark.slow
def test_a_teachers_page(tmp_path):
    (tmp_path / "teams.csv").write_text("Team,Member\nAlpha,A\n")
    assert "enrolled" in shell("".join(blocks("teaching.md", "sh")), tmp_path)
    assert "Alpha,no bot" in (tmp_path / "grades.csv").read_text()


@pytest.mark.slow
def test_the_page_on_an_open_contest(tmp_path):
    shell(blocks("contest.md", "sh")[0] + "arena publish cup", tmp_path)
    assert "Entries are open" in (tmp_path / "cup/site/index.html").read_text()
    assert "a pack of cards" in (tmp_path / "cup/site/pages/prizes.html").read_text()


@pytest.mark.slow
def test_an_analysts_pages(tmp_path):
    shell(
        "arena new python my-bot;"
        "arena run my-bot steady bold novice --boards 12 --seed docs --out runs/first",
        tmp_path,
    )
    assert "chooses differently in 0 of" in shell(blocks("analysis.md", "sh")[0], tmp_path)
    assert "Pair synergy" in shell(blocks("stats.md", "sh")[0], tmp_path)
    assert "hindsight" in shell(blocks("review.md", "sh")[0], tmp_path).lower()
    for script in blocks("analysis.md", "sql")[0], blocks("review.md", "sql")[0]:
        for query in script.split("\n\n"):
            assert (
                arena("query", "--format", "csv", "--", tmp_path / "runs/first", query).stdout.count("\n") > 1
            )
    assert "Counter({" in python(blocks("analysis.md", "python")[0], tmp_path)
    (solving,) = blocks("solver.md", "python")
    assert python(solving, tmp_path) == solving.rpartition("# ")[2]


@pytest.mark.slow
def test_the_page_that_beats_steady(tmp_path):
    first, opinion, tuning, last, league = blocks("improving.md", "sh")
    assert "Worse" in shell(f"{first.strip()} --seed docs", tmp_path)
    assert "my-bot" in shell(opinion, tmp_path)
    manifest, tuned = blocks("improving.md", "toml")
    for name, text in zip(("calls.py", "cards.py", "bot.py"), blocks("improving.md", "python"), strict=True):
        (tmp_path / "my-bot" / name).write_text(text)
    (tmp_path / "my-bot/bot.toml").write_text(manifest)
    assert "fresh boards" in shell(f"{tuning.strip()} --boards 400", tmp_path)
    (tmp_path / "my-bot/bot.toml").write_text(manifest.partition("[params]")[0] + tuned)
    assert shell(f"{last.strip()} --seed docs", tmp_path).startswith("Better")
    assert "my-bot v2 is stronger than my-bot v1" in shell(league, tmp_path)


@pytest.mark.slow
def test_the_pages_on_parameters_and_environments(tmp_path):
    # On some deals the search chooses the starting value, and then there is nothing to test.
    assert "fresh boards" in shell(blocks("tuning.md", "sh")[0].strip() + " --seed manual", tmp_path)
    shell("arena run steady bold --boards 12 --out runs/first", tmp_path)
    for program in [*blocks("environments.md", "python"), blocks("writing-a-bot.md", "python")[2]]:
        python(program, tmp_path)


@pytest.mark.slow
def test_a_short_form_of_the_page_on_training(tmp_path):
    (folder := tmp_path / "learner").mkdir()
    for name, text in zip(("bot.py", "train.py"), blocks("training.md", "python")[:2], strict=True):
        (folder / name).write_text(text)
    script = blocks("training.md", "sh")[0].replace("15000", "2000").replace("novice", "random")
    said = shell(script, tmp_path)
    first, *_, last = map(float, re.findall(r"([-+][\d.]+) pence a game more", said))
    assert last > first
    assert "learner is ready to play" in said
    assert "Better: learner" in said
    assert (folder / "progress.png").read_bytes().startswith(b"\x89PNG")
