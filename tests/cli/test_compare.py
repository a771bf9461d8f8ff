"""`arena compare` and `arena extend`, with real bots."""

import json
import re
import shutil
import signal
from statistics import mean

import pytest

from arena.analysis.first_difference import first_difference
from arena.analysis.ratings.sequential import FIRST_LOOK
from arena.records.results_folder import FILE_NAME
from arena.records.source import open_source
from arena.records.store import Store
from tests.commands import arena, arena_here, finish, games_of, start_arena, wait_until

pytestmark = pytest.mark.slow


def compare(folder, *arguments, **options):
    return arena("compare", *arguments, "--seed", "compare", "--workers", 1, "--out", folder, **options)


def stored(folder):
    with Store.open(folder) as store:
        return store.boards_played()


def test_steady_is_better_than_random_on_the_whole_first_block(tmp_path):
    done = compare(tmp_path, "steady", "random", "--json", "--fail-if-worse")
    found = json.loads(done.stdout)
    assert (found["verdict"], found["boards"]) == ("better", FIRST_LOOK)
    assert 0 < found["low"] < found["difference"] < found["high"]
    assert " left" not in done.stderr

    gaps = dict.fromkeys(range(1, FIRST_LOOK + 1), 0)
    by_leg = {board: [0] * 4 for board in gaps}
    for game in games_of(tmp_path):
        if game["board"] in gaps:
            pence = (-1) ** game["arm"] * game["scores"]["NESW"[game["leg"]]]
            gaps[game["board"]] += pence / 4
            by_leg[game["board"]][game["leg"]] += pence
    assert found["difference"] == pytest.approx(mean(gaps.values()))
    widest = sorted(gaps, key=lambda board: -abs(gaps[board]))[:5]
    legs = {board: max(range(4), key=lambda leg: by_leg[board][leg] * gaps[board]) for board in widest}
    assert found["differed_most"] == [
        {"board": board, "difference": gaps[board], "leg": legs[board]} for board in widest
    ]

    with open_source(tmp_path) as source:
        for reason in found["reasons"]:
            parting = first_difference(*source.board(reason["board"], reason["leg"]))
            assert parting.move == reason["move"]
            assert parting.what in [part["what"] for part in reason["parts"] or [reason]]
    first = found["reasons"][0]
    assert f"--board {first['board']} --leg {first['leg']}\n" in arena("standings", tmp_path).stdout


def test_a_bot_equals_itself_though_the_comparison_is_interrupted(tmp_path):
    run = start_arena("compare", "steady", "steady", "--margin", 0.6, "--workers", 1, "--out", tmp_path)
    wait_until(lambda: (tmp_path / FILE_NAME).exists() and stored(tmp_path), seconds=200)
    run.send_signal(signal.SIGINT)
    assert "arena resume" in finish(run, 130)
    said = arena("resume", tmp_path).stdout
    assert said.startswith("Equal: steady (new) and steady (old) are within 0.6 pence")
    assert "is 0.00 pence a game over 351 boards" in said
    assert f"OK: {8 * stored(tmp_path):,} games" in arena("verify", tmp_path).stdout


def test_worse_can_fail_a_build_and_a_short_comparison_looks_at_its_last_board(tmp_path):
    done = compare(tmp_path, "random", "steady", "--max-boards", 100, "--fail-if-worse", status=1)
    assert done.stdout.startswith("Worse: random is weaker than steady (old).")
    assert "over 100 boards" in done.stdout


def test_a_few_boards_with_chosen_companions_are_undecided(tmp_path):
    field = ["--field", "a=random", "b=novice", "c=random"]
    done = compare(tmp_path, "bold", "steady", *field, "--max-boards", 6, "--json", "--fail-if-worse")
    found = json.loads(done.stdout)
    assert (found["verdict"], found["boards"], found["low"]) == ("undecided", 6, None)
    assert found["companions"] == ["a", "b", "c"]
    assert "That is against a, b and c." in arena_here("standings", tmp_path).stdout
    tables = {(game["arm"], *sorted(game["players"].values())) for game in games_of(tmp_path)}
    assert tables == {(0, "a", "b", "bold", "c"), (1, "a", "b", "c", "steady")}


def test_an_undecided_comparison_goes_on_to_its_verdict_and_no_further(tmp_path):
    assert "arena extend" in compare(tmp_path, "random", "bold", "--max-boards", 8).stdout
    before = games_of(tmp_path)
    found = json.loads(arena("extend", tmp_path, "--boards", 900, "--workers", 1, "--json").stdout)[
        "comparison"
    ]
    assert (found["verdict"], found["boards"]) == ("worse", FIRST_LOOK)
    assert games_of(tmp_path)[:64] == before
    assert "OK: " in arena("verify", tmp_path).stdout
    assert "has its verdict" in arena("extend", tmp_path, status=2).stderr


def test_the_reasons_add_up_and_show_marks_where_the_arms_part(tmp_path):
    arguments = "bold", "bold", "--param", "new.optimism=-2", "--max-boards", 60, "--json"
    found = json.loads(compare(tmp_path, *arguments).stdout)
    reasons, games = found["reasons"], games_of(tmp_path)
    assert sum(reason["difference"] for reason in reasons) == pytest.approx(found["difference"])
    order = [(not r["clear"], r["too_few_boards"], -abs(r["difference"])) for r in reasons]
    assert order == sorted(order)
    assert all(r["low"] <= r["difference"] <= r["high"] and " where OLD " in r["what"] for r in reasons)
    versions = {(game["board"], game["leg"], str(game["calls"]), str(game["plays"])) for game in games}
    assert found["games_differed"] == sum(reason["games"] for reason in reasons) == len(versions) - 240
    first = (reasons[0]["parts"] or reasons)[0]
    shown = arena("show", tmp_path, "--board", first["board"]).stdout
    assert re.search(rf"^\* Leg \d: the arms part in the auction.*{first['what']}", shown, re.M)
    assert re.search(r"[NESW] \w+ \*", shown)


def test_every_reason_is_listed_and_a_rare_one_gets_no_interval(tmp_path):
    said = compare(tmp_path, "novice", "steady", "--max-boards", 60).stdout
    reasons = json.loads(arena("standings", tmp_path, "--json").stdout)["comparison"]["reasons"]
    rows = [line for line in said.splitlines() if line.startswith(tuple(r["what"] for r in reasons))]
    assert len(rows) == len(reasons)
    assert ["too few boards" in row for row in rows] == [r["too_few_boards"] for r in reasons]
    assert "too few boards" in rows[-1]


def test_an_extension_has_a_new_secret_and_is_exploratory(tmp_path, finished):
    out = shutil.copytree(finished, tmp_path / "out")
    assert "has been revealed" in arena("extend", out, "--seed", "fixture", status=2).stderr
    assert "Exploratory" in arena("extend", out, "--boards", 6, "--workers", 1).stdout
    table = json.loads(arena("standings", out, "--json").stdout)
    first, second = table["rounds"]
    assert (table["boards"], second["first_board"], first["secret"]) == (66, 61, "fixture")
    assert len(second["secret"]) == 64
    assert games_of(out)[:240] == games_of(finished)
    assert "OK: 264 games" in arena("verify", out).stdout
