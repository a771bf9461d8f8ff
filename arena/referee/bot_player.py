"""A player that is a bot process, under a clock."""

from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path

import trio

from arena.bots.limits import MIB
from arena.bots.output import CappedLog
from arena.bots.package import Package
from arena.bots.process import Process
from arena.bots.usage import core_share
from arena.bots.workspace import SOCKET, make_workspace, remove_tree
from arena.protocol import arena_pb2 as pb
from arena.protocol.answers import Answer
from arena.records.record import FaultKind
from arena.records.rows import Effort
from arena.referee.clock import Clock
from arena.referee.line import HungUp, Line
from arena.referee.player import MAX_BATCH, PlayerFailure, Turn
from arena.referee.terms import Terms

TICK_SECONDS = 0.1
# How long a bot has to finish what it is doing, once its stream or its process has ended.
GRACE_SECONDS = 1.0


class BotPlayer:
    """Each `start` is a new process with empty scratch space. `log` is the output of the latest."""

    def __init__(
        self,
        package: Package,
        built: Path,
        terms: Terms,
        effort: Effort | None = None,
        keep_log: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.max_batch = min(package.manifest.max_batch or MAX_BATCH, MAX_BATCH)
        self.effort = effort or Effort()
        self.log = CappedLog()
        self._package = package
        self._built = built
        self._terms = terms
        self._keep_log = keep_log
        self._clean_up = AsyncExitStack()

    async def start(self, nursery: trio.Nursery) -> None:
        began = trio.current_time()
        workspace = make_workspace()
        self._clean_up.callback(remove_tree, workspace)
        self._line = Line(f"unix:{workspace / SOCKET}")
        self._clean_up.callback(self._line.bridge.close)
        self._process = Process(self._terms.host.run_command(self._package, self._built, workspace), nursery)
        self.log = self._process.log
        self._clean_up.callback(lambda: self._keep_log(self.log.text()))
        self._clean_up.push_async_callback(self._process.stop)
        self._clock = Clock(self._terms.limits)
        watching = trio.CancelScope()
        self._clean_up.callback(watching.cancel)
        nursery.start_soon(self._watch, watching)

        await self._line.greet(self._terms.rules, self._limits_message())
        usage = self._process.usage
        usage.measure()
        self._clock.open_bank(usage.cpu_seconds)
        self._clean_up.callback(self._count_thinking, usage.cpu_seconds)
        self.effort.starts += 1
        self.effort.startup_seconds += trio.current_time() - began
        if failure := self._check_usage():
            raise failure

    async def ask(self, decisions: Sequence[Turn], endings: Sequence[Turn]) -> Sequence[Answer]:
        self._clock.begin_request(len(decisions))
        began = trio.current_time()
        try:
            answers = await self._line.ask(decisions, endings, self._clock.balance * self._terms.is_timed)
        except HungUp:
            with trio.move_on_after(GRACE_SECONDS):
                await self._process.exited.wait()
                raise PlayerFailure(FaultKind.CRASH, self._process.how_it_ended()) from None
            raise
        finally:
            seconds = trio.current_time() - began
            self.effort.count_request(len(decisions), seconds)
        # After a quick answer, the next tick is soon enough.
        if seconds > TICK_SECONDS / 2 and (failure := self._check_usage()):
            raise failure
        return answers

    async def dismiss(self, endings: Sequence[Turn]) -> None:
        self._check_usage()
        self._line.hang_up(endings)
        with trio.move_on_after(GRACE_SECONDS):
            await self._process.exited.wait()

    async def stop(self) -> None:
        await self._clean_up.aclose()

    def _limits_message(self) -> pb.Limits:
        limits = self._terms.limits
        message = pb.Limits(memory_mib=limits.memory_mib, max_batch=self.max_batch)
        if self._terms.is_timed:
            message.bank_seconds = limits.bank_seconds
            message.decision_seconds = limits.decision_seconds
            message.idle_seconds = limits.idle_seconds
        return message

    def _count_thinking(self, cpu_at_hello: float) -> None:
        self.effort.cpu_seconds += self._process.usage.cpu_seconds - cpu_at_hello

    def _check_usage(self) -> PlayerFailure | None:
        usage, limits = self._process.usage, self._terms.limits
        is_hog = usage.exceeds(limits.memory_mib * MIB)
        self.effort.peak_memory = max(self.effort.peak_memory, usage.memory)
        if is_hog:
            return PlayerFailure(FaultKind.MEMORY, f"it used more than its {limits.memory_mib} MiB of memory")
        reason = self._clock.charge(usage.cpu_seconds)
        return PlayerFailure(FaultKind.TIMEOUT, reason) if reason and self._terms.is_timed else None

    async def _watch(self, scope: trio.CancelScope) -> None:
        """Runs between requests too, since a bot can think and grow while it is not being asked."""
        line, process = self._line, self._process
        with scope:
            while True:
                with trio.move_on_after(TICK_SECONDS):
                    await process.exited.wait()
                if process.exited.is_set():
                    if line.bridge.is_connected:
                        with trio.move_on_after(GRACE_SECONDS):
                            await line.has_ended.wait()  # its last answer may still be on the way
                    line.fail(PlayerFailure(FaultKind.CRASH, process.how_it_ended()))
                    return
                if failure := self._check_usage() or self._count_wait():
                    line.fail(failure)
                    await process.stop()
                    return

    def _count_wait(self) -> PlayerFailure | None:
        if not (self._terms.is_timed and self._line.is_awaiting):
            return None
        # One tick, however long it really took: the rest was the referee's own lag.
        reason = self._clock.wait(TICK_SECONDS, self._process.usage.is_busy(), core_share())
        if reason and self._package.manifest.protocol == "stdio":
            reason += ". If it printed its line, it must also flush standard output"
        return PlayerFailure(FaultKind.TIMEOUT, reason) if reason else None
