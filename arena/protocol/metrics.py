"""The named numbers that an answer may carry. One that breaks a limit is dropped, and never costs a move."""

from collections.abc import Callable, Mapping
from math import isfinite, nan
from typing import Any, Final

# With these, a full batch of answers still fits in one reply.
MAX_METRICS: Final = 8
MAX_NAME_LENGTH: Final = 32


def sendable(given: object) -> dict[str, float]:
    """Whatever a bot gave, in a form that can be sent. Enough of a mistake is left for the referee to see."""
    if not isinstance(given, Mapping):
        return {"metrics": nan}
    numbers = {}
    for name, value in given.items():
        short_name = str(name)[: MAX_NAME_LENGTH + 1].encode(errors="replace").decode()
        numbers[short_name] = _as_number(value)
    return dict(sorted(numbers.items())[: MAX_METRICS + 1])


def _as_number(value: Any) -> float:
    try:
        return float(value)
    except Exception:  # each library has its own error for an array that is not one number
        return nan


def kept(sent: Mapping[str, float], warn: Callable[[str], None]) -> tuple[tuple[str, float], ...]:
    """Those within the limits, in the order of their names. `warn` hears of the others."""
    names = sorted(sent)
    if len(names) > MAX_METRICS:
        warn(f"an answer may have {MAX_METRICS} metrics, so only the first {MAX_METRICS} by name are kept")
    numbers = []
    for name in names[:MAX_METRICS]:
        if not 1 <= len(name) <= MAX_NAME_LENGTH:
            start = name[:MAX_NAME_LENGTH]
            warn(f"the metric {start!r} is not kept: a name must have 1 to {MAX_NAME_LENGTH} characters")
        elif not isfinite(sent[name]):
            warn(f"the metric {name!r} is not kept when its value is not a finite number")
        else:
            numbers.append((name, sent[name]))
    return tuple(numbers)
