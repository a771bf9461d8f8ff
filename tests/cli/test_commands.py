import json
import os
import subprocess

import pytest

from arena.records.results_folder import FILE_NAME
from arena.tournament.plan import RunOptions, make_plan
from tests.commands import ARENA, arena, games_of, standings_of


def unread(stream, *arguments):
    """Runs a command whose reader of one stream has gone, as `head` does."""
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: pipe}
        return subprocess.run([*ARENA, *map(str, arguments)], timeout=300, **streams)


def test_standings_give_each_of_four_bots_its_mean_total_as_json_and_as_a_table(finished):
    table = json.loads(arena("standings", finished, "--json").stdout)
    lines = [line.split() for line in arena("standings", finished).stdout.splitlines()]
    games = games_of(finished)
    assert (table["boards"], table["games"], len(games)) == (60, 240, 240)
    for rank, row in enumerate(table["standings"], start=1):
        total = sum(g["scores"][seat] for g in games for seat in "NESW" if g["players"][seat] == row["name"])
        assert row["low"] < row["score"] == pytest.approx(total / 240)
        assert row["score"] < row["high"]
        assert (row["rank"], row["games"], row["faults"], row["disqualified"]) == (rank, 240, 0, False)
        line = next(line for line in lines if row["name"] in line)
        assert (line[0], line[line.index(row["name"]) + 1]) == (str(rank), f"{row['score']:+.2f}")


def test_an_export_to_a_file_is_what_standard_output_gets(finished, tmp_path):
    file = tmp_path / "new folder" / "games.jsonl"
    assert not arena("export", finished, "--out", file).stdout
    assert file.read_text() == arena("export", finished).stdout
    assert list(map(json.loads, file.read_text().splitlines())) == games_of(finished)


@pytest.mark.parametrize("command", ["export", "standings"])
def test_a_closed_pipe_is_not_a_failure(finished, command):
    done = unread("stdout", command, finished)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.slow
def test_a_tournament_goes_on_when_nobody_reads_its_progress(tmp_path):
    done = unread("stderr", "run", "steady", "bold", "--boards", 2, "--workers", 1, "--out", tmp_path)
    assert done.returncode == 0
    assert len(games_of(tmp_path)) == 8


def test_resuming_a_finished_tournament_does_nothing(finished):
    before = (finished / FILE_NAME).read_bytes()
    assert "already finished" in arena("resume", finished).stderr
    assert (finished / FILE_NAME).read_bytes() == before


def test_play_seats_the_sample_bots_and_deals_again_after_an_all_pass():
    shown = arena("play", "--seed", 1).stdout
    assert all(f"({name})" in shown for name in ("steady", "bold", "novice", "random"))
    contracts = [line for line in shown.splitlines() if line.startswith("Contract:")]
    assert len(contracts) > 1
    assert ["passed out" in line for line in contracts] == [True] * (len(contracts) - 1) + [False]


def test_play_seats_the_bots_that_are_named():
    done = arena(
        "play", "[b]Zoë=bold", "bold", "--games", 2, "--rule", "all_pass=last_trick", "--seed", "a b"
    )
    assert "([b]Zoë)" in done.stdout
    assert done.stdout.count("Contract:") == 2
    assert "--seed 'a b'" in done.stderr


@pytest.fixture
def cup(tmp_path):
    (tmp_path / "club" / "mine").mkdir(parents=True)
    (tmp_path / "club" / "mine" / "bot.toml").write_text('run = "python -m sample_bots.novice"')
    path = tmp_path / "club" / "cup.toml"
    path.write_text(
        'name = "Cup"\nbots = ["steady", "./mine"]\nboards = 50\nseed = 7\n[rules]\nunit = 2\novertrick = 1'
    )
    return path


def test_options_override_a_tournament_file_key_by_key(cup):
    plan = make_plan(RunOptions(boards=3, rules={"unit": 4}), cup)
    assert (plan.name, plan.boards.count, plan.boards.seed) == ("Cup", 3, "7")
    assert (plan.settings.conditions.rules.unit, plan.settings.conditions.rules.overtrick) == (4, 1)


@pytest.mark.slow
def test_a_tournament_file_finds_its_bots_beside_itself(cup, tmp_path):
    arena("run", "club/cup.toml", "--boards", 3, "--rule", "unit=4", "--out", "out", cwd=tmp_path)
    assert set(standings_of(tmp_path / "out")) == {"steady", "mine"}
    assert [game["rules"]["unit"] for game in games_of(tmp_path / "out")] == [4] * 12


@pytest.mark.slow
def test_the_demo_ends_in_rankings_that_verify(tmp_path):
    assert "95% interval" in arena("demo", cwd=tmp_path).stdout
    assert standings_of(tmp_path / "runs" / "demo-1")["random"]["rank"] == 4
    arena("verify", tmp_path / "runs" / "demo-1")
