"""Worker processes on this machine. Each cleans up and leaves once its socket closes."""

import os
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from arena.bots.building import news
from arena.bots.limits import MIB
from arena.bots.running.container import container_limits
from arena.bots.running.threads import cores
from arena.bots.running.workspace import make_workspace, remove_tree
from arena.processes import ProcessPool
from arena.workers.jobs import Job, Outcome

_BACKGROUND_NICENESS = 10
_MEMORY_FOR_A_WORKER = 512 * MIB  # with a few small bots


def usual_workers() -> int:
    """One for each core, if a container's memory has room for so many."""
    memory = container_limits().memory
    return cores() if memory is None else max(1, min(cores(), memory // _MEMORY_FOR_A_WORKER))


class LocalPool(ProcessPool[Job, Outcome]):
    """Does jobs on this machine's cores. In the background, it gives way to whatever else wants a core."""

    def __init__(self, size: int, is_background: bool = False) -> None:
        super().__init__("arena.workers.worker", size)
        self.footprints: dict[str, int] = {}
        self._is_background = is_background
        self._folders: dict[Connection, Path] = {}

    @property
    def memory_for_bots(self) -> int | None:
        """The other half of a container's memory is for the arena itself, and for builds and checks."""
        memory = container_limits().memory
        return None if memory is None else memory // 2

    def _hear(self, line: str) -> None:
        news.tell(line)

    def _start(self, *arguments: os.PathLike[str]) -> Connection:
        folder = make_workspace()
        worker = super()._start(folder, *arguments)
        self._folders[worker] = folder
        if self._is_background:
            _lower_priority(self._processes[worker].pid)
        return worker

    def _retire(self, worker: Connection) -> int:
        try:
            return super()._retire(worker)
        finally:
            remove_tree(self._folders.pop(worker))  # a killed worker leaves its bots' workspaces


def _lower_priority(pid: int) -> None:
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, pid, _BACKGROUND_NICENESS)
        Path(f"/proc/{pid}/autogroup").write_text(str(_BACKGROUND_NICENESS))  # that of its whole session
