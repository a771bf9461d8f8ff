"""Recorded games for Python programs. A source is a tournament's folder, or a log in JSON Lines."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from arena.records.record import GameRecord
from arena.records.source import open_source
from arena.rules import SEATS, Move, View

__all__ = ["Example", "GameRecord", "examples", "games"]


class Example(NamedTuple):
    """One decision: all that the seat could see, what it chose, and the pence that the game brought it."""

    view: View
    choice: Move
    payoff: int


def games(source: str | PathLike[str]) -> Iterator[GameRecord]:
    """Each game in turn. Of a tournament that is still running, those that were stored when this began."""
    with open_source(Path(source)) as opened:
        yield from opened.games()


def examples(source: str | PathLike[str], bot: str | None = None) -> Iterator[Example]:
    """Every decision, or every one of one bot. A seat that faulted is left out of that game."""
    with open_source(Path(source)) as opened:
        name = None if bot is None else opened.bot_named(bot)
        for record in opened.games():
            if name is None or name in record.players:
                faulted = set(filter(record.has_faulted, SEATS))
                for view, move in record.decisions():
                    seat = view.seat
                    if seat not in faulted and (name is None or record.players[seat] == name):
                        yield Example(view, move, record.game.scores[seat])
