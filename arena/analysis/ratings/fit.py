"""Ratings by least squares, with errors clustered by board. `docs/ratings.md` gives the method."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtrit

from arena.analysis.ratings.matrices import MOST_DENSE, outer_sums, solver, sum_by
from arena.analysis.ratings.sittings import Floats, Integers, Sittings
from arena.records.record import LEGS

# With fewer boards, the spread of an entrant's scores is itself a guess.
MIN_BOARDS = 10
# Staged play separates entrants at this many standard errors, which allows for a look after every stage.
SEPARATED = 3.0

# A seat expects its strength less the mean of the other three: 4/3 of its lead over the table's mean.
LEAD = 4 / 3
# These bound the memory of a fit.
_ROWS_AT_ONCE = 20_000
_RATINGS_AT_ONCE = 32


@dataclass(frozen=True)
class Ratings:
    """A fitted rating for each entrant that has played, in the order of `ids`."""

    ids: Integers
    score: Floats
    covariance: Floats
    boards: Integers
    is_linked: bool  # whether a chain of tables joins every two entrants, as any comparison needs
    residuals: Floats  # pence a game above expectation, for each sitting and chair
    solve: Callable[[Floats], Floats]  # the normal equations, for testing a further term against the same fit

    def has_interval(self, place: int) -> bool:
        return self.is_linked and bool(self.boards[place] >= MIN_BOARDS)

    def margin(self, place: int, is_staged: bool = False) -> float | None:
        """Half the width of the 95% interval. Staged play picks out the lucky, so needs more room."""
        if not self.has_interval(place):
            return None
        return float(
            stdtrit(self.boards[place] - 1, ndtr(SEPARATED) if is_staged else 0.975)
            * np.sqrt(max(self.covariance[place, place], 0.0))
        )


def paired_reach(differences: Floats, differed: int) -> float:
    """Half the 95% interval of a mean by board. Only the boards that differed say how much it varies."""
    return float(stdtrit(max(differed - 1, 1), 0.975) * differences.std(ddof=1) / len(differences) ** 0.5)


def tidy(pence: float) -> float:
    """Drops rounding error, so that equals are equal and zero has no sign."""
    return round(float(pence), 10) + 0.0


def fit_ratings(
    sittings: Sittings,
    unranked: Collection[int] = (),
    anchors: Collection[int] = (),
    wanted: Collection[int] | None = None,
) -> Ratings:
    """Rates entrants against the `anchors`, or else the rest of the field without the `unranked`.

    Every game is evidence, but only the `wanted` entrants, if they are given, get a rating.
    """
    ids = np.flatnonzero(np.bincount(sittings.entrants.ravel()))
    who = np.searchsorted(ids, sittings.entrants)
    count, is_dense = len(ids), len(ids) <= MOST_DENSE
    parts = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(who), _ROWS_AT_ONCE)]
    seats = np.bincount(who.ravel(), minlength=count)
    boards = np.bincount(who[sittings.is_first_copy()], minlength=count)

    # Each chair's lead over its table is one row of the model, and a table's rows give these sums.
    meetings = outer_sums(((who[part], np.ones(who[part].shape)) for part in parts), count, is_dense)
    own = outer_sums([(np.arange(count)[:, None], np.sqrt(seats)[:, None])], count, is_dense)
    normal = LEAD**2 * (own - meetings / 4)
    del meetings
    solve = solver(normal)
    residuals = sittings.scores / LEGS
    strength = solve(LEAD * sum_by(who, residuals, count))
    for part in parts:
        at_table = strength[who[part]]
        residuals[part] -= LEAD * (at_table - at_table.mean(axis=1, keepdims=True))

    penalty = sum_by(who, sittings.penalties, count) / LEGS / seats

    # Each board's pull on the strengths and on the mean penalties; the sandwich of their products.
    def pulls(part: slice) -> tuple[Integers, Floats]:
        seated = who[part]
        values = np.hstack([LEAD * residuals[part], sittings.penalties[part] / LEGS - penalty[seated]])
        values *= np.tile(np.sqrt(boards / np.maximum(boards - 1, 1))[seated], 2)
        return np.hstack([seated, seated + count]), values

    meat = outer_sums(map(pulls, parts), 2 * count, is_dense)
    chosen = np.arange(count) if wanted is None else np.flatnonzero(np.isin(ids, list(wanted)))
    groups = [slice(start, start + _RATINGS_AT_ONCE) for start in range(0, len(chosen), _RATINGS_AT_ONCE)]
    score, response, is_linked = penalty[chosen], np.zeros((2 * count, len(chosen))), True
    response[count + chosen, np.arange(len(chosen))] = 1 / seats[chosen]
    for group in groups:
        contrast = _contrast(ids, chosen[group], unranked, anchors)
        score[group] += strength @ contrast
        response[:count, group] = influence = solve(contrast)
        # Where no chain of tables joins an entrant to its rivals, the games cannot give their difference.
        is_linked &= count == 1 or bool(np.abs(normal @ influence - contrast).max() < 1e-6)
    covariance = np.zeros((len(chosen), len(chosen)))
    for group in groups:
        covariance[:, group] = response.T @ (meat @ response[:, group])
    return Ratings(ids[chosen], score, covariance, boards[chosen], is_linked, residuals, solve)


def _contrast(ids: Integers, places: Integers, unranked: Collection[int], anchors: Collection[int]) -> Floats:
    """A column for each place, which takes its strength less the mean of its rivals'."""
    itself = np.arange(len(ids))[:, None] == places
    rivals = np.isin(ids, list(anchors))[:, None]
    if not rivals.any():
        rivals = ~np.isin(ids, list(unranked))[:, None] & ~itself
    return np.asarray(itself - rivals / np.maximum(rivals.sum(axis=0), 1))
