"""The test behind `arena compare`: an interval that may be looked at after every board."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from arena.analysis.ratings import tidy
from arena.analysis.sittings import Floats

ERROR_RATE = 0.05
# The interval is as wide as if a difference of this many units had been seen. Bots that seldom differ are
# then not called equal merely because they have not differed yet.
_PRIOR_UNITS = 8
_FIRST_LOOK = 30
_REFINEMENTS = 30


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


def judge(differences: Floats, margin: float, unit: int) -> Estimate:
    """The estimate at the first board that gives a verdict, or else at the last."""
    if len(differences) < _FIRST_LOOK:
        mean = tidy(differences.mean()) if len(differences) else None
        return Estimate(Verdict.UNDECIDED, mean, None, None, len(differences))
    boards = np.arange(_FIRST_LOOK, len(differences) + 1)
    means = np.cumsum(differences)[_FIRST_LOOK - 1 :] / boards
    spread = np.cumsum(differences**2)[_FIRST_LOOK - 1 :] - boards * means**2
    prior = (_PRIOR_UNITS * unit) ** 2
    reach = np.zeros(len(boards))
    for _ in range(
        _REFINEMENTS
    ):  # the squares are taken about the end of the interval, which depends on them
        squares = prior + spread + boards * reach**2
        previous, reach = reach, np.sqrt(squares * np.log(squares / (prior * ERROR_RATE**2))) / boards
        if np.allclose(previous, reach, rtol=1e-7, atol=0):
            break
    is_equal = np.abs(means) + reach < margin
    decided = np.flatnonzero(is_equal | (np.abs(means) > reach))
    at = decided[0] if len(decided) else -1
    verdict = Verdict.BETTER if means[at] > 0 else Verdict.WORSE
    if is_equal[at] or not len(decided):
        verdict = Verdict.EQUAL if is_equal[at] else Verdict.UNDECIDED
    low, high = round(means[at] - reach[at], 4), round(means[at] + reach[at], 4)
    return Estimate(verdict, tidy(means[at]), tidy(low), tidy(high), int(boards[at]))
