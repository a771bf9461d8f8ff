"""Game records as JSON Lines. Every record that is read is refereed again, so none can be wrong."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from arena.errors import ArenaError, CheckFailed
from arena.inputs.text import read_lines
from arena.records.formats.json_game import from_json
from arena.records.formats.log_names import CALL_NAMES, CARD_NAMES
from arena.records.record import GameRecord
from arena.rules import SEATS

FORMAT = 1

_CALLS = {entry: (str(seat), call) for entry, (seat, call) in CALL_NAMES.items()}


def _by_seat(values: Sequence[object]) -> dict[str, Any]:
    return dict(zip("NESW", values, strict=False))


def as_json(record: GameRecord) -> dict[str, Any]:
    game, deal = record.game, record.game.deal
    hands = [[CARD_NAMES[card] for card in deal.hand(seat)] for seat in SEATS]
    return {
        "format": FORMAT,
        "board": record.board,
        "leg": record.leg,
        "arm": record.arm,
        "players": _by_seat(record.players),
        "roles": _by_seat([str(role) for role in record.roles]),
        "rules": game.rules._asdict(),
        "dealer": str(deal.dealer),
        "turn_up": str(deal.turn_up),
        "hands": _by_seat(hands),
        "calls": [list(_CALLS[entry]) for entry in game.call_log],
        "contract": str(game.contract),
        "declarers": [str(seat) for seat in game.declarers],
        "trumps": None if game.trumps is None else str(game.trumps),
        "plays": [CARD_NAMES[entry] for entry in game.play_log],
        "tricks": _by_seat(game.tricks_won),
        "scores": _by_seat(game.scores),
        "penalties": _by_seat(record.penalties),
        "faults": [fault._asdict() | {"seat": str(fault.seat)} for fault in record.faults],
        "notes": [note._asdict() | {"seat": str(note.seat)} for note in record.notes],
        "metrics": [metric._asdict() | {"seat": str(metric.seat)} for metric in record.metrics],
        "seeds": _by_seat(record.seeds),
    }


def write_jsonl(records: Iterable[GameRecord], out: TextIO) -> None:
    for record in records:
        out.write(json.dumps(as_json(record)) + "\n")


def read_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and its JSON object, unchecked but for the format version."""
    found = False
    for number, line in read_lines(path):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError) as error:
            cut_short = line.lstrip().startswith("{") and line.count("{") > line.count("}")
            cause = "the record is cut short" if cut_short else f"not JSON ({getattr(error, 'msg', error)})"
            raise ArenaError(
                f"{path}, line {number}: {cause}. A log has one whole game on each line."
            ) from None
        if not isinstance(fields, dict):
            raise ArenaError(
                f"{path}, line {number}: not a game record. A log has one JSON object on each line."
            )
        if (version := fields.get("format")) not in (FORMAT, None):
            if type(version) is not int:
                raise ArenaError(f"{path}, line {number}: 'format' must be a whole number, not {version!r}.")
            raise ArenaError(
                f"{path}, line {number}: the record is in format {version!r}, and this arena reads format "
                f"{FORMAT}. If a newer arena wrote it, upgrade solo-arena."
            )
        found = True
        yield number, fields
    if not found:
        raise ArenaError(f"{path} has no games in it.")


def read_jsonl(path: Path) -> Iterator[tuple[int, GameRecord]]:
    """Each line's number and its game. One that cannot stand raises `CheckFailed`."""
    for number, fields in read_objects(path):
        try:
            yield number, from_json(fields)
        except ValueError as error:
            raise CheckFailed(f"{path}, line {number}: {error}.") from None
