"""The lock that a run or a server holds on its folder. Every release has used the same one."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from arena.errors import ArenaError
from arena.records.results_folder import LOCK_NAME
from arena.systems import IS_UNIX

_GLANCE_SECONDS = 0.5  # a command that only looks at the lock holds it for less than this
_run_here: set[Path] = set()  # the folders whose lock this process holds


@contextmanager
def run_lock(folder: Path) -> Iterator[None]:
    """Keeps a second run out of a folder. The system lets go when the holder dies, however it dies."""
    if not IS_UNIX:  # where nothing can run
        yield
        return
    with (folder / LOCK_NAME).open("a+") as lock:
        patient_until = time.monotonic() + _GLANCE_SECONDS
        while not _try_to_lock(lock, is_shared=False):
            if time.monotonic() > patient_until:
                lock.seek(0)
                pid = lock.read().strip()
                holder = f" (process {pid})" if pid else ""
                raise ArenaError(f"another run{holder} is using {folder}. Wait for it, or stop it.")
            time.sleep(_GLANCE_SECONDS / 10)
        lock.truncate(0)
        with suppress(OSError):  # a full disk will be reported by something that matters more
            os.write(lock.fileno(), str(os.getpid()).encode())
        _run_here.add(folder.resolve())
        try:
            yield
        finally:
            _run_here.discard(folder.resolve())


def is_run_here(folder: Path) -> bool:
    return folder.resolve() in _run_here


def is_being_run(folder: Path) -> bool:
    """Whether a run or a server, of any release, is at work in a folder."""
    with keeping_runs_out(folder) as is_free:
        return not is_free


@contextmanager
def keeping_runs_out(folder: Path) -> Iterator[bool]:
    """Says whether no run has the folder. If so, none can begin until this ends."""
    if not IS_UNIX or not (folder / LOCK_NAME).exists():
        yield True
        return
    with (folder / LOCK_NAME).open(encoding="ascii") as lock:
        yield _try_to_lock(lock, is_shared=True)


def _try_to_lock(file: IO[str], is_shared: bool) -> bool:
    import fcntl

    try:
        fcntl.flock(file, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
