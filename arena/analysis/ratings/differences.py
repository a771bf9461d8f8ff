"""The difference between every two ratings, and how well it is known."""

from collections.abc import Collection, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.analysis.ratings.fit import Ratings
from arena.analysis.ratings.sittings import Floats
from arena.intervals import Numbers, half_width

Pairs: TypeAlias = Collection[tuple[int, int]]


class Differences:
    """Each array has a row and a column for each of these places in the ratings. A gap is row less column.

    The `unproven` pairs of entrants are never separated, whatever their gap.
    """

    def __init__(self, ratings: Ratings, places: Sequence[int], unproven: Pairs = ()) -> None:
        chosen = np.array(places, np.int64)
        score, boards = ratings.score[chosen], ratings.deciding_boards[chosen]
        self.covariance = ratings.covariance[np.ix_(chosen, chosen)]
        variance = np.diag(self.covariance)
        self.gap = np.round(score[:, None] - score, 10)
        self.error = np.sqrt(np.maximum(variance[:, None] + variance - 2 * self.covariance, 0))
        self.boards = np.minimum(boards[:, None], boards)
        self._is_unproven = np.zeros(self.gap.shape, bool)
        at = {entrant: number for number, entrant in enumerate(ratings.ids[chosen].tolist())}
        for one, other in unproven:
            if one in at and other in at:
                self._is_unproven[at[one], at[other]] = self._is_unproven[at[other], at[one]] = True

    def half_widths(self, level: Numbers) -> Floats:
        return np.asarray(half_width(self.error, self.boards - 1, level))

    def is_ahead(self, level: Numbers) -> NDArray[np.bool_]:
        """Where the interval of the gap is wholly above zero."""
        return np.asarray((self.gap > self.half_widths(level)) & ~self._is_unproven)
