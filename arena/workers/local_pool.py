"""Worker processes on this machine. Each cleans up and leaves once its socket closes."""

import os
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from arena.bots.running.workspace import make_workspace, remove_tree
from arena.processes import ProcessPool
from arena.workers.jobs import Job, Outcome

_BACKGROUND_NICENESS = 10


class LocalPool(ProcessPool[Job, Outcome]):
    """Does jobs on this machine's cores. In the background, it gives way to whatever else wants a core."""

    def __init__(self, size: int, is_background: bool = False) -> None:
        super().__init__("arena.workers.worker", size)
        self.footprints: dict[str, int] = {}
        self._is_background = is_background
        self._folders: dict[Connection, Path] = {}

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
