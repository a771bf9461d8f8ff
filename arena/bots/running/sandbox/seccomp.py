"""Filters, in classic BPF, for the few system calls that would let a bot round the sandbox's limits."""

import errno
import struct
from collections.abc import Iterable

from arena.bots.running.system_calls import ARCHITECTURE, number_of

_ABSENT = (
    # The kernel's keyrings can outlive a process.
    *("add_key", "request_key", "keyctl"),
    # Memory that is not resident in any process, and so would not be counted.
    *("memfd_create", "memfd_secret", "shmget", "msgget"),
    # Much of the kernel, and of no use at cards.
    *("bpf", "io_uring_setup", "perf_event_open", "userfaultfd", "fanotify_init"),
    # A filter cannot read its flags. Told that it is absent, the C library falls back on `clone`.
    "clone3",
)
# In a user namespace of its own, a bot could mount scratch space of any size.
_NEW_USER_NAMESPACE = 0x10000000
_X32_CALLS = 0x40000000
# Commands of `fcntl` that leave a mark on a file, or hear of what others do to it.
_LOCKING = (6, 7, 37, 38)  # F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW
_LEASING = (1024, 1026, 1036, 1040)  # F_SETLEASE, F_NOTIFY, F_SET_RW_HINT, F_SETDELEG

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
ASK_THE_ARENA = 0x7FC00000
PRETEND_SUCCESS = _FAIL_WITH | 0


def call_filter() -> bytes:
    """What is refused to bots and their builds."""
    absent = _FAIL_WITH | errno.ENOSYS
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, ARCHITECTURE, 1), _step(_RETURN, absent)]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32_CALLS, 0, 1), _step(_RETURN, absent)]
    steps += _for_any_of(map(number_of, _ABSENT), absent)
    for name in ("clone", "unshare"):
        refusal = [_step(_IF_ANY_BIT, _NEW_USER_NAMESPACE, 0, 1), _step(_RETURN, _FAIL_WITH | errno.EPERM)]
        steps += _by_argument(name, _FIRST_ARGUMENT, refusal)
    steps += _by_argument("fcntl", _SECOND_ARGUMENT, _for_any_of(_LEASING, _FAIL_WITH | errno.EINVAL))
    return b"".join([*steps, _step(_RETURN, _ALLOW)])


def lock_filter(verdict: int) -> bytes:
    """Gives this verdict on every call that would lock or watch a file."""
    steps = [_step(_LOAD, _NUMBER), *_for_any_of(map(number_of, ("flock", "inotify_add_watch")), verdict)]
    steps += _by_argument("fcntl", _SECOND_ARGUMENT, _for_any_of(_LOCKING, verdict))
    return b"".join([*steps, _step(_RETURN, _ALLOW)])


def _step(operation: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", operation, skip_if_true, skip_if_false, value)


def _for_any_of(values: Iterable[int], verdict: int) -> list[bytes]:
    return [step for value in values for step in (_step(_IF_EQUAL, value, 0, 1), _step(_RETURN, verdict))]


def _by_argument(call: str, argument: int, tests: list[bytes]) -> list[bytes]:
    """The call is allowed, unless one of the tests of its argument gives another verdict."""
    body = [_step(_LOAD, argument), *tests, _step(_RETURN, _ALLOW)]
    return [_step(_IF_EQUAL, number_of(call), 0, len(body)), *body]
