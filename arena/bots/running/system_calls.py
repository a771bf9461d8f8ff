"""Linux's system calls by name, for the few that Python and the C library do not offer."""

import ctypes
import errno
import os
import platform
import sys

# Each has its number on x86-64, then on ARM64.
_NUMBERS = {
    "add_key": (248, 217),
    "bpf": (321, 280),
    "clone": (56, 220),
    "clone3": (435, 435),
    "fanotify_init": (300, 262),
    "fcntl": (72, 25),
    "flock": (73, 32),
    "inotify_add_watch": (254, 27),
    "io_uring_setup": (425, 425),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "msgget": (68, 186),
    "perf_event_open": (298, 241),
    "pidfd_open": (434, 434),
    "prctl": (157, 167),
    "request_key": (249, 218),
    "seccomp": (317, 277),
    "shmget": (29, 194),
    "unshare": (272, 97),
    "userfaultfd": (323, 282),
}
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

ARE_KNOWN = sys.platform == "linux" and sys.maxsize > 2**32 and platform.machine() in _MACHINES
_COLUMN, ARCHITECTURE = _MACHINES.get(platform.machine(), (0, 0))


def number_of(name: str) -> int:
    return _NUMBERS[name][_COLUMN]


def system_call(name: str, *arguments: int | bytes) -> int:
    """Raises `OSError` if it fails, or if this is not a system whose numbers are listed."""
    if not ARE_KNOWN:
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in (number_of(name), *arguments)]
    result = ctypes.CDLL(None, use_errno=True).syscall(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)
