"""A worker process: does the jobs that arrive on a socket, until the organiser closes it or dies."""

import errno
import gc
import math
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import trio

from arena.bots.building.build import BuildFailed, MissingTool, build
from arena.bots.running.workspace import remove_tree
from arena.check.conformance import Conformance
from arena.errors import ArenaError, describe, first_leaf
from arena.processes import Lost
from arena.referee.bot_player import CannotStart, ready_player
from arena.workers.block import BlockPlay
from arena.workers.jobs import (
    Block,
    Checked,
    Examination,
    Examined,
    Job,
    Outcome,
    Progress,
    Refused,
    StartupCheck,
)

_REPORT_SECONDS = 0.2
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


async def do_job(job: Job, progress: Progress) -> Outcome:
    try:
        conditions = job.conditions
        if isinstance(job, Block):
            built = {
                entrant: await build(package, conditions.host) for entrant, package in job.packages.items()
            }
            return await BlockPlay(job, built, conditions, progress).play()
        if isinstance(job, Examination):
            from arena.workers.libraries import provide_for  # slow to load

            await provide_for(job.package, job.conditions)
            return Examined(await Conformance(job.package, conditions, lambda step: None).run())
        return await _check_startup(job)
    except Exception as group:
        error = first_leaf(group)
        if isinstance(error, ArenaError):
            return Refused(str(error))
        if isinstance(error, OSError):
            return Refused(describe(error)) if error.errno == errno.ENOSPC else Lost(describe(error))
        return Lost(traceback.format_exc())


async def _check_startup(job: StartupCheck) -> Checked:
    try:
        if job.start:
            await ready_player(job.package, job.conditions)
        else:
            await build(job.package, job.conditions.host)
    except (BuildFailed, CannotStart) as error:
        return Checked(str(error), isinstance(error, MissingTool))
    return Checked(None)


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
