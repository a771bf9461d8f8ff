"""The kernel's limits on a sandboxed process. None can be higher than the hard limit that the arena has."""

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
    for key, name, unit, what, flag in (
        ("processes", "nproc", 1, "processes", "-u"),
        ("scratch_mib", "fsize", MIB, "MiB in a file", "-f"),
        ("memory_mib", "data", MIB, "MiB of data", "-d"),
    ):
        if (most := _hard_limit(name) // unit) < getattr(limits, key):
            raise ArenaError(
                f"this machine's hard limit is {most:,} {what}, and bots may use {getattr(limits, key):,}. "
                f"Raise the hard limit (ulimit -H {flag}), or allow bots less: --limit {key}={max(most, 1)}"
            )


def _hard_limit(name: str) -> int:
    import resource

    hard = resource.getrlimit(getattr(resource, f"RLIMIT_{name.upper()}"))[1]
    return 2**63 if hard == resource.RLIM_INFINITY else hard
