"""The CPU time and memory of a process and everything that it has started."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

_HAS_PROC = Path(f"/proc/self/task/{os.getpid()}/children").exists()


class TreeUsage:
    """Measures a tree of processes. `cpu_seconds` and `memory` are as of the last `measure`."""

    def __init__(self, pid: int) -> None:
        self._root = pid
        self._processes: dict[int, psutil.Process] = {}
        self._own_seconds: dict[int, float] = {}
        self._departed_seconds = 0.0
        self.cpu_seconds = 0.0
        self.memory = 0

    def measure(self) -> None:
        own: dict[int, float] = {}
        processes = {}
        reaped = 0.0
        memory = 0
        for pid in self._pids():
            with suppress(psutil.Error):
                process = processes[pid] = self._processes.get(pid) or psutil.Process(pid)
                times = process.cpu_times()
                own[pid] = times.user + times.system
                reaped += times.children_user + times.children_system
                if pid != self._root:  # the root is the arena's own wrapper
                    memory += process.memory_info().rss
        self._departed_seconds += sum(used for pid, used in self._own_seconds.items() if pid not in own)
        self._processes, self._own_seconds, self.memory = processes, own, memory
        # An ended child's time goes to its parent only if the parent waits for it. Otherwise all we have
        # is what we last saw. Both are lower bounds, so a bot is never charged for what it did not use.
        self.cpu_seconds = max(self.cpu_seconds, sum(own.values()) + max(reaped, self._departed_seconds))

    def exceeds(self, memory: int) -> bool:
        """Measures, and says whether more than this much memory is in use."""
        self.measure()
        bots = [process for pid, process in self._processes.items() if pid != self._root]
        if self.memory > memory and len(bots) > 1:
            # A page counts once, however many forked processes share it. Finding that out is slow.
            self.memory = sum(map(_share_of_memory, bots))
        return self.memory > memory

    def is_busy(self) -> bool:
        """Whether any thread is running, or waiting for a core or the disk, rather than asleep."""
        for pid, process in self._processes.items():
            with suppress(psutil.Error, OSError, IndexError):
                if _HAS_PROC:
                    if any(stat.rpartition(b") ")[2][0] in b"RD" for stat in _read_threads(pid, "stat")):
                        return True
                elif process.status() == psutil.STATUS_RUNNING:
                    return True
        return False

    def _pids(self) -> list[int]:
        pids = [self._root]
        if not _HAS_PROC:
            with suppress(psutil.Error):
                pids += [child.pid for child in psutil.Process(self._root).children(recursive=True)]
            return pids
        for pid in pids:  # psutil would read every process on the machine to find these
            pids += [int(child) for listed in _read_threads(pid, "children") for child in listed.split()]
        return list(dict.fromkeys(pids))


def _share_of_memory(process: psutil.Process) -> int:
    with suppress(psutil.Error, AttributeError):  # only Linux has it, and a process can hide it
        return int(process.memory_full_info().pss)
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _read_threads(pid: int, name: str) -> list[bytes]:
    contents = []
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError), open(f"/proc/{pid}/task/{thread}/{name}", "rb", buffering=0) as file:
                contents.append(file.read())
    return contents


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def core_share() -> float:
    """About how much of a core a busy thread gets just now."""
    try:
        wanting = float(Path("/proc/loadavg").read_text().split()[3].partition("/")[0])
    except OSError:
        wanting = os.getloadavg()[0]
    return min(1.0, cores() / max(1.0, wanting))
