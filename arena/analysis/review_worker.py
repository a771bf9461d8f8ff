"""A process that reviews boards until its socket closes, as it does however the parent ends."""

import os
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread

from arena.analysis.reviewing import Reviewer
from arena.records.record import GameRecord


def _listen(parent: Connection, boards: SimpleQueue[list[GameRecord]]) -> None:
    """The solver lets go of the interpreter, so this thread can end the process in the middle of a search."""
    with suppress(EOFError, OSError):
        while True:
            boards.put(parent.recv())
    os._exit(0)


def main(parent: Connection) -> None:
    boards: SimpleQueue[list[GameRecord]] = SimpleQueue()
    Thread(target=_listen, args=(parent, boards), daemon=True).start()
    from arena.solver.solver import Solver  # slow, so not until the parent is being watched

    solver = Solver()
    with suppress(ConnectionError):
        while True:
            reviewer = Reviewer(solver)
            parent.send([reviewer.review(record) for record in boards.get()])


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
