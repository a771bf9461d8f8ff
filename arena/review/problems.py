"""What `arena solve` is asked: recorded games, deals from books, and endings."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import ArenaError, as_sentence
from arena.records.formats.json_fields import whole_number
from arena.records.record import GameRecord
from arena.records.source import open_source
from arena.records.store.database import is_store
from arena.review.typed_positions import objects, read_position
from arena.rules import Contract
from arena.solver.position import Position, Unsolvable, opening_position


class Problem(NamedTuple):
    """A game or an ending to solve.

    `positions` has the first, and then one after each card played. It is empty if all passed.
    An ending that does not give the tricks already won is not `is_counted`, so its contract has no fate.
    """

    board: int
    leg: int
    arm: int
    contract: Contract
    positions: Sequence[Position] = ()
    is_counted: bool = True


def problems(path: Path, board: int | None, leg: int | None, arm: int | None) -> Iterator[Problem]:
    """Those that fit, of which there is at least one."""
    found = False
    for problem in _stored(path, board) if is_store(path) else _written(path, board):
        if leg in (None, problem.leg) and arm in (None, problem.arm):
            found = True
            yield problem
    if not found:
        numbers = {"board": board, "leg": leg, "arm": arm}
        wanted = [f"{name} {number}" for name, number in numbers.items() if number is not None]
        raise ArenaError(f"there is no {', '.join(wanted) or 'game'} in {path}.")


def _stored(path: Path, board: int | None) -> Iterator[Problem]:
    with open_source(path) as source:
        yield from map(_of_record, source.games(board))


def _of_record(record: GameRecord) -> Problem:
    game = record.game
    positions = []
    if game.declarers:
        positions.append(opening_position(game))
        for _, card in game.plays:
            positions.append(positions[-1].after(card))
    return Problem(record.board or 0, record.leg, record.arm, game.contract, positions)


def _written(path: Path, board: int | None) -> Iterator[Problem]:
    for line, fields in objects(path):
        number = _label(fields, "board", line)
        if board not in (None, number):
            continue
        try:
            contract, positions, is_counted = read_position(fields)
        except (ValueError, Unsolvable) as error:
            raise ArenaError(f"{path}, line {line}: {as_sentence(error)}") from None
        leg = _label(fields, "leg", 0)
        arm = _label(fields, "arm", 0)
        yield Problem(number, leg, arm, contract, positions, is_counted)


def _label(fields: Mapping[str, Any], key: str, default: int) -> int:
    """Another program may label its games in its own way."""
    with suppress(ValueError):
        return whole_number(fields.get(key))
    return default
