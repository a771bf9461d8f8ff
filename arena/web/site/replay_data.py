"""Games in the form that the replay viewer reads. What needs the rules is worked out here, not there."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from arena.records.formats.log_names import CALL_NAMES, CARD_NAMES
from arena.records.record import Fault, GameRecord
from arena.records.wording import contract_words, result_words, review_remarks
from arena.rules import SEATS, Game

BOARDS_IN_A_FILE = 100
FAULT_WORDS = {
    "illegal": "it tried an illegal move, which was not played",
    "malformed": "it gave no move",
    "timeout": "it ran out of time",
    "crash": "it crashed",
    "memory": "it used too much memory",
}


def file_of(board: int) -> int:
    return (board - 1) // BOARDS_IN_A_FILE


def boards_script(records: Iterable[GameRecord]) -> str:
    """A script, since a page that is opened from a file may not fetch JSON."""
    boards = [board_data(list(games)) for _, games in groupby(records, key=lambda record: record.board)]
    return f"Replay.receive({json.dumps(boards, separators=(',', ':'))});\n"


def board_data(games: Sequence[GameRecord]) -> dict[str, Any]:
    deal = games[0].game.deal
    return {
        "board": games[0].board,
        "dealer": deal.dealer,
        "turnUp": str(deal.turn_up),
        "hands": [" ".join([CARD_NAMES[card] for card in deal.hand(seat)]) for seat in SEATS],
        "games": [_game_data(record) for record in games],
    }


def _game_data(record: GameRecord) -> dict[str, Any]:
    """Seats are numbers from north. A remark has the number of its move, its seat, its kind and its text."""
    game = record.game
    remarks = [(note.move, note.seat, "note", note.text) for note in record.notes]
    remarks += [(f.move or 0, f.seat, "fault", _fault_words(f)) for f in record.faults]
    remarks += [
        (move, seat, "review", f"With all cards seen: {text}") for move, seat, text in review_remarks(record)
    ]
    return {
        "leg": record.leg,
        "arm": record.arm,
        "players": record.players,
        "calls": [CALL_NAMES[entry] for entry in game.call_log],
        "namesTrumps": game.names_trumps,
        "trumps": None if game.trumps is None else str(game.trumps),
        "declarers": game.declarers,
        "contract": contract_words(game),
        "result": result_words(game),
        "plays": " ".join([CARD_NAMES[entry] for entry in game.play_log]),
        "winners": [trick.winner for trick in game.tricks],
        "scores": game.scores,
        "penalties": record.penalties,
        "standIns": [record.stand_in_from(seat) for seat in SEATS] if record.faults else [],
        "penaltyReasons": [_penalty_words(record, fault) for fault in record.faults],
        "disclosures": _disclosures(record) if game.contract.is_misere else [],
        "remarks": remarks,
    }


def _fault_words(fault: Fault) -> str:
    """It is shown beside the stand-in's first move, which must not seem to be the one at fault."""
    detail = f" ({fault.detail})" if fault.detail else ""
    return f"{_what_it_did(fault)}{detail}. A stand-in made this move, and the seat's later ones."


def _penalty_words(record: GameRecord, fault: Fault) -> str:
    return (
        f"{_what_it_did(fault)}. Its penalty of {-record.penalties[fault.seat]}d puts its total one unit "
        "below the worst that its part in this game could have scored."
    )


def _what_it_did(fault: Fault) -> str:
    return f"{fault.seat.name.title()}'s bot faulted: {FAULT_WORDS.get(fault.kind, fault.kind)}"


def _disclosures(record: GameRecord) -> list[tuple[int, int, int]]:
    """After how many moves one seat is shown another's hand."""
    game = Game(record.game.deal, record.game.rules)
    first_seen: dict[tuple[int, int], int] = {}
    for number, (_, move) in enumerate(record.game.moves, start=1):
        game.apply(move)
        if game.is_over or not game.view(game.turn).trick:
            for seat in SEATS:
                for other in game.view(seat).shown:
                    first_seen.setdefault((seat, other), number)
    return [(number, seat, other) for (seat, other), number in first_seen.items()]
