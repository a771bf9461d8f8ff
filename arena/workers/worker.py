"""A worker process: does the jobs that arrive on a socket, until the organiser closes it or dies."""

import gc
import math
import os
import resource
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import trio

from arena.bots.building import news
from arena.bots.building.build import BuildFailed, MissingTool, find_build
from arena.bots.packaging.package import DamagedCopy
from arena.bots.running.runtimes import NoSuchRuntime, require_unchanged, snapshot_runtime
from arena.bots.running.workspace import remove_tree
from arena.cache import end_leases
from arena.check.conformance import Conformance
from arena.check.report import has_passed
from arena.errors import ArenaError, HostFailure, describe, first_leaf, is_disk_full
from arena.processes import Lost, News
from arena.referee.bot_player import BotPlayer, CannotStart, ready_player
from arena.referee.interview import interview
from arena.workers.block import BlockPlay
from arena.workers.jobs import (
    Answered,
    Block,
    Checked,
    Examination,
    Examined,
    Interview,
    Job,
    Outcome,
    Oversized,
    Played,
    Progress,
    Refused,
    Scored,
    StartupCheck,
)
from arena.workers.machine_check import MachineCheck

_REPORT_SECONDS = 0.2
_OPEN_FILES = 8192
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


async def do_job(job: Job, progress: Progress) -> Outcome:
    try:
        if isinstance(job, Block):
            return await _play_block(job, progress)
        if isinstance(job, Examination):
            return await _examine(job)
        if isinstance(job, Interview):
            return await _interview(job)
        return await _check_startup(job)
    except Exception as group:
        error = first_leaf(group)
        if isinstance(error, HostFailure | NoSuchRuntime):  # the next try will name the runtime's bot
            return Lost(str(error))
        if isinstance(error, ArenaError):
            return Refused(str(error))
        if isinstance(error, OSError):
            return Refused(describe(error)) if is_disk_full(error) else Lost(describe(error))
        return Lost(traceback.format_exc())
    finally:
        if isinstance(job, Examination | Interview):  # a server's worker may see thousands
            end_leases()


async def _play_block(block: Block, progress: Progress) -> Played | Scored | Oversized | Refused:
    machine = MachineCheck(block.packages.values())
    built = {}
    for entrant, package in block.packages.items():
        try:
            built[entrant] = await machine.build(package, block.conditions.host)
        except (BuildFailed, DamagedCopy) as error:
            return Refused(str(error), package.content_hash)
    play = BlockPlay(block, built, block.conditions, progress)
    outcome = await play.play() if block.only_leg is None else await play.trial(block.only_leg)
    if isinstance(outcome, Oversized):
        return outcome
    offenders = [block.packages[entrant] for entrant in play.offenders()]
    if offenders:
        machine.require_sound()
    for package in offenders:
        try:
            if package.manifest.runtime:
                require_unchanged(package.manifest.runtime)
        except NoSuchRuntime as error:
            return Refused(f"'{package.name}' cannot run: {error}", package.content_hash)
    return outcome


async def _examine(job: Examination) -> Examined:
    machine = MachineCheck([job.package])
    check = Conformance(job.package, job.conditions, lambda step: None, rules_are_fixed=True)
    steps = await check.run()
    was_built = has_passed(steps[:1])
    if was_built and not has_passed(steps):
        machine.require_sound()
        if find_build(job.package, job.conditions.host) is None:
            raise HostFailure("a bot's build was removed or changed during its check.")
    return Examined(steps, check.usage.cpu_seconds / max(check.usage.decisions, 1))


async def _interview(job: Interview) -> Answered:
    machine = MachineCheck([job.package])
    built = await machine.build(job.package, job.conditions.host)
    player = BotPlayer(job.package, built, job.conditions)
    answers = await interview(player, job.views, job.conditions.limits.restarts, job.games)
    unanswered = [answer for answer in answers if answer.move is None]
    problem = ""
    if unanswered:
        machine.require_sound()
        problem = unanswered[0].note or unanswered[0].problem
    decision_seconds = player.usage.cpu_seconds / max(len(answers), 1)
    return Answered([answer.move for answer in answers], decision_seconds, problem)


async def _check_startup(job: StartupCheck) -> Checked:
    machine = MachineCheck([job.package])
    try:
        await machine.build(job.package, job.conditions.host)
        player = await ready_player(job.package, job.conditions)
    except BuildFailed as error:
        return Checked(str(error), isinstance(error, MissingTool))
    except CannotStart as error:
        machine.require_sound()
        return Checked(str(error) if job.is_opening else None)
    if job.is_opening and job.package.manifest.runtime:
        snapshot_runtime(job.package.manifest.runtime)
    return Checked(None, memory=player.usage.peak_memory)


class _Worker:
    def __init__(self, organiser: Connection) -> None:
        self._organiser = organiser
        self._post, self._jobs = trio.open_memory_channel[Job](math.inf)
        self._living = trio.CancelScope()
        self._next_report = 0.0

    async def serve(self) -> None:
        threading.Thread(target=self._listen, args=[trio.lowlevel.current_trio_token()], daemon=True).start()
        news.listen(lambda line: self._send(News(line)))
        try:
            with self._living:
                async for job in self._jobs:
                    self._send(await do_job(job, self._report))
                    gc.collect()  # what a job leaves in cycles would otherwise last for many jobs
        except Exception:
            # A job may fail just as the organiser leaves, and for the same reason. Nobody waits to hear it.
            if not self._living.cancel_called:
                raise

    def _listen(self, token: trio.lowlevel.TrioToken) -> None:
        with suppress(EOFError, OSError):
            while True:
                token.run_sync_soon(self._post.send_nowait, self._organiser.recv())
        token.run_sync_soon(self._living.cancel)

    def _report(self, boards: float) -> None:
        now = time.monotonic()
        if now >= self._next_report:
            self._next_report = now + _REPORT_SECONDS
            self._send(boards)

    def _send(self, message: Outcome | float | News) -> None:
        with suppress(OSError):  # the organiser has gone, as the listener is about to find
            self._organiser.send(message)


def main(socket: int, folder: Path) -> None:
    """Workspaces go in `folder`, which is removed by whichever of worker and organiser outlives the other."""
    tempfile.tempdir = str(folder)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # each of a large block's processes holds a dozen files open
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _OPEN_FILES)), hard))
    # Games make no cycles, so the collector would search them, and the libraries, again and again in vain.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        trio.run(_Worker(Connection(socket)).serve)
    finally:
        remove_tree(folder)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
    os._exit(0)  # nothing is left to clear up, and the organiser would wait while Python unloaded gRPC
