"""Entrants against each other: their differences, and ranges of ranks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import ceil

import numpy as np
from scipy.special import ndtr

from arena.analysis.ratings.differences import Differences, Pairs
from arena.analysis.ratings.fit import SEPARATED, Ratings, interval_level, tidy
from arena.analysis.ratings.sittings import Sittings
from arena.records.record import LEGS

# Pairs grow as a square. A row after this many is compared only with its neighbours and the house bots.
MOST_PAIRED = 203
_DRAWS = 2_000
# The draws are normal and real scores are skewed. At 0.95, simulated ranges held only 93 times in 100.
_SIMULTANEOUS_LEVEL = 0.975


@dataclass(frozen=True)
class HeadToHead:
    """How far `ahead`'s rating is above `behind`'s, with the 95% interval of that one difference."""

    ahead: str
    behind: str
    difference: float
    low: float
    high: float
    # For scripts alone: 0 if they are separated, and None for an exact tie. Any other number takes the
    # difference to be exact, which makes it far too unsteady to show to people as a forecast.
    more_boards: int | None

    @property
    def outlook(self) -> str:
        return "yes" if self.low > 0 else "no: either may be better"


class Margins:
    """Compares the entrants at these places in the ratings, best first. Each must have an interval."""

    def __init__(self, ratings: Ratings, places: Sequence[int], unproven: Pairs = ()) -> None:
        self._differences = Differences(ratings, places, unproven)

    def head_to_head(
        self, names: Sequence[str], boards_played: int, is_staged: bool = False, anchors: Collection[str] = ()
    ) -> list[HeadToHead]:
        """In staged play the intervals are those that settle places, and more boards are the pair's own."""
        margins = self._differences.half_widths(interval_level(is_staged))
        pairs = []
        for one, other in combinations(range(len(names)), 2):
            are_neighbours, has_anchor = other == one + 1, names[one] in anchors or names[other] in anchors
            if other >= MOST_PAIRED and not are_neighbours and not has_anchor:
                continue
            gap, margin = tidy(self._differences.gap[one, other]), tidy(margins[one, other])
            boards = int(self._differences.boards[one, other]) if is_staged else boards_played
            more = max(0, ceil(boards * ((margin / gap) ** 2 - 1))) if gap else None
            pairs.append(
                HeadToHead(names[one], names[other], gap, tidy(gap - margin), tidy(gap + margin), more)
            )
        return pairs

    def rank_ranges(
        self, caution: float = 1.0, among: Sequence[int] | None = None, leaders: Sequence[int] = ()
    ) -> list[tuple[int, int]]:
        """The best and worst rank of each, or of some among themselves. With 95% confidence, all hold.

        The `leaders` hold the places that staged play was for, so their gaps are judged as it judges them.
        """
        errors = np.full(self._differences.gap.shape, caution * self._largest_error)
        errors[list(leaders), :] = errors[:, list(leaders)] = SEPARATED
        is_ahead = self._differences.is_ahead(ndtr(errors))
        if among is not None:
            is_ahead = is_ahead[np.ix_(among, among)]
        ranges = []
        for one in range(len(is_ahead)):
            surely_above, surely_below = int(is_ahead[:, one].sum()), int(is_ahead[one].sum())
            ranges.append((1 + surely_above, len(is_ahead) - surely_below))
        return ranges

    @cached_property
    def _largest_error(self) -> float:
        """The number of standard errors within which every difference stays, at least 95 times in 100."""
        values, vectors = np.linalg.eigh(self._differences.covariance)
        noise = np.random.default_rng(0).standard_normal((_DRAWS, len(values)))
        draws = noise * np.sqrt(np.maximum(values, 0)) @ vectors.T
        scale = np.where(self._differences.error > 1e-6, self._differences.error, np.inf)
        largest = np.zeros(_DRAWS)
        for one, errors in enumerate(scale):
            largest = np.maximum(largest, ((draws[:, [one]] - draws) / errors).max(axis=1))
        return float(np.quantile(largest, _SIMULTANEOUS_LEVEL))


def duplicate_gain(sittings: Sittings, ratings: Ratings) -> float | None:
    """How many times the games would be needed for the same precision, if each had a deal of its own."""
    left_over = np.einsum("ij,ij", ratings.residuals, ratings.residuals)
    # The squared surprises of single games are their scatter within each board, plus those of the boards.
    single = (
        sittings.squares.sum()
        - np.einsum("ij,ij", sittings.scores, sittings.scores, dtype=float) / LEGS
        + LEGS * left_over
    )
    duplicate = LEGS**2 * left_over
    return round(float(single / duplicate), 3) if duplicate > 1e-6 else None
