"""Recorded games for Python programs. A source is a tournament's folder, or a log in JSON Lines."""

from collections.abc import Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.records.record import GameRecord
from arena.records.source import open_source
from arena.rules import SEATS, Move, View

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["Batch", "Example", "GameRecord", "batches", "examples", "games"]


class Example(NamedTuple):
    """One decision: all that the seat could see, what it chose, and the pence that the game brought it."""

    view: View
    choice: Move
    payoff: int


class Batch(NamedTuple):
    """Decisions as arrays, with a row for each, in the encoding of `arena.env`."""

    observations: "NDArray[np.uint8]"
    legal: "NDArray[np.bool_]"
    actions: "NDArray[np.int64]"
    payoffs: "NDArray[np.float32]"
    boards: "NDArray[np.int64]"  # split by these, and a test set shares no deal with the training set


def games(source: str | PathLike[str]) -> Iterator[GameRecord]:
    """Each game in turn. Of a tournament that is still running, those that were stored when this began."""
    with open_source(Path(source)) as opened:
        yield from opened.games()


def examples(source: str | PathLike[str], bot: str | None = None, forced: bool = True) -> Iterator[Example]:
    """Every decision, or every one of one bot. A seat that faulted is left out of that game.

    With `forced=False`, so is a decision that had only one legal move.
    """
    return (example for _, example in _examples(source, bot, forced))


def batches(
    source: str | PathLike[str], bot: str | None = None, forced: bool = True, size: int = 4096
) -> Iterator[Batch]:
    """The same decisions as `examples`, `size` at a time."""
    import numpy as np

    from arena.env import action_of, encode

    if size < 1:
        raise ValueError(f"size must be at least 1, not {size}")
    stream = _examples(source, bot, forced)
    while taken := list(islice(stream, size)):
        boards, found = zip(*taken, strict=True)
        views, choices, payoffs = zip(*found, strict=True)
        actions = np.array([action_of(choice) for choice in choices], np.int64)
        yield Batch(*encode(views), actions, np.array(payoffs, np.float32), np.array(boards, np.int64))


def _examples(source: str | PathLike[str], bot: str | None, forced: bool) -> Iterator[tuple[int, Example]]:
    with open_source(Path(source)) as opened:
        name = None if bot is None else opened.bot_named(bot)
        for record in opened.games():
            if name is None or name in record.players:
                seats = [seat for seat in SEATS if name is None or record.players[seat] == name]
                wanted = {seat for seat in seats if not record.has_faulted(seat)}
                for view, move in record.decisions():
                    if view.seat in wanted and (forced or view.legal_mask.bit_count() > 1):
                        yield record.board or 0, Example(view, move, record.game.scores[view.seat])
