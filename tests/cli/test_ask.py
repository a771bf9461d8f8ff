"""`arena ask`."""

import json

import pytest

from arena.data import games
from arena.review.typed_games import read_unfinished
from arena.review.typed_positions import read_hands
from arena.rules import Card, Phase
from tests.commands import ROOT, arena, arena_here, games_of
from tests.villains import scripted

POSITION = json.loads((ROOT / "arena/starters/common/position.json").read_text())


def ask(folder, bot, *options, status=0, **changes):
    (file := folder / "position.json").write_text(json.dumps(POSITION | changes, indent=1))
    return arena("ask", bot, file, *options, status=status)


def test_a_position_may_be_typed_freely():
    typed = {"dealer": "west", "turn_up": "♥3", "calls": "Pass, pass, SOLO, pass", "plays": "d10, ♦8"}
    assert read_unfinished(POSITION | typed).legal_cards == [Card.DQ, Card.DA]
    hands = {"north": "♠ A J 8", "e": "SK sq", "S": "♥ 10 2 ♦ - ♣ A", "w": ["C2"]}
    assert read_hands(hands) == read_hands({"N": "AJ8...", "E": "KQ...", "S": ".T2..A", "W": "...2"})
    abundance = POSITION | {"calls": ["abundance", "pass", "pass", "pass"], "plays": []}
    assert read_unfinished(abundance).phase is Phase.TRUMPS
    assert read_unfinished(abundance | {"trumps": "diamonds"}).trumps is Card.DA.suit


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"plays": ["DT", "S2"]}, r"play 2 \(trick 1\): E revokes with S2"),
        ({"plays": ["DA"]}, "N does not hold DA"),
        ({"calls": ["pass"]}, "E is still to speak"),
        ({"calls": [["E", "pass"]]}, "out of turn"),
        ({"calls": ["solo", "propose"]}, "call 2: E cannot call propose"),
        ({"calls": ["sollo"]}, "Did you mean 'solo'"),
        ({"calls": ["pass"] * 4, "plays": []}, "the game is over"),
        ({"calls": ["abundance", "pass", "pass", "pass"]}, "must first name 'trumps'"),
        ({"turn_up": "SA"}, "the deal is impossible"),
        ({"rules": {"allpass": "most_tricks"}}, "Did you mean 'all_pass'"),
        ({"rules": {"all_pass": "nope"}}, "^in 'rules'"),
        ({"trumps": "S"}, "the auction gives H"),
    ],
)
def test_an_impossible_position_is_named(changes, said):
    with pytest.raises(ValueError, match=said):
        read_unfinished(POSITION | changes)


@pytest.mark.slow
def test_a_record_that_is_cut_short_gets_the_recorded_choice(finished, tmp_path):
    record, game = next(
        pair for pair in zip(games(finished), games_of(finished), strict=True) if pair[1]["plays"][40:]
    )
    count = next(n for n in range(20, 24) if record.players[record.game.plays[n][0]] == "random")
    found = json.loads(ask(tmp_path, "random", "--json", **game | {"plays": game["plays"][:count]}).stdout)
    assert (found["seat"], found["choice"]) == tuple(map(str, record.game.plays[count]))
    assert sum("card" in event for event in found["decision"]["events"]) == count


@pytest.mark.slow
def test_it_shows_the_position_and_the_note_or_why_there_is_no_move(tmp_path):
    starter = ROOT / "arena/starters/python"
    assert (
        "Chooses:     propose (expects 5 tricks)"
        in ask(tmp_path, starter, calls=["pass"] * 2, plays=[]).stdout
    )
    (broken := tmp_path / "broken.py").write_text("from arena.sdk import *\nrun(Bot())")
    assert "gave no move: NotImplementedError" in ask(tmp_path, broken, status=1).stderr
    assert "line 1: play 1" in ask(tmp_path, starter, status=2, plays=["DA"]).stderr


@pytest.mark.slow
def test_it_gives_the_cpu_time_of_the_decision(tmp_path):
    found = json.loads(
        ask(tmp_path, scripted(tmp_path, "spender"), "--json", "--limit=decision_seconds=0.4").stdout
    )
    assert found["metrics"] == {"seconds": pytest.approx(0.3)}
    assert found["cpu_seconds"] > 0.27


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("", "give --board, --leg and --move"),
        ("--board 1 --leg 0", "give --board, --leg and --move"),
        ("--board 1 --move 0", "board 1 has 4 such games. Choose one with --leg."),
        ("--board 61 --leg 0 --move 0", "there is no board 61"),
        ("--board 1 --leg 4 --move 0", "board 1 has no leg 4"),
        ("--board 1 --leg 0 --arm 1 --move 0", "board 1 has no arm 1"),
        ("--board 1 --leg 0 --move 99", "For its last decision: --move"),
    ],
)
def test_a_moment_that_was_not_recorded_is_named(finished, options, said):
    assert said in arena_here("ask", "steady", finished, *options.split(), status=2).stderr
