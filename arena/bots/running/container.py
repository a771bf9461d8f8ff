"""The limits that a container or a service manager has put on this process, through its cgroups."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

# Version 1 of cgroups writes a number about as large as 2 ** 63 for "no limit".
_NO_LIMIT = 2**60


class ContainerLimits(NamedTuple):
    cores: float | None
    memory: int | None  # in bytes


@cache
def container_limits(root: Path = Path("/")) -> ContainerLimits:
    """The tightest of each, among this process's groups and those above them."""
    quotas, memories = [], []
    for group in _groups(root):
        # In each pair of file names, the first is for version 2.
        quota = _numbers(group, "cpu.max") or _numbers(group, "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if quota:
            microseconds, period = quota
            quotas.append(microseconds / period)
        memories += _numbers(group, "memory.max") or _numbers(group, "memory.limit_in_bytes")
    return ContainerLimits(min(quotas, default=None), min(memories, default=None))


def _groups(root: Path) -> Iterator[Path]:
    """A container may see only its own group, at the top. So some of these may not be there."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text("utf-8", "replace").splitlines():
            _, controllers, path = line.split(":", 2)
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                yield root / "sys/fs/cgroup" / controllers / group


def _numbers(group: Path, *names: str) -> list[int]:
    """Those in these files. There are none if a file is missing, or says that there is no limit."""
    try:
        words = [word for name in names for word in (group / name).read_text("ascii").split()]
    except OSError:
        return []
    if all(word.isdecimal() and 0 < int(word) < _NO_LIMIT for word in words):
        return [int(word) for word in words]
    return []
