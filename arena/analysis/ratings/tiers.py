"""Ratings from games that are not all trusted alike.

The sittings are in tiers, from 0 for the most trusted. A tier decides only what earlier tiers left open.
So two bots that are linked by the tables of tier 0 differ by just what those tables say.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from arena.analysis.ratings.fit import (
    LEAD,
    Model,
    Ratings,
    clustered_covariance,
    contrast_for,
    fit_ratings,
    is_known,
    normal_equations,
)
from arena.analysis.ratings.matrices import pseudo_inverse, sum_by
from arena.analysis.ratings.sittings import Floats, Integers, Sittings
from arena.records.record import LEGS


def fit_in_tiers(
    sittings: Sittings,
    tiers: Integers,
    unranked: Collection[int],
    anchors: Collection[int],
    wanted: Collection[int],
) -> Ratings:
    """As `fit_ratings`. An entrant's `boards` are those in its best tier, which its rating rests on."""
    if not len(sittings):
        return fit_ratings(sittings, unranked, anchors, wanted)
    ids = np.flatnonzero(np.bincount(sittings.entrants.ravel()))
    count = len(ids)
    who = np.searchsorted(ids, sittings.entrants)
    rows_by_tier = [tiers == tier for tier in np.unique(tiers)]
    normals = [normal_equations(who[rows], count, is_dense=True) for rows in rows_by_tier]
    solutions = _solutions(normals)

    pence = sittings.scores / LEGS
    strength = np.zeros(count)
    boards = np.zeros(count, np.int64)
    is_first_copy = sittings.is_first_copy()
    for rows, solution in zip(rows_by_tier, solutions, strict=True):
        strength += solution @ (LEAD * sum_by(who[rows], pence[rows], count))
        in_tier = np.bincount(who[rows][is_first_copy[rows]], minlength=count)
        boards = np.where(boards > 0, boards, in_tier)
    at_table = strength[who]
    residuals = pence - LEAD * (at_table - at_table.mean(axis=1, keepdims=True))
    seats = np.bincount(who.ravel())
    penalty = sum_by(who, sittings.penalties, count) / LEGS / seats
    normal = np.sum(normals, axis=0)
    model = Model(who, seats, boards, strength, penalty, normal, pseudo_inverse(normal).dot, residuals)

    chosen = np.flatnonzero(np.isin(ids, list(wanted)))
    contrast = contrast_for(ids, chosen, unranked, anchors)
    covariance = np.zeros((len(chosen), len(chosen)))
    for rows, solution in zip(rows_by_tier, solutions, strict=True):
        of_tier = replace(model, who=who[rows], residuals=residuals[rows])
        covariance += clustered_covariance(sittings[rows], of_tier, chosen, solution.T @ contrast)
    score = strength @ contrast + penalty[chosen]
    is_linked = is_known(model, contrast, model.solve(contrast))
    return Ratings(ids[chosen], score, covariance, boards[chosen], is_linked, residuals, model.solve)


def _solutions(normals: list[Floats]) -> list[Floats]:
    """For each tier, the matrix that turns its entrants' total pence into its share of the strengths."""
    still_open = np.eye(len(normals[0]))  # keeps the changes of strength that no tier so far can see
    solutions: list[Floats] = []
    for normal in normals:
        solution = pseudo_inverse(still_open @ normal @ still_open)
        # This tier is fitted to what the earlier ones leave unexplained, so it changes their shares too.
        solutions = [earlier - solution @ normal @ earlier for earlier in solutions]
        solutions.append(solution)
        still_open = still_open - solution @ normal @ still_open
    return solutions
