"""Ratings by least squares, with errors clustered by board. `docs/ratings.md` gives the method."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from arena.analysis.ratings.sittings import Floats, Integers, Sittings
from arena.records.record import LEGS

# With fewer boards, the spread of an entrant's scores is itself a guess.
MIN_BOARDS = 10

# A seat expects its strength less the mean of the other three: 4/3 of its lead over the table's mean.
LEAD = 4 / 3


@dataclass(frozen=True)
class Ratings:
    """A fitted rating for each entrant that has played, in the order of `ids`."""

    ids: Integers
    score: Floats
    covariance: Floats
    boards: Integers
    is_linked: bool  # whether a chain of tables joins every two entrants, as any comparison needs
    residuals: Floats  # pence a game above expectation, for each sitting and chair
    inverse: Floats  # of the normal equations, for testing a further term against the same fit

    def has_interval(self, place: int) -> bool:
        return self.is_linked and bool(self.boards[place] >= MIN_BOARDS)

    def margin(self, place: int) -> float | None:
        """Half the width of the 95% interval."""
        if not self.has_interval(place):
            return None
        return float(t_quantile(self.boards[place]) * np.sqrt(max(self.covariance[place, place], 0.0)))


def tidy(pence: float) -> float:
    """Drops rounding error, so that equals are equal and zero has no sign."""
    return round(float(pence), 10) + 0.0


def t_quantile(boards: int) -> float:
    return float(stdtrit(boards - 1, 0.975))


def fit_ratings(sittings: Sittings, unranked: Collection[int] = (), anchors: Collection[int] = ()) -> Ratings:
    """Rates each entrant against the `anchors`, or else the rest of the field without the `unranked`."""
    ids = np.flatnonzero(np.bincount(sittings.entrants.ravel()))
    who = np.searchsorted(ids, sittings.entrants)
    count = len(ids)
    seats = sum_by(who, np.ones(who.shape), count)
    boards = sum_by(who, sittings.is_first_copy().astype(float), count)

    normal = LEAD**2 * (np.diag(seats) - outer_sum(who, np.ones(who.shape), count) / 4)
    inverse, rank = pseudo_inverse(normal)
    scores = sittings.scores / LEGS
    strength = inverse @ (LEAD * sum_by(who, scores, count))
    at_table = strength[who]
    residuals = scores - LEAD * (at_table - at_table.mean(axis=1, keepdims=True))

    rivals = ~np.isin(ids, list(unranked)) & ~np.eye(count, dtype=bool)
    if np.isin(ids, list(anchors)).any():
        rivals = np.tile(np.isin(ids, list(anchors)), (count, 1))
    contrast = np.eye(count) - rivals / np.maximum(rivals.sum(axis=1, keepdims=True), 1)
    penalty = sum_by(who, sittings.penalties / LEGS, count) / seats

    # Each board's pull on the strengths and on the mean penalties; the sandwich of their products.
    pulls = np.hstack([LEAD * residuals, sittings.penalties / LEGS - penalty[who]])
    pulls *= np.tile(np.sqrt(boards / np.maximum(boards - 1, 1))[who], 2)
    response = np.hstack([contrast @ inverse, np.diag(1 / seats)])
    covariance = response @ outer_sum(np.hstack([who, who + count]), pulls, 2 * count) @ response.T
    score, is_linked = contrast @ strength + penalty, rank >= count - 1
    return Ratings(ids, score, covariance, boards.astype(np.int64), is_linked, residuals, inverse)


def sum_by(index: Integers, values: Floats, size: int) -> Floats:
    return np.bincount(index.ravel(), values.ravel(), size).astype(np.float64)


def outer_sum(index: Integers, values: Floats, size: int) -> Floats:
    """The sum over rows of v v', where a row's vector v has these values at these indices."""
    total = np.zeros(size * size)
    for column in range(index.shape[1]):
        total += sum_by(index[:, [column]] * size + index, values[:, [column]] * values, size * size)
    return total.reshape(size, size)


def pseudo_inverse(matrix: Floats) -> tuple[Floats, int]:
    """Only differences of strength can be known, so the normal equations are always singular."""
    values, vectors = np.linalg.eigh(matrix)
    known = values > 1e-10 * max(values.max(initial=0.0), 1.0)
    return (vectors[:, known] / values[known]) @ vectors[:, known].T, int(known.sum())
