"""Ratings by least squares, with errors clustered by board. `docs/ratings.md` gives the method."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from arena.analysis.ratings.matrices import MOST_DENSE, Matrix, outer_sums, solver, sum_by
from arena.analysis.ratings.sittings import Floats, Integers, Sittings
from arena.intervals import USUAL_LEVEL, half_width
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

    @property
    def deciding_boards(self) -> Integers:
        """Those that each rating rests on. In a run-off they are not all that were played."""
        return self.boards

    def has_interval(self, place: int) -> bool:
        return self.is_linked and bool(self.deciding_boards[place] >= MIN_BOARDS)

    def margin(self, place: int, is_staged: bool = False) -> float | None:
        """Half the width of the 95% interval. Staged play picks out the lucky, so needs more room."""
        if not self.has_interval(place):
            return None
        error = np.sqrt(max(self.covariance[place, place], 0.0))
        return float(half_width(error, self.deciding_boards[place] - 1, self._level(is_staged)))

    def _level(self, is_staged: bool) -> float:
        return interval_level(is_staged)


def interval_level(is_staged: bool) -> float:
    return float(ndtr(SEPARATED)) if is_staged else USUAL_LEVEL


def tidy(pence: float) -> float:
    """Drops rounding error, so that equals are equal and zero has no sign."""
    return round(float(pence), 10) + 0.0


@dataclass(frozen=True)
class Model:
    """The strengths that fit best. Entrants are numbered from 0, and `who` has those numbers by chair."""

    who: Integers
    # These have a value for each entrant.
    seats: Integers
    boards: Integers
    strength: Floats
    penalty: Floats  # its mean for a game
    normal: Matrix
    solve: Callable[[Floats], Floats]
    residuals: Floats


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
    model = fit_strengths(sittings, ids)
    chosen = np.arange(len(ids))
    if wanted is not None:
        chosen = np.flatnonzero(np.isin(ids, list(wanted)))

    score = model.penalty[chosen]
    influence = np.zeros((len(ids), len(chosen)))
    is_linked = True
    for group in _slices(len(chosen), _RATINGS_AT_ONCE):
        contrast = contrast_for(ids, chosen[group], unranked, anchors)
        score[group] += model.strength @ contrast
        influence[:, group] = model.solve(contrast)
        is_linked = is_linked and is_known(model, contrast, influence[:, group])
    covariance = clustered_covariance(sittings, model, chosen, influence)
    return Ratings(
        ids[chosen], score, covariance, model.boards[chosen], is_linked, model.residuals, model.solve
    )


def fit_strengths(sittings: Sittings, ids: Integers) -> Model:
    count = len(ids)
    who = np.searchsorted(ids, sittings.entrants)
    seats = np.bincount(who.ravel(), minlength=count)
    boards = np.bincount(who[sittings.is_first_copy()], minlength=count)
    normal = normal_equations(who, count, is_dense=count <= MOST_DENSE)
    solve = solver(normal)
    residuals = sittings.scores / LEGS
    strength = solve(LEAD * sum_by(who, residuals, count))
    for part in _slices(len(who), _ROWS_AT_ONCE):
        at_table = strength[who[part]]
        residuals[part] -= LEAD * (at_table - at_table.mean(axis=1, keepdims=True))
    penalty = sum_by(who, sittings.penalties, count) / LEGS / seats
    return Model(who, seats, boards, strength, penalty, normal, solve, residuals)


def normal_equations(who: Integers, count: int, is_dense: bool) -> Matrix:
    """Each chair's lead over its table is one row of the model, and a table's rows give these sums."""
    parts = _slices(len(who), _ROWS_AT_ONCE)
    seats = np.bincount(who.ravel(), minlength=count)
    meetings = outer_sums(((who[part], np.ones(who[part].shape)) for part in parts), count, is_dense)
    own = outer_sums([(np.arange(count)[:, None], np.sqrt(seats)[:, None])], count, is_dense)
    return LEAD**2 * (own - meetings / 4)


def clustered_covariance(sittings: Sittings, model: Model, chosen: Integers, influence: Floats) -> Floats:
    """The sandwich estimate. Its first rows are for the strengths, and as many again for the penalties."""
    count = len(model.strength)
    small_sample = np.sqrt(model.boards / np.maximum(model.boards - 1, 1))

    def pulls(part: slice) -> tuple[Integers, Floats]:
        """How hard each board pulls on the strength and on the mean penalty of each chair."""
        seated = model.who[part]
        on_strength = LEAD * model.residuals[part] * small_sample[seated]
        on_penalty = (sittings.penalties[part] / LEGS - model.penalty[seated]) * small_sample[seated]
        return np.hstack([seated, seated + count]), np.hstack([on_strength, on_penalty])

    parts = _slices(len(sittings), _ROWS_AT_ONCE)
    score_products = outer_sums(map(pulls, parts), 2 * count, count <= MOST_DENSE)
    response = np.zeros((2 * count, len(chosen)))  # how far each pull moves each rating
    response[:count] = influence
    response[count + chosen, np.arange(len(chosen))] = 1 / model.seats[chosen]
    covariance = np.zeros((len(chosen), len(chosen)))
    for group in _slices(len(chosen), _RATINGS_AT_ONCE):
        covariance[:, group] = response.T @ (score_products @ response[:, group])
    return covariance


def is_known(model: Model, contrast: Floats, influence: Floats) -> bool:
    """Where no chain of tables joins an entrant to its rivals, the games cannot give their difference."""
    if len(model.strength) == 1:
        return True
    return bool(np.abs(model.normal @ influence - contrast).max() < 1e-6)


def _slices(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]


def contrast_for(
    ids: Integers, places: Integers, unranked: Collection[int], anchors: Collection[int]
) -> Floats:
    """A column for each place, which takes its strength less the mean of its rivals'."""
    itself = np.arange(len(ids))[:, None] == places
    rivals = np.isin(ids, list(anchors))[:, None]
    if not rivals.any():
        rivals = ~np.isin(ids, list(unranked))[:, None] & ~itself
    return np.asarray(itself - rivals / np.maximum(rivals.sum(axis=0), 1))
