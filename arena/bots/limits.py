"""What a bot may use, and when the arena gives up on it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from arena.errors import suggest
from arena.rules.view import DEFAULT_DECISION_SECONDS

MIB = 1 << 20
_LARGEST = 1_000_000
# The backstop allows each decision this many times its CPU allowance.
_BACKSTOP_FACTOR = 4
# The most that it takes to notice a failure, and then to stop the process.
_ENDING_SECONDS = 6


@dataclass(frozen=True)
class Limits:
    """The limits on every bot in a run. `docs/tournaments.md` describes each."""

    # Apart from thinking, because loading a model is not a hang.
    startup_seconds: float = 30.0
    # Thinking is CPU time, so that a crowded machine costs a bot nothing.
    bank_seconds: float = 5.0
    decision_seconds: float = DEFAULT_DECISION_SECONDS
    # Waiting has a bank too, this many times as large. A run that was stored without one has `None`.
    wait_factor: float | None = 1.0
    # A bot that hangs may have saved up a large bank, which would be slow to catch it.
    idle_seconds: float = 10.0
    # Nor would it soon catch one that trickles, or that loops on a bank saved up over a whole leg.
    backstop_seconds: float = 60.0
    memory_mib: int = 1024
    # The budget for all the bots that play at once, for each worker. It decides how many share a block.
    worker_mib: int = 1700
    # These two hold only in the sandbox. Threads count as processes.
    scratch_mib: int = 128
    processes: int = 256
    # Room for a first build of the Go or Rust starter on a small machine.
    build_seconds: float = 900.0
    build_memory_mib: int = 4096
    build_disk_mib: int = 4096
    restarts: int = 3
    # Both must be reached: one crash can spoil many games, and a long run is allowed its rare slips.
    disqualify_incidents: int = 10
    disqualify_percent: float = 2.0

    def longest_life(self, decisions: int) -> float:
        """The most seconds that one process can take over so many decisions, with a core to itself."""
        thinking = self.bank_seconds + decisions * self.decision_seconds
        if self.wait_factor is None:  # each decision may be a request of its own
            waiting = decisions * self.longest_request(1)
        else:
            waiting = self.wait_factor * thinking
        return self.startup_seconds + thinking + waiting + _ENDING_SECONDS

    def longest_request(self, decisions: int) -> float:
        return (
            self.backstop_seconds + self.bank_seconds + _BACKSTOP_FACTOR * decisions * self.decision_seconds
        )

    def changed(self, settings: Mapping[str, object]) -> Self:
        """These limits with some replaced. A bad key or value is a `ValueError`."""
        checked: dict[str, Any] = {key: _parse_limit(key, value) for key, value in settings.items()}
        return replace(self, **checked)


def _parse_limit(key: str, value: object) -> float:
    kinds = {limit.name: type(limit.default) for limit in fields(Limits)}
    if key not in kinds:
        raise ValueError(f"there is no limit '{key}'. {suggest(key, kinds)}")
    may_be_zero = key in ("restarts", "decision_seconds", "disqualify_percent")
    if isinstance(value, int | float) and type(value) in (int, kinds[key]):
        is_in_range = 0 < value <= _LARGEST or (may_be_zero and value == 0)
        if is_in_range:
            return value
    wanted = "a whole number" if kinds[key] is int else "a number"
    least = "from 0" if may_be_zero else "above 0 and"
    raise ValueError(f"the limit {key} must be {wanted} {least} up to {_LARGEST:,}, not {value!r}.")
