"""A player that is a bot process, under a clock."""

import random
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path

import trio

from arena.bots.building.build import build
from arena.bots.file_snapshots import Witness
from arena.bots.limits import MIB
from arena.bots.mistakes import remedies
from arena.bots.packaging.package import Package
from arena.bots.running.output import CappedLog
from arena.bots.running.process import Process
from arena.bots.running.threads import HAS_PROC, core_share, is_referee_at_work, least_core_share
from arena.bots.running.workspace import SOCKET, make_workspace, remove_tree
from arena.errors import ArenaError, HostFailure
from arena.protocol import arena_pb2 as pb
from arena.protocol.answers import Answer
from arena.records.record import FaultKind
from arena.records.usage import BotUsage
from arena.referee.clock import Clock
from arena.referee.conditions import PlayConditions
from arena.referee.connection import BotConnection, HungUp
from arena.referee.player import MAX_BATCH, PlayerFailure, Turn
from arena.rules.view import DEFAULT_DECISION_SECONDS

TICK_SECONDS = 0.1
# How long a bot has to finish what it is doing, once its stream or its process has ended.
GRACE_SECONDS = 1.0


class BotPlayer:
    """Plays through a bot process. Each `start` is a new process with empty scratch space.

    `log` is the output of the latest. `warnings` are mistakes that were not faults. They are logged too.
    """

    def __init__(
        self,
        package: Package,
        built: Path,
        conditions: PlayConditions,
        usage: BotUsage | None = None,
        keep_log: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.max_batch = min(package.manifest.max_batch or MAX_BATCH, MAX_BATCH)
        self.usage = usage or BotUsage()
        self.log = CappedLog()
        self.warnings: list[str] = []
        self.memory = 0  # in use now
        self._package = package
        self._built = built
        self._conditions = conditions
        self._keep_log = keep_log
        self._clean_up = AsyncExitStack()

    async def start(self, nursery: trio.Nursery) -> None:
        began = trio.current_time()
        workspace = make_workspace()
        self._clean_up.callback(remove_tree, workspace)
        witness = Witness(workspace)
        try:
            self._connection = BotConnection(f"unix:{workspace / SOCKET}", self._warn)
        except RuntimeError:
            raise HostFailure(f"the arena could not make a socket in {workspace}.") from None
        self._clean_up.callback(self._connection.server.close)
        self._process = Process(
            self._conditions.host.run_command(self._package, self._built, workspace), nursery
        )
        self.log = self._process.log
        self._clean_up.callback(lambda: self._keep_log(self.log.text()))
        self._clean_up.push_async_callback(self._process.stop)
        self._clock = Clock(self._conditions.limits)
        self._has_said_hello = False
        watching = trio.CancelScope()
        self._clean_up.callback(watching.cancel)
        nursery.start_soon(self._watch, watching)

        try:
            await self._connection.greet(self._conditions.rules, self._limits_message())
        except PlayerFailure:
            await self._process.stop()
            self._process.require_reached()
            witness.require_unharmed()
            raise
        self._has_said_hello = True
        usage = self._process.usage
        usage.measure()
        self._clock.open_bank(usage.cpu_seconds)
        self._clean_up.callback(self._count_thinking, usage.cpu_seconds)
        self.usage.starts += 1
        self.usage.startup_seconds += trio.current_time() - began
        self._require_within_limits()

    async def ask(self, decisions: Sequence[Turn], endings: Sequence[Turn]) -> Sequence[Answer]:
        is_timed = self._conditions.is_timed
        offer = self._clock.offer() if is_timed else DEFAULT_DECISION_SECONDS
        self._clock.begin_request(len(decisions))
        bank_seconds = self._clock.balance if is_timed else 0.0
        began = trio.current_time()
        try:
            answers = await self._connection.ask(decisions, endings, bank_seconds, offer)
        except HungUp:
            with trio.move_on_after(GRACE_SECONDS):
                await self._process.exited.wait()
                raise self._crash() from None
            raise
        finally:
            seconds = trio.current_time() - began
            self.usage.count_request(len(decisions), seconds)
        # After a quick answer, the next tick is soon enough.
        if seconds > TICK_SECONDS / 2 and self._process.usage.may_have_changed():
            self._require_within_limits()
        return answers

    def tell(self, endings: Sequence[Turn]) -> None:
        """Sends the ends of games at once, rather than with the next request."""
        self._connection.tell(endings)

    async def dismiss(self, endings: Sequence[Turn]) -> None:
        self._check_usage()
        self._connection.hang_up(endings)
        with trio.move_on_after(GRACE_SECONDS):
            await self._process.exited.wait()

    async def stop(self) -> None:
        await self._clean_up.aclose()
        self.memory = 0

    def _warn(self, text: str) -> None:
        self.warnings.append(text)
        self.log.write(f"arena: {text}\n".encode())

    def _crash(self) -> PlayerFailure:
        return PlayerFailure(FaultKind.CRASH, self._process.how_it_ended(), self._process.status)

    def _limits_message(self) -> pb.Limits:
        limits = self._conditions.limits
        message = pb.Limits(memory_mib=limits.memory_mib, max_batch=self.max_batch)
        if self._conditions.is_timed:
            message.bank_seconds = limits.bank_seconds
            message.decision_seconds = limits.decision_seconds
            message.idle_seconds = limits.idle_seconds
        return message

    def _count_thinking(self, cpu_at_hello: float) -> None:
        self.usage.cpu_seconds += self._process.usage.cpu_seconds - cpu_at_hello

    def _require_within_limits(self) -> None:
        failure = self._check_usage()
        if failure:
            raise failure

    def _check_usage(self) -> PlayerFailure | None:
        usage, limits = self._process.usage, self._conditions.limits
        is_hog = usage.exceeds(limits.memory_mib * MIB)
        self.memory = usage.memory
        self.usage.peak_memory = max(self.usage.peak_memory, usage.memory)
        if is_hog:
            return PlayerFailure(FaultKind.MEMORY, f"it used more than its {limits.memory_mib} MiB of memory")
        reason = self._clock.charge(usage.cpu_seconds)
        return PlayerFailure(FaultKind.TIMEOUT, reason) if reason and self._conditions.is_timed else None

    async def _watch(self, scope: trio.CancelScope) -> None:
        """Runs between requests too, since a bot can think and grow while it is not being asked."""
        connection, process = self._connection, self._process
        with scope:
            while True:
                tick = TICK_SECONDS * random.uniform(0.5, 1.5)  # or a bot could be awake for just the ticks
                with trio.move_on_after(tick):
                    await process.exited.wait()
                if process.exited.is_set():
                    if connection.server.is_connected:
                        with trio.move_on_after(GRACE_SECONDS):
                            await connection.has_ended.wait()  # its last answer may still be on the way
                    connection.fail(self._crash())
                    return
                failure = self._check_usage() if process.usage.may_have_changed() else None
                failure = failure or self._count_wait(tick)
                if failure:
                    connection.fail(failure)
                    await process.stop()
                    return

    def _count_wait(self, seconds: float) -> PlayerFailure | None:
        """Takes this moment as a sample of the last tick. If that ran late, the rest was our own lag."""
        if not (self._conditions.is_timed and self._connection.is_awaiting):
            return None
        if self._has_said_hello and not self._connection.server.is_owed_reply:
            return None  # its answer has come, and is waiting for us
        is_busy, share, slept = self._look(seconds)
        reason = self._clock.wait(seconds, is_busy, core_share())
        reason = reason or self._clock.charge_waiting(slept, seconds * share)
        if reason and self._package.manifest.protocol == "stdio":
            reason += ". If it printed its line, it must also flush standard output"
        return PlayerFailure(FaultKind.TIMEOUT, reason) if reason else None

    def _look(self, seconds: float) -> tuple[bool, float, float]:
        """Whether it is busy, what share of a core is on offer to it, and how long it counts as asleep."""
        if not HAS_PROC:  # only its CPU time can be seen
            return self._process.usage.has_just_run, core_share(), 0.0
        is_blocked = stands_back = False
        for thread in self._process.usage.threads(is_quick=True):
            if thread.wants_core and not thread.gives_way:
                return True, least_core_share(), 0.0
            is_blocked = is_blocked or thread.is_blocked
            stands_back = stands_back or thread.wants_core
        if stands_back:  # it has lowered its priority, so it is in the queue by choice
            return True, 1.0, 0.0
        is_asleep = self._has_said_hello and self._is_keeping_us_waiting()
        slept = seconds if is_asleep else 0.0
        return is_blocked, 0.0, slept

    def _is_keeping_us_waiting(self) -> bool:
        """A message on its way keeps some thread awake. It may change hands as we look, so look twice."""
        for _ in range(2):
            if is_referee_at_work() or any(thread.wants_core for thread in self._process.usage.threads()):
                return False
        return self._connection.server.is_owed_reply


class CannotStart(ArenaError):
    """A bot was built, and did not get as far as its hello."""


async def ready_player(
    package: Package, conditions: PlayConditions, keep_log: Callable[[str], None] = lambda text: None
) -> BotPlayer:
    """A player whose bot has been built, and seen to start. An error is in words for the bot's author."""
    built = await build(package, conditions.host)
    trial = BotPlayer(package, built, conditions)
    reason = None
    async with trio.open_nursery() as nursery:
        try:
            await trial.start(nursery)
        except PlayerFailure as failure:
            reason = failure.detail
        finally:
            await trial.stop()
    if reason is not None:
        output = trial.log.excerpt()
        printed = f"It printed:\n{output}" if output else "It printed nothing."
        said = [
            f"'{package.name}' cannot start: {reason}. {printed}",
            *remedies(package, built, trial.log.text()),
        ]
        raise CannotStart("\n".join(said))
    return BotPlayer(package, built, conditions, BotUsage(peak_memory=trial.usage.peak_memory), keep_log)
