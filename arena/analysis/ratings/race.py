"""The race for the leading places in staged play: which are settled, and who needs more boards.

`docs/ratings.md` gives the method, and how often it is right.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from arena.analysis.ratings.differences import Differences
from arena.analysis.ratings.fit import SEPARATED, Ratings

# While a leader has rivals closer than this, only they play on with it: there the order is most likely wrong.
_CLOSE = 2.0
# A stage adds this share of the boards that its entrants have had. Less would take more process starts.
_GROWTH = 0.75


class Race:
    """Judges the first `places` among these entrants. Where ratings are equal, their order here decides."""

    def __init__(self, ratings: Ratings, entrants: Sequence[int], places: int) -> None:
        at = {int(entrant): place for place, entrant in enumerate(ratings.ids)}
        self._entrants = entrants
        self._boards = np.array([ratings.boards[at[e]] if e in at else 0 for e in entrants])
        rated = [number for number, e in enumerate(entrants) if e in at and ratings.has_interval(at[e])]
        chosen = [at[entrants[number]] for number in rated]
        score = np.full(len(entrants), -np.inf)
        score[rated] = np.round(ratings.score[chosen], 10)
        self._leaders = np.argsort(-score, kind="stable")[:places]
        differences = Differences(ratings, chosen)

        def rivals_within(errors: float) -> NDArray[np.bool_]:
            """For each leader, who is that near it. One that has no interval could be anywhere."""
            is_ahead = differences.is_ahead(ndtr(errors))
            is_near = np.ones((len(entrants), len(entrants)), bool)
            is_near[np.ix_(rated, rated)] = ~is_ahead & ~is_ahead.T
            np.fill_diagonal(is_near, False)
            return is_near[self._leaders]

        self._unseparated, self._close = rivals_within(SEPARATED), rivals_within(_CLOSE)

    @property
    def settled(self) -> dict[int, int]:
        """The entrant in each place that is settled: one that is separated from every other."""
        return {
            place: self._entrants[leader]
            for place, (leader, rivals) in enumerate(zip(self._leaders, self._unseparated, strict=True), 1)
            if not rivals.any()
        }

    @property
    def too_close(self) -> list[int]:
        return [place for place, rivals in enumerate(self._unseparated, 1) if rivals.any()]

    def next_stage(self, boards_left: int) -> tuple[list[int], int] | None:
        """Who plays on, and on how many boards. Nothing, if all is settled or the boards are spent."""
        rivals = np.where(self._close.any(axis=1, keepdims=True), self._close, self._unseparated)
        playing = np.array(rivals.any(axis=0))
        playing[self._leaders[rivals.any(axis=1)]] = True
        if boards_left <= 0 or not playing.any():
            return None
        had = np.exp(np.log(np.maximum(self._boards[playing], 1)).mean())
        boards = ceil(round(_GROWTH * had * max(playing.sum(), 4) / 4, 6))
        if boards_left < 1.5 * boards:  # what would be left is not worth a stage
            boards = boards_left
        return [self._entrants[number] for number in np.flatnonzero(playing).tolist()], boards
