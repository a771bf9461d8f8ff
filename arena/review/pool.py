"""Shares boards among reviewing processes. Each ends when its socket closes, however its parent ends."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.processes import Losses, Lost, ProcessPool, TooManyLosses
from arena.records.record import GameRecord
from arena.records.review import Review
from arena.review.reviewing import Reviewer
from arena.systems import IS_UNIX

if TYPE_CHECKING:
    from arena.solver.solver import Solver


@dataclass(frozen=True, eq=False)
class _Board:
    games: list[GameRecord]


class ReviewPool(ProcessPool[_Board, list[Review]]):
    """Reviews boards in processes that run this module."""

    def __init__(self, size: int) -> None:
        super().__init__(__name__, size)
        self._losses = Losses()

    def reviewed(self, boards: Iterable[list[GameRecord]]) -> Iterator[tuple[bool, list[GameRecord]]]:
        """Games with their reviews, as they are ready, and whether those are new. None is done twice."""
        for board in boards:
            yield False, [record for record in board if record.review is not None]
            waiting = [record for record in board if record.review is None]
            if waiting and not IS_UNIX:  # a worker could not be handed its socket
                yield True, _with_reviews(waiting, _review(waiting))
            elif waiting:
                yield from self._until_fewer_than(self.size)
                self.submit(_Board(waiting))
        yield from self._until_fewer_than(1)

    def _until_fewer_than(self, running: int) -> Iterator[tuple[bool, list[GameRecord]]]:
        while len(self.running) >= running:
            for board, reviews in self.collect(None):
                if isinstance(reviews, Lost):
                    self._try_again(board, reviews)
                else:
                    self._losses.reset()
                    yield True, _with_reviews(board.games, reviews)

    def _try_again(self, board: _Board, lost: Lost) -> None:
        try:
            self._losses.add(lost.reason, self.size)
        except TooManyLosses:
            raise ArenaError(
                f"while board {board.games[0].board} was being reviewed, {lost.reason} "
                "If memory is short, try fewer --workers."
            ) from None
        self.submit(board)


def _with_reviews(games: list[GameRecord], reviews: list[Review]) -> list[GameRecord]:
    return [game._replace(review=review) for game, review in zip(games, reviews, strict=True)]


@cache
def _solver() -> "Solver":
    from arena.solver.solver import Solver  # slow, so not until the parent is being watched

    return Solver()


def _review(games: list[GameRecord]) -> list[Review]:
    return list(map(Reviewer(_solver()).review, games))


def _listen(parent: Connection, boards: SimpleQueue[list[GameRecord]]) -> None:
    """The solver lets go of the interpreter, so this thread can end the process in the middle of a search."""
    with suppress(EOFError, OSError):
        while True:
            boards.put(parent.recv().games)
    os._exit(0)


def main(parent: Connection) -> None:
    boards: SimpleQueue[list[GameRecord]] = SimpleQueue()
    Thread(target=_listen, args=(parent, boards), daemon=True).start()
    with suppress(ConnectionError):
        while True:
            parent.send(_review(boards.get()))


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
