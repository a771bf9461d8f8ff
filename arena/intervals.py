"""The interval of an estimate, by Student's t.

The SDK uses this too, so it does not import NumPy. A `Numbers` is one number, or a NumPy array of them.
"""

from collections.abc import Sequence
from math import fsum, inf
from typing import Any, TypeAlias

Numbers: TypeAlias = Any

# The chance that the truth is not above the interval. With as much again below, that makes it 95%.
USUAL_LEVEL = 0.975


def half_width(error: Numbers, freedom: Numbers, level: Numbers = USUAL_LEVEL) -> Numbers:
    """Half the width of the interval, for a standard error with these degrees of freedom."""
    from scipy.special import stdtrit  # slow to load, and a bot in play does not need it

    return stdtrit(freedom, level) * error


def level_for_tests(tests: int) -> float:
    """The level at which so many intervals all hold, 95 times in 100. This is Bonferroni's correction."""
    return 1 - 0.025 / tests


def error_of_mean(scatter: Numbers, freedom: Numbers, count: Numbers) -> Numbers:
    """`scatter` is the sum of the squared distances of `count` values from their mean."""
    return (scatter / freedom / count) ** 0.5


def half_width_of_mean(values: Sequence[float], informative: int | None = None) -> float:
    """Half the 95% interval of their mean. If only some say how much it varies, give their number."""
    count = len(values)
    if count < 2:
        return inf
    mean = fsum(values) / count
    scatter = fsum((value - mean) ** 2 for value in values)
    if informative is None:
        informative = count
    error = error_of_mean(scatter, count - 1, count)
    return float(half_width(error, max(informative - 1, 1)))
