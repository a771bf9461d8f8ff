"""The values that the search may try for each parameter."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.bots.packaging.package import Package, Param
from arena.bots.packaging.parameters import value_for
from arena.errors import ArenaError

MAX_RANGES = 40
_LARGEST = 1e100
# A thousandth of a range is finer than any search can tell.
_DIGITS = 3


class Range(NamedTuple):
    """Both ends are included, and have the parameter's own type."""

    key: str
    low: bool | int | float
    high: bool | int | float

    def value_at(self, share: float) -> Param:
        """The value that lies this far along it, from 0 to 1. Each whole number has an equal stretch."""
        if isinstance(self.low, float):
            width = self.high - self.low
            places = _DIGITS - int(f"{width:e}".partition("e")[2])
            return min(max(round(self.low + float(share) * width, places), self.low), self.high) + 0.0
        return type(self.low)(min(self.low + int(share * (self.high - self.low + 1)), self.high))

    def share_of(self, value: float) -> float:
        room = 0 if isinstance(self.low, float) else 0.5
        return min(max((value - self.low + room) / (self.high - self.low + 2 * room), 0), 1)


def read_ranges(texts: Sequence[str], package: Package) -> list[Range]:
    if not texts:
        tunable = [key for key, value in package.params.items() if not isinstance(value, str)]
        known = f"'{package.name}' has: {', '.join(tunable)}." if tunable else "Declare it in bot.toml first."
        raise ArenaError(f"name a parameter to tune, with --range KEY=LOW:HIGH. {known}")
    if len(texts) > MAX_RANGES:
        raise ArenaError(f"up to {MAX_RANGES} parameters can be tuned at once, not {len(texts)}.")
    ranges: dict[str, Range] = {}
    for found in (_read_range(text, package) for text in texts):
        if ranges.setdefault(found.key, found) is not found:
            raise ArenaError(f"'{found.key}' has two ranges. Give it one.")
    return list(ranges.values())


def _read_range(text: str, package: Package) -> Range:
    key, _, ends = text.partition("=")
    key = key.strip().removeprefix(f"{package.name}.")
    if ends.count(":") != 1:
        raise ArenaError(f"--range takes KEY=LOW:HIGH, such as solo_tricks=4:7, not '{text}'.")
    low, high = (value_for(package, key, end) for end in ends.split(":"))
    if isinstance(low, str) or isinstance(high, str):
        raise ArenaError(
            f"'{key}' is text, which has no range. Try each value with arena compare and --param."
        )
    if not low < high:
        raise ArenaError(
            f"the range {text} is empty. Its low end must come first, and be below its high end."
        )
    if high - low > _LARGEST:
        raise ArenaError(f"the range {text} is too wide to search. Narrow it.")
    return Range(key, low, high)
