"""Unpacks an upload in a process of its own, so that nothing in it can cost the server much."""

import os
import sys
import threading
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from arena.bots.limits import MIB
from arena.bots.packaging.archives import ArchiveLimits, unpack
from arena.bots.packaging.locate import copy_package
from arena.competition.play.regulations import Regulations
from arena.errors import ArenaError, HostFailure
from arena.processes import Lost, ProcessPool

_MEMORY_MIB = 256
# This much CPU time, and a second more for each so many MiB or files that the regulations allow.
_SECONDS, _MIB_A_SECOND, _FILES_A_SECOND = 10, 20, 500
_turns = threading.BoundedSemaphore(2)


class _Upload(NamedTuple):
    file: Path
    package_folder: Path
    regulations: Regulations


def keep_upload(file: Path, package_folder: Path, regulations: Regulations) -> str:
    """Returns the content hash of the bot in `file`, which is alone in a scratch folder."""
    with _turns, ProcessPool[_Upload, str | Exception](__name__, 1) as pool:
        pool.submit(_Upload(file, package_folder, regulations))
        ((_, outcome),) = pool.collect(None)
    if isinstance(outcome, Lost):
        raise HostFailure(f"an upload could not be unpacked: {outcome.reason}")
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _serve(server: Connection) -> None:
    import resource
    import signal

    file, package_folder, regulations = server.recv()
    seconds = _SECONDS + regulations.unpacked_mib / _MIB_A_SECOND + regulations.upload_files / _FILES_A_SECOND

    def give_up(*_: object) -> None:
        server.send(
            ArenaError(f"the upload takes more than {seconds:.0f} s to unpack. Leave out what it can spare.")
        )
        os._exit(0)

    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    if hard == resource.RLIM_INFINITY or hard > _MEMORY_MIB * MIB:
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_MIB * MIB, hard))
    limits = ArchiveLimits(regulations.unpacked_mib, regulations.upload_files)
    outcome: str | Exception
    try:
        outcome = copy_package(unpack(file, file.with_name("unpacked"), limits), package_folder).content_hash
    except MemoryError:
        outcome = ArenaError(f"the upload takes more than {_MEMORY_MIB} MiB of memory to unpack.")
    except (ArenaError, OSError) as error:
        outcome = error
    server.send(outcome)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
