"""Staged play in a gauntlet. It is simpler than a round-robin's, since each has a budget of its own."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from arena.analysis.ratings.fit import interval_level
from arena.analysis.ratings.paired import PairedDifferences, PlainMeans

# A stage adds this share of the boards that its leaders have had. Less would take more process starts.
_GROWTH = 0.75
_SMALLEST_STAGE = 20


class PairedRace:
    """Judges the first `places` among these entrants. Where they are equal, their order here decides."""

    def __init__(self, ratings: PlainMeans, entrants: Sequence[int], places: int) -> None:
        at = {int(entrant): place for place, entrant in enumerate(ratings.ids)}
        measured = [entrant for entrant in entrants if entrant in at and ratings.has_interval(at[entrant])]
        measured.sort(key=lambda entrant: -ratings.merit[at[entrant]])
        self._entrants = entrants
        self._order = measured + [entrant for entrant in entrants if entrant not in measured]
        self._most_boards = max((int(ratings.boards[at[entrant]]) for entrant in measured), default=0)

        # Two are separated if the one that is ranked higher is clearly ahead on the boards that they share.
        differences = PairedDifferences(ratings, [at[entrant] for entrant in measured])
        is_ahead = np.triu(differences.is_ahead(interval_level(is_staged=True)))
        is_open = np.ones((len(entrants), len(entrants)), bool)
        is_open[: len(measured), : len(measured)] = ~is_ahead & ~is_ahead.T
        np.fill_diagonal(is_open, False)
        self._rivals = is_open[:places]  # a row for each leader

    @property
    def settled(self) -> dict[int, int]:
        """The entrant in each place that is separated from every other."""
        return {row + 1: self._order[row] for row, rivals in enumerate(self._rivals) if not rivals.any()}

    @property
    def too_close(self) -> list[int]:
        return [row + 1 for row, rivals in enumerate(self._rivals) if rivals.any()]

    def next_stage(self, boards_left: int) -> tuple[list[int], int] | None:
        """Who plays on, and on how many boards each. Nothing, if all is settled or the boards are spent."""
        playing = {self._order[place - 1] for place in self.too_close}
        playing |= {self._order[column] for column in np.flatnonzero(self._rivals.any(axis=0)).tolist()}
        if boards_left <= 0 or not playing:
            return None
        boards = max(ceil(_GROWTH * self._most_boards), _SMALLEST_STAGE)
        if boards_left < 1.5 * boards:  # what would be left is not worth a stage
            boards = boards_left
        return [entrant for entrant in self._entrants if entrant in playing], boards
