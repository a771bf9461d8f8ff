"""Sets each pair's mean result against what its two members bring to their other pairs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.analysis.ratings.matrices import outer_sum, pseudo_inverse, sum_by
from arena.analysis.ratings.sittings import Floats

MIN_EVIDENCE = 30


class Excess(NamedTuple):
    pair: tuple[int, int]
    amount: float
    error: float
    games: int
    mean: float


def pair_excesses(sums: Floats) -> Iterator[Excess]:
    """Above the diagonal are sums over boards of g, p, g², gp and p², for a board's games g and total p."""
    pairs = np.argwhere(np.triu(sums[..., 0], 1) > 0)
    one, other = pairs.T
    games, total, games_squared, product, total_squared = sums[one, other].T
    mean = total / games
    scatter = np.maximum(total_squared - 2 * mean * product + mean**2 * games_squared, 0)

    def for_both(values: Floats) -> Floats:
        return np.tile(values, (2, 1)).T

    def of_the_sum(covariance: Floats) -> Floats:
        return np.asarray(covariance[one, one] + 2 * covariance[one, other] + covariance[other, other])

    count = len(sums)
    inverse = pseudo_inverse(outer_sum(pairs, for_both(np.sqrt(games)), count))
    excess = mean - (inverse @ sum_by(pairs, for_both(total), count))[pairs].sum(axis=1)
    leverage = games * of_the_sum(inverse)
    fitted = of_the_sum(inverse @ outer_sum(pairs, for_both(np.sqrt(scatter)), count) @ inverse)
    error = np.sqrt(np.maximum(scatter * (1 - 2 * leverage) / games**2 + fitted, 0))
    # With a leverage of 1, one of the two has been in no other pair.
    for at in np.flatnonzero((games >= MIN_EVIDENCE) & (leverage < 0.99)):
        pair, free = (int(one[at]), int(other[at])), 1 - leverage[at]
        yield Excess(pair, excess[at] / free, error[at] / free, int(games[at]), mean[at])
