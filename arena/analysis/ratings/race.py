"""The race for the leading places in staged play: which are settled, and who needs more boards.

`docs/ratings.md` gives the method, and how often it is right.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from arena.analysis.ratings.differences import Differences, Pairs
from arena.analysis.ratings.fit import SEPARATED, Ratings

# While a leader has rivals closer than this, only they play on with it: there the order is most likely wrong.
CLOSE = 2.0
# A stage adds this share of the boards that its entrants have had. Less would take more process starts.
_GROWTH = 0.75


class Race:
    """Judges the first `places` among these entrants. Where ratings are equal, their order here decides."""

    def __init__(self, ratings: Ratings, entrants: Sequence[int], places: int, unproven: Pairs = ()) -> None:
        at = {int(entrant): place for place, entrant in enumerate(ratings.ids)}
        self._entrants = entrants
        self._boards = {e: int(ratings.boards[at[e]]) if e in at else 0 for e in entrants}
        rated = [number for number, e in enumerate(entrants) if e in at and ratings.has_interval(at[e])]
        chosen = [at[entrants[number]] for number in rated]
        score = np.full(len(entrants), -np.inf)
        score[rated] = np.round(ratings.score[chosen], 10)
        self._leaders = np.argsort(-score, kind="stable")[:places]
        differences = Differences(ratings, chosen, unproven)

        def near_pairs(errors: float) -> NDArray[np.bool_]:
            """Who is that near whom. One that has no interval could be anywhere."""
            is_ahead = differences.is_ahead(ndtr(errors))
            is_near = np.ones((len(entrants), len(entrants)), bool)
            is_near[np.ix_(rated, rated)] = ~is_ahead & ~is_ahead.T
            np.fill_diagonal(is_near, False)
            return is_near

        self._is_near = near_pairs(SEPARATED)
        # These have a row for each leader.
        self._unseparated = self._is_near[self._leaders]
        self._close = near_pairs(CLOSE)[self._leaders]

    def are_separated(self, one: int, other: int) -> bool:
        return one != other and not self._is_near[self._entrants.index(one), self._entrants.index(other)]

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

    @property
    def contenders(self) -> list[int]:
        """Those in the open places, and their rivals."""
        rivals = np.where(self._close.any(axis=1, keepdims=True), self._close, self._unseparated)
        playing = np.array(rivals.any(axis=0))
        playing[self._leaders[rivals.any(axis=1)]] = True
        return [self._entrants[number] for number in np.flatnonzero(playing).tolist()]

    def next_stage(self, boards_left: int) -> tuple[list[int], int] | None:
        """Who plays on, and on how many boards. Nothing, if all is settled or the boards are spent."""
        playing = self.contenders
        if boards_left <= 0 or not playing:
            return None
        return playing, self._stage_boards(playing, len(playing), boards_left)

    def _stage_boards(self, playing: Sequence[int], field: int, boards_left: int) -> int:
        """`field` is how many bots share the chairs."""
        had = np.exp(np.log([max(self._boards[entrant], 1) for entrant in playing]).mean())
        boards = ceil(round(_GROWTH * had * max(field, 4) / 4, 6))
        is_last = boards_left < 1.5 * boards  # what would be left is not worth a stage
        return boards_left if is_last else boards
