"""Lets a sandboxed bot lock and watch its own scratch files, and no others.

Sandboxes that mount the same file share its locks, and could talk through them. A filter cannot tell one file
from another, so the kernel asks us. On a shared file the call seems to succeed and does nothing, which is all
that an honest program needs of a file that nobody can change.
"""

import ctypes
import errno
import os
import struct
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeVar

from arena.bots.running.sandbox.seccomp import ASK_THE_ARENA, lock_filter
from arena.bots.running.system_calls import number_of, system_call

_T = TypeVar("_T")
THREAD_NAME = "lock guard"
_SCRATCH_FOLDERS = ("tmp", "dev/shm")
_NO_NEW_PRIVILEGES, _SET_FILTER, _NEW_LISTENER = 38, 1, 8
_RECEIVE, _SEND, _GO_AHEAD = 0xC0502100, 0xC0182101, 1
_QUESTION = struct.Struct("=QI4xi12xI4xQ32x")  # its id, the thread, the call, and the first two arguments
_ANSWER = struct.Struct("=QqiI")  # the id, a result, an error, and flags
_IDLE_WATCH = 2**30  # a number that the kernel will not have given to a real watch
_LONGEST_PATH = 4096


class LockGuard:
    """Starts sandboxes from a thread whose filter they inherit, and answers the kernel's questions."""

    def __init__(self) -> None:
        self._starter = ThreadPoolExecutor(1, "starter")
        self._listener = self.start(_listen)
        threading.Thread(target=self._answer_for_ever, name=THREAD_NAME, daemon=True).start()

    def start(self, spawn: Callable[[], _T]) -> _T:
        return self._starter.submit(spawn).result()

    def _answer_for_ever(self) -> None:
        import fcntl

        while True:
            with suppress(OSError):  # the caller has been killed or interrupted
                asked = fcntl.ioctl(self._listener, _RECEIVE, bytes(_QUESTION.size))
                question, thread, call, file, address = _QUESTION.unpack(asked)
                try:
                    answer = _judge(f"/proc/{thread}", call, file, address)
                    fcntl.ioctl(self._listener, _SEND, _ANSWER.pack(question, *answer))
                except (OSError, OverflowError):  # it hides its files, or the kernel is older than 5.5
                    fcntl.ioctl(self._listener, _SEND, _ANSWER.pack(question, 0, 0, 0))


@cache
def lock_guard() -> LockGuard | None:
    """This process's guard, unless the system does not allow one."""
    try:
        return LockGuard()
    except OSError:
        return None


def _listen() -> int:
    steps = lock_filter(ASK_THE_ARENA)
    program = ctypes.create_string_buffer(steps)
    system_call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    description = struct.pack("HP", len(steps) // 8, ctypes.addressof(program))
    return system_call("seccomp", _SET_FILTER, _NEW_LISTENER, description)


def _judge(process: str, call: int, file: int, address: int) -> tuple[int, int, int]:
    is_watch = call == number_of("inotify_add_watch")
    scratch = [os.stat(f"{process}/root/{folder}").st_dev for folder in _SCRATCH_FOLDERS]
    try:
        device = os.stat(_path_at(process, address) if is_watch else f"{process}/fd/{file}").st_dev
    except FileNotFoundError:
        return 0, -(errno.ENOENT if is_watch else errno.EBADF), 0
    if device in scratch:
        return 0, 0, _GO_AHEAD
    return _IDLE_WATCH if is_watch else 0, 0, 0


def _path_at(process: str, address: int) -> str:
    with open(f"{process}/mem", "rb", buffering=0) as memory:
        path = os.fsdecode(os.pread(memory.fileno(), _LONGEST_PATH, address).partition(b"\0")[0])
    return f"{process}/root{path}" if path.startswith("/") else f"{process}/cwd/{path}"
