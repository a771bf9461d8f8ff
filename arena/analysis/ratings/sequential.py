"""The test behind `arena compare`: an interval that may be looked at after every board.

It is an empirical-Bernstein confidence sequence. `docs/ratings.md` gives the method.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import numpy as np

from arena.analysis.ratings.fit import tidy
from arena.analysis.ratings.sittings import Floats

ERROR_RATE = 0.05
FIRST_LOOK = 250
_FEWEST_BOARDS = 30
# The interval leaves room for rare boards this far from the mean, even before one has been seen. Without
# that, a bot that wins a little often and loses a lot seldom would be called better.
_SWING_UNITS = 6
# Bets against a supposed mean, as shares of the purse that one such board would lose, and the weight of
# each. Bold bets settle large differences early, and timid ones settle small differences late.
_BETS = np.array([0.85, 0.45, 0.25, 0.14, 0.07, 0.03, 0.01, 0.003])
_WEIGHTS = np.array([0.25, 0.2, 0.25, 0.17, 0.07, 0.03, 0.02, 0.01])


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    EQUAL = "equal"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Estimate:
    verdict: Verdict
    difference: float | None
    low: float | None
    high: float | None
    boards: int


def judge(differences: Floats, margin: float, unit: int, first_look: int = FIRST_LOOK) -> Estimate:
    """The estimate at the first board that gives a verdict, or else at the last."""
    first_look = max(first_look, _FEWEST_BOARDS)
    if len(differences) < first_look:
        mean = tidy(differences.mean()) if len(differences) else None
        return Estimate(Verdict.UNDECIDED, mean, None, None, len(differences))
    boards = np.arange(1, len(differences) + 1)
    means = np.cumsum(differences) / boards
    swing = _SWING_UNITS * unit
    surprises = (differences - np.append(0, means[:-1])) / swing
    half_width = swing * np.interp(np.cumsum(surprises**2), *_boundary()) / boards
    is_equal = np.abs(means) + half_width < margin
    decided = np.flatnonzero((is_equal | (np.abs(means) > half_width)) & (boards >= first_look))
    at = decided[0] if len(decided) else -1
    if is_equal[at]:
        verdict = Verdict.EQUAL
    elif not len(decided):
        verdict = Verdict.UNDECIDED
    else:
        verdict = Verdict.BETTER if means[at] > 0 else Verdict.WORSE
    low, high = round(means[at] - half_width[at], 4), round(means[at] + half_width[at], 4)
    return Estimate(verdict, tidy(means[at]), tidy(low), tidy(high), int(boards[at]))


@cache
def _boundary() -> tuple[Floats, Floats]:
    """For each sum of squared surprises, the lead at which the bets have won enough to rule a mean out."""
    squares = np.append(0, np.geomspace(1e-3, 1e18, 2_000))
    costs = np.outer(squares, -np.log1p(-_BETS) - _BETS) - np.log(_WEIGHTS * ERROR_RATE / 2)
    lead = (costs / _BETS).min(axis=1)  # where one bet alone would do
    for _ in range(8):  # Newton's method, from above
        purses = np.exp(np.minimum(np.outer(lead, _BETS) - costs, 0))
        total = purses.sum(axis=1)
        lead -= np.log(total) * total / (purses @ _BETS)
    return squares, lead
