"""What the threads of a process are doing at this moment, and how crowded the machine is."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.bots.running.container import container_limits
from arena.bots.running.sandbox import lock_guard

HAS_PROC = Path(f"/proc/self/task/{os.getpid()}/children").exists()
_IDLE_POLICY = 5
_SIGCHLD_BIT = 1 << 16


class Thread(NamedTuple):
    id: int
    state: bytes
    niceness: int
    policy: int
    ignored_signals: int

    @property
    def wants_core(self) -> bool:
        return self.state == b"R"

    @property
    def is_blocked(self) -> bool:
        """Whether it waits in the kernel, usually for the disk."""
        return self.state == b"D"

    @property
    def disowns_children(self) -> bool:
        """If so, the kernel forgets the CPU time of each child as it ends."""
        return bool(self.ignored_signals & _SIGCHLD_BIT)

    @property
    def gives_way(self) -> bool:
        """Whether its priority is lower than ours, which is what it was given."""
        if self.niceness > os.nice(0):
            return True
        return self.policy == _IDLE_POLICY and os.sched_getscheduler(0) != _IDLE_POLICY


def read_threads(pid: int, name: str) -> Iterator[bytes]:
    """The contents of this file in /proc, for each thread that is still there."""
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError), open(f"/proc/{pid}/task/{thread}/{name}", "rb", buffering=0) as file:
                yield file.read()


def threads_of(pid: int) -> Iterator[Thread]:
    for line in filter(None, read_threads(pid, "stat")):
        stat = line.rpartition(b") ")[2].split()
        yield Thread(
            id=int(line.partition(b" ")[0]),
            state=stat[0],
            niceness=int(stat[16]),
            policy=int(stat[38]),
            ignored_signals=int(stat[30]),
        )


def is_referee_at_work() -> bool:
    """Whether another of our threads wants a core, and so may be holding up a message."""
    guards = [thread.native_id for thread in threading.enumerate() if thread.name == lock_guard.THREAD_NAME]
    aside = [threading.get_native_id(), *guards]
    return any(thread.wants_core and thread.id not in aside for thread in threads_of(os.getpid()))


def cores() -> int:
    """How many cores this process may use. A container may see more than it has the time of."""
    seen = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(seen, math.ceil(container_limits().cores or seen))


def core_share() -> float:
    """About how much of a core a busy thread gets just now."""
    try:
        wanting = float(Path("/proc/loadavg").read_text().split()[3].partition("/")[0])
    except OSError:
        wanting = os.getloadavg()[0]
    return min(1.0, cores() / max(1.0, wanting))


def least_core_share() -> float:
    """A share that a thread of our priority is all but sure to get, however the system divides its cores."""
    return float(core_share() / 4 / 1.25 ** max(0, os.nice(0)))
