"""Worker processes on this machine. Each cleans up and leaves once its socket closes."""

import os
import subprocess
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Self

from arena.bots.workspace import make_workspace, remove_tree
from arena.children import start_child
from arena.tournament.jobs import Job, Lost, Outcome

_LEAVING_SECONDS = 10
_BACKGROUND_NICENESS = 10


class LocalPool:
    """Workers in the background, and their bots, give way to whatever else wants a core."""

    def __init__(self, size: int, is_background: bool = False) -> None:
        self.size = size
        self._is_background = is_background
        self.running: dict[Job, float] = {}
        self._processes: dict[Connection, subprocess.Popen[bytes]] = {}
        self._folders: dict[Connection, Path] = {}
        self._jobs: dict[Connection, Job] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._processes:
            worker.close()
        for worker in list(self._processes):
            self._retire(worker)

    def submit(self, job: Job) -> None:
        worker = next((idle for idle in self._processes if idle not in self._jobs), None) or self._start()
        self._jobs[worker] = job
        self.running[job] = 0.0
        try:
            worker.send(job)
        except OSError:
            self._processes[worker].kill()  # `collect` will report the job as lost

    def collect(self, seconds: float) -> list[tuple[Job, Outcome]]:
        ended = []
        for worker in wait(list(self._jobs), seconds):
            assert isinstance(worker, Connection)
            try:
                message = worker.recv()
            except (EOFError, OSError):
                message = Lost(f"a worker process died with status {self._retire(worker)}.")
            if isinstance(message, float):
                self.running[self._jobs[worker]] = message
            else:
                job = self._jobs.pop(worker)
                del self.running[job]
                ended.append((job, message))
        return ended

    def _start(self) -> Connection:
        folder = make_workspace()
        worker, process = start_child("arena.tournament.worker", folder)
        self._processes[worker], self._folders[worker] = process, folder
        if self._is_background:
            _lower_priority(process.pid)
        return worker

    def _retire(self, worker: Connection) -> int:
        worker.close()
        process = self._processes.pop(worker)
        try:
            return process.wait(_LEAVING_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            return process.wait()
        finally:
            remove_tree(self._folders.pop(worker))  # a killed worker leaves its bots' workspaces


def _lower_priority(pid: int) -> None:
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, pid, _BACKGROUND_NICENESS)
        Path(f"/proc/{pid}/autogroup").write_text(str(_BACKGROUND_NICENESS))  # that of its whole session
