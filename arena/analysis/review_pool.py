"""Shares boards among reviewing processes."""

import subprocess
from collections.abc import Iterable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Self

from arena.children import start_child
from arena.errors import ArenaError
from arena.records.record import GameRecord


class ReviewPool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._processes: dict[Connection, subprocess.Popen[bytes]] = {}
        self._boards: dict[Connection, list[GameRecord]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker, process in self._processes.items():
            process.kill()  # it holds nothing that needs putting away
            worker.close()
        for process in self._processes.values():
            process.wait()

    def reviewed(self, boards: Iterable[list[GameRecord]]) -> Iterator[tuple[bool, list[GameRecord]]]:
        """Games with their reviews, as they are ready, and whether those are new. None is done twice."""
        for board in boards:
            yield False, [record for record in board if record.review is not None]
            if waiting := [record for record in board if record.review is None]:
                if len(self._boards) == self._size:
                    yield True, self._collect()
                self._submit(waiting)
        while self._boards:
            yield True, self._collect()

    def _submit(self, board: list[GameRecord]) -> None:
        worker = next((idle for idle in self._processes if idle not in self._boards), None) or self._start()
        self._boards[worker] = board
        try:
            worker.send(board)
        except OSError:
            raise self._died(worker) from None

    def _collect(self) -> list[GameRecord]:
        worker = wait(list(self._boards))[0]
        assert isinstance(worker, Connection)
        try:
            reviews = worker.recv()
        except (EOFError, OSError):
            raise self._died(worker) from None
        games = zip(self._boards.pop(worker), reviews, strict=True)
        return [record._replace(review=review) for record, review in games]

    def _died(self, worker: Connection) -> ArenaError:
        return ArenaError(
            f"the process that was reviewing board {self._boards[worker][0].board} died with status "
            f"{self._processes[worker].wait()}. If memory is short, try fewer --workers."
        )

    def _start(self) -> Connection:
        worker, process = start_child("arena.analysis.review_worker")
        self._processes[worker] = process
        return worker
