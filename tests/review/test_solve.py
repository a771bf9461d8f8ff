import json
import re

import pytest

from tests.commands import ROOT, arena, arena_here, games_of
from tests.records.books import fosters_solo, write_log

pytestmark = pytest.mark.slow
MANUAL = (ROOT / "docs" / "review.md").read_text(encoding="utf-8")
TYPED = re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1]
ENDING = json.loads(TYPED)


def solved(source, *options):
    return [json.loads(line) for line in arena_here("solve", source, "--json", *options).stdout.splitlines()]


def test_each_line_is_answered_however_little_it_has(tmp_path):
    whole = fosters_solo()
    bare = {key: whole[key] for key in ("hands", "dealer", "turn_up", "contract", "declarers")}
    log = write_log(
        tmp_path,
        whole,
        bare | {"contract": "passed_out", "declarers": []},
        bare | {"contract": "general_misere", "declarers": []},
        bare,
        bare | {"plays": whole["plays"][:5], "board": 9},
    )
    lines = solved(log)
    assert lines[0] == {
        "board": 1,
        "leg": 0,
        "arm": 0,
        "contract": "solo",
        "declarers": ["S"],
        "trumps": "H",
        "tricks": 4,
        "made": False,
        "tricks_taken": 5,
    }
    assert [(line["board"], line["tricks"], line["tricks_taken"]) for line in lines[1:]] == [
        (2, None, None),
        (3, None, None),
        (4, 4, None),
        (9, 4, None),
    ]
    assert "passed out" in lines[1]["reason"]
    assert "no two sides" in lines[2]["reason"]
    later = solved(log, "--after", 18, "--cards")
    assert (later[0]["turn"], later[0]["cards"]) == ("E", {"C2": 5, "C3": 5, "CJ": 5, "CA": 5})
    assert later[4]["reason"] == "its play stops after 5 cards"


def test_the_manuals_ending_is_solved_as_it_says(tmp_path):
    (tmp_path / "ending.json").write_text(TYPED)
    printed = arena_here("solve", tmp_path / "ending.json", "--cards").stdout
    assert printed.count("\n") == 4
    assert printed in MANUAL


def test_an_ending_without_its_tricks_so_far_has_no_fate(tmp_path):
    (line,) = solved(write_log(tmp_path, ENDING | {"tricks_won": None}))
    assert (line["tricks"], line["made"]) == (0, None)


def test_the_caller_of_a_declared_abundance_leads(tmp_path):
    suits = ["AKQJT98765432...", ".AKQJT98765432..", "..AKQJT98765432.", "...AKQJT98765432"]
    deal = {"hands": dict(zip("NESW", suits, strict=True)), "dealer": "W", "declarers": ["S"], "trumps": None}
    log = write_log(tmp_path, deal | {"contract": "declared_abundance"}, deal | {"contract": "abundance"})
    assert [line["tricks"] for line in solved(log)] == [13, 0]


def test_a_store_and_its_log_agree(finished, tmp_path):
    board = next(game["board"] for game in games_of(finished) if game["contract"] == "prop_and_cop")
    arena_here("export", finished, "--out", tmp_path / "games.jsonl")
    lines = solved(finished, "--board", board)
    assert [line["leg"] for line in lines] == [0, 1, 2, 3]
    assert solved(tmp_path / "games.jsonl", "--board", board, "--leg", 2) == lines[2:3]
    assert "there is no board 61" in arena_here("solve", finished, "--board", 61, status=2).stderr


def test_positions_may_come_down_a_pipe():
    assert "lost with 4 tricks" in arena("solve", "/dev/stdin", input=json.dumps(ENDING)).stdout
