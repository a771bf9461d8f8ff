"""A gauntlet's ratings: plain means of chair 0, and differences paired by board. See `docs/gauntlet.md`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arena.analysis.ratings.differences import Differences
from arena.analysis.ratings.fit import MIN_BOARDS, Ratings
from arena.analysis.ratings.margins import Margins
from arena.analysis.ratings.matrices import pseudo_inverse
from arena.analysis.ratings.sittings import Floats, Sittings
from arena.intervals import Numbers, error_of_mean, half_width
from arena.records.record import LEGS


@dataclass(frozen=True)
class PlainMeans(Ratings):
    """Nothing is fitted. These two arrays have a row for each entrant and a column for each board."""

    has_played: Floats  # 1 or 0
    totals: Floats  # whole pence over the four legs, so that every sum of them is exact

    @cached_property
    def merit(self) -> Floats:
        """What the entrants are ranked by: their means, less the luck of boards that only some played.

        Between two that played the same boards, it differs by just what their means do.
        """
        if self.has_played.all():
            return np.round(self.score, 10)
        players = self.has_played.sum(axis=0)
        board_means = self.totals.sum(axis=0) / players
        leads = self.totals.sum(axis=1) - self.has_played @ board_means
        normal = np.diag(self.boards) - (self.has_played / players) @ self.has_played.T
        return np.asarray(np.round(pseudo_inverse(normal) @ leads / LEGS, 8))


def plain_means(sittings: Sittings, wanted: Collection[int]) -> PlainMeans:
    """Each entrant's figures come from its own sittings alone."""
    own = sittings[np.isin(sittings.entrants[:, 0], list(wanted))]
    ids, rows = np.unique(own.entrants[:, 0], return_inverse=True)
    numbers, columns = np.unique(own.board, return_inverse=True)
    has_played = np.zeros((len(ids), len(numbers)))
    has_played[rows, columns] = 1
    totals = np.zeros_like(has_played)
    totals[rows, columns] = own.scores[:, 0] + own.penalties[:, 0]

    boards = np.bincount(rows, minlength=len(ids))
    errors = _errors(totals.sum(axis=1), (totals**2).sum(axis=1), boards)
    return PlainMeans(
        ids=ids.astype(np.int64),
        score=totals.sum(axis=1) / boards / LEGS,
        covariance=np.diag(errors**2),  # what two have in common is for `PairedDifferences`
        boards=boards,
        is_linked=True,
        residuals=np.zeros((0, 4)),
        solve=lambda values: values,
        has_played=has_played,
        totals=totals,
    )


def _errors(sums: Numbers, squares: Numbers, boards: Numbers) -> Floats:
    """The standard errors of means in pence a game, from the sums of boards' totals and of their squares."""
    boards = np.maximum(boards, 1)
    scatter = np.maximum(squares - sums**2 / boards, 0)
    return np.asarray(error_of_mean(scatter, np.maximum(boards - 1, 1), boards) / LEGS)


class PairedDifferences(Differences):
    """Each is taken board by board, over the boards that both have played."""

    def __init__(self, ratings: PlainMeans, places: Sequence[int]) -> None:
        super().__init__(ratings, places)
        has_played, totals = ratings.has_played[list(places)], ratings.totals[list(places)]
        shared = has_played @ has_played.T
        own_sums = totals @ has_played.T
        own_squares = totals**2 @ has_played.T
        sums = own_sums - own_sums.T
        squares = own_squares + own_squares.T - 2 * totals @ totals.T

        # Early in a run, two may have played different boards. Their means are then compared as they stand.
        is_paired = shared >= MIN_BOARDS
        self.gap = np.where(is_paired, np.round(sums / np.maximum(shared, 1) / LEGS, 10), self.gap)
        self.error = np.where(is_paired, _errors(sums, squares, shared), self.error)
        self.boards = np.where(is_paired, shared, self.boards).astype(np.int64)
        self._informative = np.where(is_paired, _boards_that_differ(totals, has_played), self.boards)
        # Draws with this covariance have differences with just these errors.
        centring = np.eye(len(places)) - 1 / max(len(places), 1)
        self.covariance = -centring @ self.error**2 @ centring / 2

    def half_widths(self, level: Numbers) -> Floats:
        """Versions of a bot mostly score alike, and only the other boards say how much a gap varies."""
        return np.asarray(half_width(self.error, np.maximum(self._informative - 1, 1), level))


def _boards_that_differ(totals: Floats, has_played: Floats) -> Floats:
    counts = np.zeros((len(totals), len(totals)))
    for row in range(len(totals)):
        counts[row] = ((totals != totals[row]) * has_played) @ has_played[row]
    return counts


class PairedMargins(Margins):
    def __init__(self, ratings: PlainMeans, places: Sequence[int]) -> None:
        self._differences = PairedDifferences(ratings, places)
