"""Where this machine keeps what can be made again: builds, libraries and compiled code."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from arena.systems import IS_UNIX

# Each lease holds a file open. This is enough for the largest field, and within the usual limit of 1,024.
_MOST_LEASES = 450
_leases: dict[Path, int] = {}
_leasing = threading.Lock()


def cache_folder() -> Path:
    chosen = os.environ.get("ARENA_CACHE")
    if chosen:
        return Path(chosen).resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "solo-arena"


def cached_packages() -> Path:
    """Bots' files, each in a folder that is named for their hash."""
    return cache_folder() / "sources"


def cached_hashes() -> list[str]:
    return [folder.name for folder in cached_packages().glob("*")]


def lease(entry: Path) -> bool:
    """Keeps a cached folder from being cleared while this process lives. Returns whether it is there."""
    if not IS_UNIX:  # nothing there can run a bot
        return entry.is_dir()
    import fcntl

    try:
        folder = os.open(entry, os.O_RDONLY)
        fcntl.flock(folder, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False
    with _leasing:
        ended = [_leases.pop(entry)] if entry in _leases else []
        _leases[entry] = folder
        ended += [_leases.pop(oldest) for oldest in list(_leases)[:-_MOST_LEASES]]
    for descriptor in ended:
        os.close(descriptor)
    return entry.is_dir()  # it may have been cleared while we waited


def end_leases() -> None:
    with _leasing:
        while _leases:
            os.close(_leases.popitem()[1])


@contextmanager
def unless_leased(entry: Path) -> Iterator[bool]:
    """Says whether nobody is using an entry. If so, nobody can begin to until this ends."""
    if not IS_UNIX:
        yield True
        return
    import fcntl

    with ExitStack() as held:
        try:
            descriptor = os.open(entry, os.O_RDONLY)
            held.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            is_free = not isinstance(error, BlockingIOError)
        else:
            is_free = True
        yield is_free
