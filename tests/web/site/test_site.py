import gzip
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from arena.records.store import Store
from arena.web.site.publish import publish
from tests.commands import arena, arena_here, games_of, standings_of
from tests.tournament import made_up
from tests.villains import villain
from tests.web.fields import make_field, secret_of

pytestmark = pytest.mark.slow

SCRIPT = '"><script>throw 1</script><img src=x>'
HOSTILE = [SCRIPT, "=SUM(A1)", "two words & {{ 7 * 7 }}", "W" * 64]
NOTE = "a private thought"


def site_of(folder, site):
    with Store.open(folder) as store:
        publish(store, site, with_notes=False, progress=lambda boards: None)
    return site


def visit(page, path):
    """Opens a page, which must fit a phone."""
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(path.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def pence(value):
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


def everything_in(site):
    files = [path for path in site.rglob("*") if path.is_file()]
    return b"".join(gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files)


@pytest.fixture(scope="module")
def site(finished, tmp_path_factory):
    site = tmp_path_factory.mktemp("published") / "site"
    assert (site / "index.html").as_uri() in arena_here("publish", finished, "--out", site).stdout
    return site


def test_the_front_page_has_the_figures_of_the_standings(page, site, finished):
    table = json.loads(arena_here("standings", finished, "--json").stdout)
    rows = table["standings"]
    assert json.loads((site / "standings.json").read_text()) == table | {"params": {}}
    visit(page, site / "index.html")
    assert texts(page, "td.rank") == [str(row["rank"]) for row in rows]
    assert texts(page, "tbody .name") == [row["name"] for row in rows]
    assert texts(page, "td.score") == texts(page, ".chart li small") == [pence(row["score"]) for row in rows]
    assert texts(page, "td.interval") == [f"{pence(row['low'])} to {pence(row['high'])}" for row in rows]
    ranges = [[int(end) for end in text.split(" to ")] for text in texts(page, "td.range")]
    assert [(ends[0], ends[-1]) for ends in ranges] == [(r["best_rank"], r["worst_rank"]) for r in rows]
    places = {row["name"]: place for place, row in enumerate(rows)}
    for pair in table["head_to_head"]:
        one, other = places[pair["ahead"]], places[pair["behind"]]
        ahead, behind = (page.locator(".grid tbody td").nth(i) for i in (4 * one + other, 4 * other + one))
        assert ahead.locator("b").text_content() == pence(pair["difference"])
        assert behind.locator("b").text_content() == pence(-pair["difference"])
        marks = [cell.get_attribute("class") for cell in (ahead, behind)]
        assert marks == (["ahead", "behind"] if pair["low"] > 0 else ["level", "level"])


def test_the_intervals_are_drawn_against_the_axis(page, site):
    page.goto((site / "index.html").as_uri())
    ticks = page.locator(".axis span").all()[:2]
    first, second = (float(tick.text_content().replace("−", "-")) for tick in ticks)
    left, right = (box["x"] + box["width"] / 2 for box in (tick.bounding_box() for tick in ticks))
    rows = json.loads((site / "standings.json").read_text())["standings"]
    for row, bar in zip(rows, page.locator(".track i").all(), strict=True):
        box = bar.bounding_box()
        ends = [left + (row[end] - first) / (second - first) * (right - left) for end in ("low", "high")]
        assert [box["x"], box["x"] + box["width"]] == pytest.approx(ends, abs=1)


def test_the_swings_and_a_bots_page_agree_with_the_log(page, site, finished):
    boards = {}
    for game in games_of(finished):
        boards.setdefault(game["board"], []).append(game)
    swings = {
        board: max(a["scores"][seat] - b["scores"][seat] for a in games for b in games for seat in "NESW")
        for board, games in boards.items()
    }
    widest = sorted(swings, key=lambda board: -swings[board])[:6]
    visit(page, site / "index.html")
    assert texts(page, ".swings h3") == [f"Board {board} {swings[board]} pence apart" for board in widest]

    visit(page, site / page.get_by_role("link", name="bold").get_attribute("href"))
    assert pence(standings_of(finished)["bold"]["score"]) in texts(page, "#rating dd")
    means = {
        board: sum(g["scores"][s] for g in games for s in "NESW" if g["players"][s] == "bold") / 4
        for board, games in boards.items()
    }
    for heading, pick in (("best", max), ("worst", min)):
        board = pick(means, key=means.get)
        assert texts(page, f"#{heading} + dl div")[0] == f"Board {board}{pence(means[board])} a game"
    stats = json.loads(arena_here("stats", finished, "bold", "--json").stdout)
    own, field = stats["bots"][0]["roles"]["caller"], stats["field"]["roles"]["caller"]
    figures = [str(own["games"]), f"{own['success']:.0%}", pence(own["mean"]), pence(field["mean"])]
    assert texts(page, "#roles + table tbody td")[:4] == figures


def test_no_link_is_dead(page, site):
    for path in [site / "index.html", *(site / "bots").iterdir()]:
        visit(page, path)
        links = page.evaluate("[...document.querySelectorAll('[href], [src]')].map(e => e.href || e.src)")
        assert any("replay.html#board=" in link for link in links)
        for link in links:
            target = Path(url2pathname(urlsplit(link).path))
            assert target.is_file()
            assert target.is_relative_to(site)


def check_hash(page):
    printed = subprocess.check_output(["sh", "-c", page.inner_text("#check-hash")], text=True)
    assert printed.split()[0] == texts(page, ".round:has(.secret) .hash")[0]


def test_the_commands_on_the_page_verify_the_secret_and_the_games(page, site):
    visit(page, site / "index.html")
    check_hash(page)
    said = arena_here(*shlex.split(page.inner_text("#check-games"))[1:], cwd=site / "logs").stdout
    assert "OK: 240 games" in said
    assert page.inner_text(".hash") in said


@pytest.mark.parametrize("played", [None, range(1, 8)], ids=["finished", "unfinished"])
def test_the_page_says_what_its_command_can_check_so_far(page, tmp_path, played):
    site = site_of(made_up.tournament(tmp_path / "out", played=played), tmp_path / "site")
    visit(page, site / "index.html")
    (promised,) = texts(page, "p:has(+ #check-games)")
    said = arena_here(*shlex.split(page.inner_text("#check-games"))[1:], cwd=site / "logs").stdout
    is_finished = played is None
    assert ("match the secret" in said, "complete" in said) == (is_finished, is_finished)
    assert ("checks every deal" in promised, "missing" in promised) == (is_finished, is_finished)
    assert ("every game so far" in promised, "still sealed" in promised) == (not is_finished, not is_finished)


def test_hostile_names_stay_text(page, finished, tmp_path):
    site = site_of(make_field(tmp_path / "out", finished, HOSTILE, 1, 20), tmp_path / "site")
    visit(page, site / "index.html")
    for place in ("tbody .name", ".grid thead span", ".chart li span"):
        assert sorted(texts(page, place)) == sorted(HOSTILE)
    assert page.locator("script, main img").count() == 0
    for number, name in enumerate(HOSTILE, start=1):
        visit(page, site / "bots" / f"{number}.html")
        assert (page.inner_text("h1"), page.title()) == (name, f"{name} · The long night")


def test_notes_are_published_only_when_asked_for_and_a_disqualified_bot_has_no_rank(page, tmp_path):
    bots = villain(tmp_path, f"--note={NOTE}", "--revoke=all"), "bold"
    limit, out = ("--limit", "disqualify_incidents=1"), tmp_path / "out"
    arena("run", *bots, "--boards", 4, "--seed", "s", "--workers", 1, "--name", SCRIPT, *limit, "--out", out)
    arena_here("publish", out, "--notes")
    assert NOTE.encode() in everything_in(out / "site")
    arena_here("publish", out)
    assert NOTE.encode() not in everything_in(out / "site")

    visit(page, out / "site" / "index.html")
    assert page.inner_text("h1") == SCRIPT
    assert texts(page, "td.rank") == ["1", "out"]
    assert texts(page, "td.interval") == ["too soon to say", "disqualified"]
    assert "villain is disqualified" in page.inner_text("#caveats")
    page.get_by_role("link", name="villain").click()
    assert "disqualified" in page.inner_text(".notice")
    assert "illegal" in page.inner_text("#faults + p")


@pytest.mark.parametrize(("unplayed", "says"), [(20, "No games have been played"), (5, "15 of 20 boards")])
def test_an_unfinished_tournament_keeps_its_secret(page, finished, tmp_path, unplayed, says):
    folder = make_field(tmp_path / "out", finished, ["one", "other"], 1, 20, unplayed)
    site = site_of(folder, tmp_path / "site")
    assert b"secret 1." not in everything_in(site)
    visit(page, site / "bots" / "1.html")
    visit(page, site / "index.html")
    assert says in page.inner_text("main")
    assert "Sealed" in page.inner_text(".round")


def test_the_front_page_stays_small_with_the_largest_field_and_hundreds_of_rounds(page, finished, tmp_path):
    names = [f"{number} ".ljust(64, "&") for number in range(200)]
    site = site_of(make_field(tmp_path / "out", finished, names, 300, 5, unplayed=1), tmp_path / "site")
    assert (site / "index.html").stat().st_size < 300_000
    visit(page, site / "index.html")
    assert page.locator(".track i").count() == 200
    assert texts(page, ".secret") == [secret_of(number) for number in (299, 298, 297, 296)]
    assert b"secret 300." not in everything_in(site)
    check_hash(page)


def test_a_comparison_leads_with_its_verdict(page, tmp_path):
    options = "--max-boards", 30, "--seed", "s", "--workers", 1, "--json", "--out", tmp_path / "out"
    found = json.loads(arena("compare", "bold", "random", *options).stdout)
    visit(page, site_of(tmp_path / "out", tmp_path / "site") / "index.html")
    assert page.inner_text("#answer").startswith(found["verdict"].title())
    assert texts(page, "#verdict dt + dd")[::2] == [pence(found["difference"]), str(found["boards"])]
    assert texts(page, "#differed + p + dl a") == [f"Board {row['board']}" for row in found["differed_most"]]
    assert texts(page, "section:has(#reasons) a") == [row["what"] for row in found["reasons"]]
    assert page.locator("section:has(#reasons) a:visible").count() == len(found["reasons"])
    link = page.locator("section:has(#reasons) a").first.get_attribute("href")
    assert link == "replay.html#board={board}&leg={leg}&move={move}".format(**found["reasons"][0])
    too_few = ["too few boards" in text for text in texts(page, "section:has(#reasons) dt")]
    assert too_few == [row["too_few_boards"] for row in found["reasons"]]
    assert page.locator("#leaderboard").count() == 0
    page.locator("#differed + p + dl a").first.click()
    shown = page.wait_for_selector("#leg-tabs [aria-current]")
    assert shown.inner_text() == f"New bot, leg {found['differed_most'][0]['leg']}"
    page.click("text=Side by side")
    page.wait_for_selector(".leg")
    assert "arm" not in page.inner_text("main").lower()
    visit(page, tmp_path / "site" / "bots" / "1.html")
    played = json.loads((tmp_path / "site" / "standings.json").read_text())["boards"]
    assert f"all the {played} boards" in page.inner_text(".notice")
    assert (f"only the first {found['boards']}" in page.inner_text(".notice")) == (found["boards"] < played)


def test_publishing_again_replaces_the_site_and_leaves_other_files(site, finished, tmp_path):
    again = shutil.copytree(site, tmp_path / "site")
    (again / "CNAME").write_text("kept")
    (again / "bots" / "99.html").write_text("stale")
    site_of(finished, again)
    assert {path.name for path in again.iterdir()} == {path.name for path in site.iterdir()} | {"CNAME"}
    assert not (again / "bots" / "99.html").exists()


def test_publishing_over_someones_own_files_is_refused(finished, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "index.html" in arena_here("publish", finished, "--out", tmp_path, status=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_front_page_opens_with_who_leads_and_whether_that_is_certain(page, site, finished, tmp_path):
    leader = next(iter(standings_of(finished).values()))
    visit(page, site / "index.html")
    assert page.inner_text("#answer").startswith(f"{leader['name']} comes first.")
    assert ("not certain" in page.inner_text("#answer")) == (leader["worst_rank"] > 1)
    assert page.locator("#unfinished, #copies").count() == 0
    arena("run", "steady", "random", "--boards", 60, "--seed", "s", "--workers", 1, "--out", tmp_path / "out")
    visit(page, site_of(tmp_path / "out", tmp_path / "site") / "index.html")
    assert page.inner_text("#answer") == "steady comes first. That is certain, with 95% confidence."
    assert "copies of these 2 bots filled it" in page.inner_text("#copies")


def test_an_unfinished_run_says_so_on_every_page_and_steps_over_its_gaps(page, finished, tmp_path):
    folder = make_field(tmp_path / "out", finished, list("abcd"), 1, 20, unplayed=5)
    with Store.open(folder, write=True) as store:
        for table in ("sitting", "game", "deal"):
            store.db.execute(f"DELETE FROM {table} WHERE board BETWEEN 4 AND 9")
        store.db.execute("UPDATE block SET boards = 9")
    site = site_of(folder, tmp_path / "site")
    for path in site.rglob("*.html"):
        visit(page, path)
        assert page.inner_text("#unfinished") == "Unfinished: 9 of 20 boards are in."
        assert page.locator("#unfinished").bounding_box()["y"] == 0
    page.goto((site / "replay.html").as_uri() + "#board=3")
    for label, board in (("Next board", 10), ("Previous board", 3)):
        page.wait_for_selector(".leg")
        page.get_by_label(label).click()
        expect(page.locator("h1")).to_have_text(f"Board {board}")


def test_the_draft_of_a_killed_publish_is_cleared_by_the_next(finished, tmp_path):
    dies = "import os, sys; from arena.web.site import publish as p; p.StatsBook = lambda store: os._exit(9)"
    command = [sys.executable, "-c", f"{dies}; from arena.cli import main; main()"]
    arena("publish", finished, "--out", tmp_path, command=command, status=9)
    assert len(list(tmp_path.glob(".draft-*"))) == 1
    arena_here("publish", finished, "--out", tmp_path)
    assert list(tmp_path.glob(".draft-*")) == []


def test_a_gauntlets_site_plots_versions_in_order_and_replays_one_entrant_at_a_time(page, tmp_path):
    folder = made_up.gauntlet(tmp_path / "run", names=("mine", "mine", "other", "mine"))
    site, rows = site_of(folder, tmp_path / "site"), standings_of(folder)
    visit(page, site / "index.html")
    assert "against x, y and z." in texts(page, ".lede")[0]
    versions = [f"mine v{number}" for number in (1, 2, 3)]
    assert texts(page, ".versions circle") == [f"{name}: {pence(rows[name]['score'])}" for name in versions]
    page.goto(f"{(site / 'replay.html').as_uri()}#board=2")
    page.get_by_role("link", name="other", exact=True).click()
    expect(page.locator(".leg")).to_have_count(4)
    expect(page.locator(".leg").first).to_contain_text("other")
    page.get_by_label("Replay leg 1").click()
    expect(page.locator(".transport")).to_be_visible()
    assert "arm=2" in page.url
