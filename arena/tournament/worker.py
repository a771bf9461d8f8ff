"""A worker process: does the jobs that arrive on a socket, until the organiser closes it or dies."""

import gc
import math
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import trio

from arena.bots.workspace import remove_tree
from arena.tournament.jobs import Job, Outcome
from arena.tournament.work import do_job

_REPORT_SECONDS = 0.2
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class _Worker:
    def __init__(self, organiser: Connection) -> None:
        self._organiser = organiser
        self._post, self._jobs = trio.open_memory_channel[Job](math.inf)
        self._living = trio.CancelScope()
        self._next_report = 0.0

    async def serve(self) -> None:
        threading.Thread(target=self._listen, args=[trio.lowlevel.current_trio_token()], daemon=True).start()
        with self._living:
            async for job in self._jobs:
                self._send(await do_job(job, self._report))
                gc.collect()  # what a job leaves in cycles would otherwise last for many jobs

    def _listen(self, token: trio.lowlevel.TrioToken) -> None:
        with suppress(EOFError, OSError):
            while True:
                token.run_sync_soon(self._post.send_nowait, self._organiser.recv())
        token.run_sync_soon(self._living.cancel)

    def _report(self, boards: float) -> None:
        if (now := time.monotonic()) >= self._next_report:
            self._next_report = now + _REPORT_SECONDS
            self._send(boards)

    def _send(self, message: Outcome | float) -> None:
        with suppress(OSError):  # the organiser has gone, as the listener is about to find
            self._organiser.send(message)


def main(socket: int, folder: Path) -> None:
    """Workspaces go in `folder`, which is removed by whichever of worker and organiser outlives the other."""
    tempfile.tempdir = str(folder)
    # Games make no cycles, so the collector would search them, and the libraries, again and again in vain.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        trio.run(_Worker(Connection(socket)).serve)
    finally:
        remove_tree(folder)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
