"""The kernel's limits on a sandboxed process. None can be higher than the hard limit that the arena has."""

from collections.abc import Iterator

from arena.bots.limits import MIB, Limits
from arena.errors import ArenaError

_OPEN_FILES = 4096
# Memory is watched, and this is only the backstop, so it leaves room for what runtimes reserve and never use.
_RESERVE_MIB = 2048


def prlimit_options(processes: int, memory_mib: int, file_mib: int) -> list[str]:
    wanted = {
        "nproc": processes,
        "data": (2 * memory_mib + _RESERVE_MIB) * MIB,
        "fsize": file_mib * MIB,
        "nofile": _OPEN_FILES,
        "core": 0,
    }
    return [f"--{name}={min(amount, _hard_limit(name))}" for name, amount in wanted.items()]


def require_room_for(limits: Limits) -> None:
    """A bot that was given less than it was promised might fail, and be blamed."""
    for key, most, words in _room():
        allowed = getattr(limits, key)
        if most < allowed:
            raise ArenaError(
                f"the limit {key} is {allowed:,}, but {words}. Raise that, or give: --limit {key}={most}"
            )


def hard_limit_problem() -> str | None:
    """A hard limit that is too low for any bot, if there is one."""
    least = {"processes": 8, "scratch_mib": 1, "memory_mib": 64}
    return next((f"{words}. Raise it" for key, most, words in _room() if most < least[key]), None)


def _room() -> Iterator[tuple[str, int, str]]:
    for key, name, unit, what, flag in (
        ("processes", "nproc", 1, "processes", "-u"),
        ("scratch_mib", "fsize", MIB, "MiB in a file", "-f"),
        ("memory_mib", "data", MIB, "MiB of data", "-d"),
    ):
        most = _hard_limit(name) // unit
        yield key, most, f"this machine's hard limit is {most:,} {what} (ulimit -H {flag})"


def _hard_limit(name: str) -> int:
    import resource

    hard = resource.getrlimit(getattr(resource, f"RLIMIT_{name.upper()}"))[1]
    return 2**63 if hard == resource.RLIM_INFINITY else hard
