import json

import pytest

from arena.errors import ArenaError
from arena.review.problems import problems
from tests.commands import arena
from tests.records.books import fosters_solo, write_log

HANDS = {"N": "A2...", "E": "K3...", "S": "Q.2..", "W": "J.3.."}
ENDING = {"contract": "solo", "declarers": ["N"], "trumps": "H", "leader": "N", "hands": HANDS}


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (fosters_solo(turn_up="HA"), "the turn-up HA is not in the hand of the dealer"),
        (fosters_solo(trumps="S"), "solo is in the suit of the turn-up"),
        (fosters_solo(contract="misere"), "a misère has no trumps"),
        (fosters_solo(contract="abundance", trumps=None), "'trumps' is missing"),
        (fosters_solo(contract=None), "'contract' is missing"),
        (fosters_solo(declarers=["N", "S"]), "solo has one declarer, not 2"),
        (fosters_solo(plays=["DT", "CA"]), r"play 2 \(trick 1\): E revokes with CA"),
        (fosters_solo(plays=["D8"]), "N does not hold D8"),
        (fosters_solo(hands=fosters_solo()["hands"] | {"N": "A..."}), "N has 1 cards"),
        (ENDING | {"leader": None}, "needs a 'leader'"),
        (ENDING | {"trick_won": 4}, r"Did you mean .tricks_won.\?$"),
        (fosters_solo(Leader="E"), "Did you mean .leader."),
        (ENDING | {"contract": "abondance"}, "Did you mean .abundance."),
        (ENDING | {"plays": ["AS"]}, "The suit comes first"),
        (ENDING | {"hands": HANDS | {"W": "A.3.."}}, "SA cannot be in two places"),
        (ENDING | {"hands": HANDS | {"W": "J..."}}, "the same number of cards"),
        (ENDING | {"hands": HANDS | {"W": "J3"}}, "needs four suits"),
        (ENDING | {"contract": "misere", "trumps": None}, "cannot be on lead"),
        (ENDING | {"tricks_won": 12}, "cannot have won 12 tricks"),
        (ENDING | {"contract": "declared_abundance", "leader": "E"}, "the caller leads to every trick"),
        (ENDING | {"contract": "declared_abundance", "declarers": []}, "one declarer, not 0"),
    ],
)
def test_an_impossible_position_is_refused_with_its_line_and_cause(tmp_path, record, cause):
    with pytest.raises(ArenaError, match=f"line 2: .*{cause}") as raised:
        list(problems(write_log(tmp_path, ENDING, record), None, None, None))
    assert raised.value.exit_status == 2


def test_the_command_refuses_it_before_compiling_anything(tmp_path):
    done = arena("solve", write_log(tmp_path, ENDING | {"tricks_won": -1}), status=2)
    assert done.stderr.startswith("error: ")


def read(path):
    return [problem.positions for problem in problems(path, None, None, None)]


@pytest.mark.parametrize(
    "typed",
    [
        {"contract": "Prop and Cop"},
        {"declarers": ["north", "S"], "leader": "North"},
        {"trumps": "hearts"},
        {"trumps": "♥"},
        {"hands": HANDS | {"N": "a 10.-.-.-"}},
        {"hands": HANDS | {"N": ["♠A", "s10"]}},
        {"plays": "S10 sk"},
        {"source": "a book", "players": {"N": "steady"}},
    ],
)
def test_a_position_may_be_spelled_as_in_a_book(tmp_path, typed):
    exact = ENDING | {
        "contract": "prop_and_cop",
        "declarers": ["N", "S"],
        "hands": HANDS | {"N": "AT..."},
        "plays": ["ST", "SK"],
    }
    wanted, found = read(write_log(tmp_path, exact, exact | typed))
    assert found == wanted


@pytest.mark.parametrize(
    "written",
    [
        json.dumps(ENDING, indent=2) + "\n" + json.dumps(ENDING, indent=2),
        json.dumps([ENDING, ENDING], indent=2),
        json.dumps([ENDING, ENDING]),
    ],
)
def test_positions_may_be_in_a_list_or_run_over_several_lines(tmp_path, written):
    (tmp_path / "typed.json").write_text(written)
    assert read(tmp_path / "typed.json") == read(write_log(tmp_path, ENDING, ENDING))


def test_a_slip_in_an_object_of_several_lines_is_refused_with_its_line(tmp_path):
    (tmp_path / "typed.json").write_text(json.dumps(ENDING, indent=2).replace('"solo"', "solo"))
    with pytest.raises(ArenaError, match="line 2: not JSON"):
        read(tmp_path / "typed.json")
