"""The arena's own child processes, each of which does one job at a time."""

import subprocess
import sys
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from os import PathLike
from typing import Generic, NamedTuple, Self, TypeVar

from arena.errors import HostFailure
from arena.systems import require_unix

_Job = TypeVar("_Job")
_Outcome = TypeVar("_Outcome")
_LEAVING_SECONDS = 10
_LOSSES_FOR_EACH_WORKER = 3


class Lost(NamedTuple):
    """The arena failed, through no fault of a bot. The job may be tried again."""

    reason: str


class News(NamedTuple):
    """What a worker has to say while it works."""

    line: str


class TooManyLosses(HostFailure):
    """It is time to stop trying. `reason` is that of the last loss."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"the arena keeps failing, and no bot is to blame: {reason}")
        self.reason = reason


class Losses:
    """The rule for a lost job: try it again, until there have been three losses in a row for each worker."""

    def __init__(self) -> None:
        self._in_a_row = 0

    def add(self, reason: str, workers: int = 1) -> None:
        """Returns if the job should be tried again. One mishap may cost every worker its job."""
        self._in_a_row += 1
        if self._in_a_row >= _LOSSES_FOR_EACH_WORKER * max(1, workers):
            raise TooManyLosses(reason)

    def reset(self) -> None:
        """A job has been done, so the machine still works."""
        self._in_a_row = 0


class ProcessPool(Generic[_Job, _Outcome]):
    """Hands jobs to processes that run `module`, and starts them as they are needed.

    The module's first argument is the descriptor of its connection. It sends a `float` to report progress,
    or `News`, and then the outcome. It must leave once the connection closes.
    """

    def __init__(self, module: str, size: int) -> None:
        self.size = size
        self.running: dict[_Job, float] = {}
        self._module = module
        self._processes: dict[Connection, subprocess.Popen[bytes]] = {}
        self._jobs: dict[Connection, _Job] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._processes:
            worker.close()
        for worker in list(self._processes):
            self._retire(worker)

    def submit(self, job: _Job) -> None:
        idle = [worker for worker in self._processes if worker not in self._jobs]
        worker = idle[0] if idle else self._start()
        self._jobs[worker] = job
        self.running[job] = 0.0
        try:
            worker.send(job)
        except OSError:
            self._processes[worker].kill()  # `collect` will report the job as lost

    def cancel(self, job: _Job) -> None:
        worker = next(worker for worker, in_hand in self._jobs.items() if in_hand is job)
        del self._jobs[worker], self.running[job]
        self._retire(worker)

    def collect(self, seconds: float | None) -> list[tuple[_Job, _Outcome | Lost]]:
        """The jobs that have ended, after waiting up to this long for news."""
        ended = []
        for worker in wait(list(self._jobs), seconds):
            assert isinstance(worker, Connection)
            try:
                message = worker.recv()
            except (EOFError, OSError):
                message = Lost(f"a worker process died with status {self._retire(worker)}.")
            if isinstance(message, float):
                self.running[self._jobs[worker]] = message
            elif isinstance(message, News):
                self._hear(message.line)
            else:
                job = self._jobs.pop(worker)
                del self.running[job]
                ended.append((job, message))
                if isinstance(message, Lost) and worker in self._processes:
                    self._retire(worker)  # what went wrong may be its own, such as its temporary folder
        return ended

    def _hear(self, line: str) -> None:
        """Is given each line of news."""

    def _start(self, *arguments: PathLike[str]) -> Connection:
        require_unix()
        # A new interpreter, since gRPC does not survive a fork. In a session of its own, it hears no Ctrl-C.
        ours, theirs = Pipe()
        with theirs:
            self._processes[ours] = subprocess.Popen(
                [sys.executable, "-P", "-m", self._module, str(theirs.fileno()), *arguments],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        return ours

    def _retire(self, worker: Connection) -> int:
        worker.close()
        process = self._processes.pop(worker)
        try:
            return process.wait(_LEAVING_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            return process.wait()
