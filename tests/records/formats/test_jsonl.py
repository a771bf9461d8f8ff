import gzip
import json

import pytest

from arena.errors import ArenaError, CheckFailed
from arena.records.formats.jsonl import as_json, read_jsonl, write_jsonl
from arena.records.record import Fault, GameRecord, Note
from arena.rules import SEATS, Contract, Seat
from tests.commands import arena_here
from tests.positions import random_game
from tests.records.books import BOOK_GAMES, fosters_solo, write_log

SOLO = fosters_solo()
CALLS, PLAYS = SOLO["calls"], SOLO["plays"]
EASTS_FAULT = [{"seat": "E", "kind": "timeout"}]


def seats(*values):
    return dict(zip("NESW", values, strict=True))


def read(path):
    return [record for _, record in read_jsonl(path)]


def test_every_book_game_is_accepted():
    assert "OK: 22 games" in arena_here("verify", BOOK_GAMES).stdout


WRONG = [
    ({"calls": [["N", "misere"], *CALLS[1:]]}, "call 3: S cannot call solo"),
    ({"calls": CALLS[1:]}, "call 1: E calls pass out of turn"),
    ({"calls": CALLS[:3]}, "call 4 is missing"),
    ({"calls": [*CALLS, ["N", "pass"]]}, "call 5: N calls pass after the auction is over"),
    ({"calls": [["N", "double"]]}, "call 1: 'double' is not a call"),
    ({"calls": ["pass"]}, "call 1: 'pass' is not a seat and a call"),
    ({"plays": ["DT", "S2", *PLAYS[2:]]}, "play 2 (trick 1): E revokes with S2"),
    ({"plays": ["DA", *PLAYS[1:]]}, "play 1 (trick 1): N does not hold DA"),
    ({"plays": ["D10", *PLAYS[1:]]}, "play 1 (trick 1): 'D10' is not a card"),
    ({"plays": PLAYS[:-4]}, "play 49 (trick 13) is missing"),
    ({"plays": [*PLAYS, "SA"]}, "play 53 (trick 14): SA comes after the game is over"),
    ({"plays": None}, "'plays' is missing"),
    ({"contract": "misere"}, "'contract' says misere, but the auction gives solo"),
    ({"contract": "passed_out"}, "'contract' says passed_out"),
    ({"declarers": ["N"]}, "'declarers' says N"),
    ({"trumps": "S"}, "'trumps' says S, but the auction gives H"),
    ({"trumps": "C"}, "'trumps' says C, but the auction gives H"),
    ({"trumps": None}, "'trumps' says none"),
    ({"tricks": seats(2, 2, 6, 3)}, "'tricks' gives S 6, but the play gives 5"),
    ({"scores": seats(6, 6, -18, 6)}, "'scores' gives N 6, but the settlement gives -6"),
    ({"scores": seats(-6, -6, "18", -6)}, "'18' is not a whole number"),
    ({"rules": {"solo_stake": 12}}, "the settlement gives -12"),
    ({"rules": {"unit": 0}}, "the rule unit must be"),
    ({"turn_up": "SA"}, "the deal is impossible"),
    ({"hands": SOLO["hands"] | {"N": SOLO["hands"]["E"]}}, "the deal is impossible"),
    ({"faults": EASTS_FAULT, "penalties": seats(0, 0, 0, 0)}, "'penalties' gives E 0"),
    ({"faults": EASTS_FAULT, "penalties": seats(-6, -6, 0, 0)}, "'penalties' gives N -6"),
    ({"faults": [], "penalties": seats(0, -6, 0, 0)}, "'penalties' gives E -6"),
    ({"penalties": seats(0, 6, 0, 0)}, "'penalties' gives E 6"),
    ({"faults": [EASTS_FAULT[0] | {"move": 0}]}, "was not E's to make"),
]


@pytest.mark.parametrize(("changes", "message"), WRONG, ids=[message for _, message in WRONG])
def test_a_wrong_record_is_rejected_at_the_first_thing_that_cannot_stand(tmp_path, changes, message):
    with pytest.raises(CheckFailed, match="line 2: ") as caught:
        read(write_log(tmp_path, SOLO, SOLO | changes))
    assert message in str(caught.value)


def test_a_wrong_record_has_status_1(tmp_path):
    done = arena_here("verify", write_log(tmp_path, SOLO, fosters_solo(plays=["DT", "S2"])), status=1)
    assert "line 2: play 2 (trick 1): E revokes" in done.stderr
    assert not done.stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n", "has no games"),
        (b"board,north\n", "line 1: not JSON"),
        (json.dumps(SOLO).encode()[:300], "line 1: the record is cut short"),
        (b"[1, 2]", "line 1: not a game record"),
        (b'{"format": 2}', "format 2"),
        (b'{"format": "1"}', "'format' must be a whole number"),
        (bytes(range(256)), "is not text"),
        (gzip.compress(json.dumps(SOLO).encode())[:-20], "cut short or damaged"),
    ],
    ids=["empty", "csv", "cut", "array", "newer", "text format", "binary", "cut gzip"],
)
def test_input_that_cannot_be_read_has_status_2(tmp_path, content, message):
    (tmp_path / "log").write_bytes(content)
    with pytest.raises(ArenaError, match=message) as caught:
        read(tmp_path / "log")
    assert caught.value.exit_status == 2


@pytest.mark.parametrize(
    "changes",
    [
        {"format": None, "rules": {}},
        {"rules": {"unit": 6.0, "kitty": True}},
        {"board": None, "players": None, "penalties": None, "faults": None},
        {"board": "7a", "leg": "home", "arm": "left", "seeds": [1, 2], "notes": "well played", "venue": {}},
        {"players": {"S": "Foster"}},
        {"scores": seats(-6.0, -6.0, 18.0, -6.0)},
        {"hands": {seat: hand[::-1] for seat, hand in SOLO["hands"].items()}},
    ],
)
def test_optional_and_unknown_fields_change_nothing(tmp_path, changes):
    plain, changed = read(write_log(tmp_path, SOLO, SOLO | changes))
    assert changed.game == plain.game


@pytest.mark.parametrize(
    "changes",
    [
        {"faults": EASTS_FAULT, "penalties": seats(0, -6, 0, 0)},
        {"faults": EASTS_FAULT},
        {"faults": [EASTS_FAULT[0] | {"move": "D8"}]},
        {"penalties": seats(0, -6, 0, 0)},
    ],
)
def test_faults_and_penalties_may_come_together_or_alone(tmp_path, changes):
    (record,) = read(write_log(tmp_path, SOLO | changes))
    assert record.penalties == (0, -6, 0, 0)
    assert record.total(Seat.EAST) == -12


@pytest.mark.parametrize("contract", Contract, ids=str)
def test_games_of_every_contract_come_back_as_they_were_written(tmp_path, contract):
    records = []
    for seed in range(5):
        game = random_game(seed, contract)
        seat = game.moves[-1][0]
        penalties = tuple(game.penalty_for(seat) if other is seat else 0 for other in SEATS)
        faults = (Fault(seat, "crash", len(game.moves) - 1, "exit\n1"),)
        notes = (Note(game.moves[0][0], 0, "misère?\u2028"),)
        records.append(
            GameRecord(game, seed + 1, 2, 1, tuple("abcé"), (1, 2, 3, 4), penalties, faults, notes)
        )
        records.append(GameRecord(game))
    with (tmp_path / "log").open("w") as file:
        write_jsonl(records, file)
    assert read(tmp_path / "log") == records


def test_another_programs_metrics_are_passed_over(tmp_path):
    game = random_game(0, Contract.SOLO)
    good = {"move": 0, "name": "tries", "value": 3}
    odd = [7, {}, good | {"move": 99}, good | {"name": 1}, good | {"value": "3"}, good | {"value": 10**400}]
    lines = [as_json(GameRecord(game)) | {"metrics": given} for given in ({"speed": 1}, [good, *odd, good])]
    (tmp_path / "log").write_text("\n".join(map(json.dumps, lines)))
    assert [record.metrics for record in read(tmp_path / "log")] == [(), ((game.moves[0][0], 0, "tries", 3),)]
