"""The CPU time and memory of a process and everything that it has started."""

import os
import struct
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from arena.bots.running.system_calls import system_call
from arena.bots.running.threads import HAS_PROC, Thread, core_share, read_threads, threads_of

# The kernel's `perf_event_attr` for a task clock that children inherit, in the form that needs no privilege.
_TASK_CLOCK = struct.pack("=IIQ24xQ16x", 1, 64, 1, 0b1100010)
_CLOSE_ON_EXEC = 8
# A longer gap between two measurements is the referee's lag, and nothing is known of it.
_LONGEST_SAMPLE_SECONDS = 0.15
_FRESH_SECONDS, _NOTABLE_CPU_SECONDS = 1.0, 0.02


class TreeUsage:
    """Measures a tree of processes. `cpu_seconds` and `memory` are as of the last `measure`.

    Make it before the root starts any child, and `close` it afterwards.
    """

    def __init__(self, pid: int) -> None:
        self._root = pid
        self._processes: dict[int, psutil.Process] = {}
        self._own_seconds: dict[int, float] = {}
        self._departed_seconds = 0.0
        self._glimpsed_seconds = 0.0
        self._counted = 0.0
        self._measured = time.monotonic()
        self._task_clock: int | None = None
        self.cpu_seconds = 0.0
        self.has_just_run = False
        self.memory = 0
        with suppress(OSError):  # many systems forbid it
            self._task_clock = system_call("perf_event_open", _TASK_CLOCK, pid, -1, -1, _CLOSE_ON_EXEC)

    def close(self) -> None:
        if self._task_clock is not None:
            os.close(self._task_clock)
            self._task_clock = None

    def measure(self) -> None:
        own: dict[int, float] = {}
        processes = {}
        reaped = 0.0
        memory = 0
        since, self._measured = self._measured, time.monotonic()
        for pid, parent in self._parents().items():
            if self._task_clock is None and pid not in self._processes and _is_disowned_at_work(pid, parent):
                # It stands for all the short-lived children that came and went between two looks.
                self._glimpsed_seconds += min(self._measured - since, _LONGEST_SAMPLE_SECONDS) * core_share()
            with suppress(psutil.Error):
                process = processes[pid] = self._processes.get(pid) or psutil.Process(pid)
                times = process.cpu_times()
                own[pid] = times.user + times.system
                reaped += times.children_user + times.children_system
                if pid != self._root:  # the root is the arena's own wrapper
                    memory += process.memory_info().rss
        self._departed_seconds += sum(used for pid, used in self._own_seconds.items() if pid not in own)
        self._processes, self._own_seconds, self.memory = processes, own, memory
        # The task clock misses nothing. Without it, an ended child's time goes to its parent only if the
        # parent waits for it, and otherwise all we have is what we saw. Each figure leaves something out.
        scanned = sum(own.values()) + max(reaped + self._glimpsed_seconds, self._departed_seconds)
        self._counted = self._read_task_clock()
        self.has_just_run = max(scanned, self._counted) > self.cpu_seconds
        self.cpu_seconds = max(self.cpu_seconds, scanned, self._counted)

    def may_have_changed(self) -> bool:
        """Measuring is costly in a large block, and a tree that has hardly run has hardly grown."""
        is_stale = self._task_clock is None or time.monotonic() - self._measured > _FRESH_SECONDS
        return is_stale or self._read_task_clock() - self._counted > _NOTABLE_CPU_SECONDS

    def _read_task_clock(self) -> float:
        return 0 if self._task_clock is None else struct.unpack("=Q", os.read(self._task_clock, 8))[0] / 1e9

    def exceeds(self, memory: int) -> bool:
        """Measures, and says whether more than this much memory is in use."""
        self.measure()
        bots = [process for pid, process in self._processes.items() if pid != self._root]
        if self.memory > memory and len(bots) > 1:
            # A page counts once, however many forked processes share it. Finding that out is slow.
            self.memory = sum(map(_share_of_memory, bots))
        return self.memory > memory

    def threads(self, is_quick: bool = False) -> Iterator[Thread]:
        """The quick way knows only the processes that were last measured."""
        for pid in reversed(self._processes if is_quick else self._parents()):  # the wrappers last
            yield from threads_of(pid)

    def _parents(self) -> dict[int, int]:
        """The parent of each process in the tree, or 0 where it is not known."""
        parents, pids = {self._root: 0}, [self._root]
        if not HAS_PROC:
            with suppress(psutil.Error):
                parents |= {child.pid: 0 for child in psutil.Process(self._root).children(recursive=True)}
            return parents
        for pid in pids:  # psutil would read every process on the machine to find these
            for child in map(int, b" ".join(read_threads(pid, "children")).split()):
                if child not in parents:
                    parents[child] = pid
                    pids.append(child)
        return parents


def _is_disowned_at_work(pid: int, parent: int) -> bool:
    is_at_work = any(thread.wants_core for thread in threads_of(pid))
    return is_at_work and any(thread.disowns_children for thread in threads_of(parent))


def _share_of_memory(process: psutil.Process) -> int:
    with suppress(psutil.Error, AttributeError):  # only Linux has it, and a process can hide it
        return int(process.memory_full_info().pss)
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0
