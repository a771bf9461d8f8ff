import pytest

from arena.analysis.problems import problems
from arena.errors import ArenaError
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
