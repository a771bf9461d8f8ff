"""A filter for the few system calls that would let a bot round the sandbox's limits."""

import errno
import platform
import struct
from functools import cache

# Each has its number on x86-64, then on ARM64.
_ABSENT = {
    # The kernel's keyrings can outlive a process.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Memory that is not resident in any process, and so would not be counted.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    # Much of the kernel, and of no use at cards.
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    # A filter cannot read its flags. Told that it is absent, the C library falls back on `clone`.
    "clone3": (435, 435),
}
# In a user namespace of its own, a bot could mount scratch space of any size.
_MAKE_NAMESPACES = {"clone": (56, 220), "unshare": (272, 97)}
_NEW_USER_NAMESPACE = 0x10000000
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_X32_CALLS = 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000


def _step(operation: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", operation, skip_if_true, skip_if_false, value)


@cache
def call_filter() -> bytes | None:
    """The program in classic BPF, or `None` on a processor whose call numbers are not listed."""
    if platform.machine() not in _MACHINES:
        return None
    column, architecture = _MACHINES[platform.machine()]
    absent, allow = _step(_RETURN, _FAIL_WITH | errno.ENOSYS), _step(_RETURN, _ALLOW)
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, skip_if_true=1), absent]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32_CALLS, skip_if_false=1), absent]
    for numbers in _ABSENT.values():
        steps += [_step(_IF_EQUAL, numbers[column], skip_if_false=1), absent]
    for numbers in _MAKE_NAMESPACES.values():
        steps += [
            _step(_IF_EQUAL, numbers[column], skip_if_false=4),
            _step(_LOAD, _FIRST_ARGUMENT),
            _step(_IF_ANY_BIT, _NEW_USER_NAMESPACE, skip_if_false=1),
            _step(_RETURN, _FAIL_WITH | errno.EPERM),
            allow,
        ]
    return b"".join([*steps, allow])
