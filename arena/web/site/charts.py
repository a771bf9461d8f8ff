"""The geometry of the pages' drawings. Positions are percentages, so that the drawings fit any width."""

from collections.abc import Iterable
from math import ceil, floor, log10


class Scale:
    """An axis that takes in zero and the given values, and ends on round numbers."""

    def __init__(self, values: Iterable[float | None], ticks: int = 4) -> None:
        known = [0.0, *(value for value in values if value is not None)]
        rough = (max(known) - min(known)) / ticks or 1.0
        power = 10 ** floor(log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
        first = floor(min(known) / step)
        last = max(ceil(max(known) / step), first + 1)
        self.ticks: list[float] = [round(step * number, 10) for number in range(first, last + 1)]
        self.places = max(0, -floor(log10(step)))

    def at(self, value: float) -> float:
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)
