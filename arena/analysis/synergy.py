"""Pairs whose results together are not what their results apart would lead one to expect.

A lead is a reason to read some games, and never a verdict. `docs/analysis.md` gives the method.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from arena.analysis.ratings import LEAD, fit_ratings, outer_sum, pseudo_inverse, sum_by, tidy
from arena.analysis.sittings import Floats, Sittings

_MIN_EVIDENCE = 30
# Honest styles suit each other a little, and enough boards would show it. Effects within these are not leads.
_TOLERATED_UNITS = {"at_one_table": 1 / 12, "at_expense": 1 / 12, "as_partners": 1 / 3}


@dataclass(frozen=True)
class Lead:
    """`pence` a game: for each of the pair, or in `at_expense` from the second to the first."""

    kind: str
    bots: tuple[str, str]
    pence: float
    low: float
    high: float
    evidence: int  # boards at one table, or games as partners


@dataclass(frozen=True)
class Synergy:
    tests: int
    kinds_tested: list[str]
    leads: list[Lead]


class _Effect(NamedTuple):
    kind: str
    pair: tuple[int, int]
    pence: float
    error: float
    evidence: int


def find_synergy(sittings: Sittings, partnerships: Floats, names: Mapping[int, str], unit: int) -> Synergy:
    effects = [
        *_table_effects(sittings[sittings.is_first_copy().all(axis=1)]),
        *_partner_effects(partnerships),
    ]
    leads = []
    for kind, (one, other), pence, error, evidence in effects:
        margin = float(stdtrit(evidence - 1, 1 - 0.025 / len(effects))) * error  # Bonferroni's correction
        if pence - margin > _TOLERATED_UNITS[kind] * unit:
            bounds = tidy(pence - margin), tidy(pence + margin)
            leads.append(Lead(kind, (names[one], names[other]), tidy(pence), *bounds, evidence))
    kinds = sorted({effect.kind for effect in effects})
    return Synergy(len(effects), kinds, sorted(leads, key=lambda lead: -lead.low))


def _table_effects(sittings: Sittings) -> Iterator[_Effect]:
    """Adds a term for one pair at a time to the model behind the ratings."""
    if len(np.unique(sittings.entrants)) <= 4:  # they always meet, so there is nothing to compare with
        return
    ratings = fit_ratings(sittings)
    who, residuals, count = (
        np.searchsorted(ratings.ids, sittings.entrants),
        ratings.residuals,
        len(ratings.ids),
    )
    ones = np.ones(who.shape)
    inverse, _ = pseudo_inverse(
        LEAD**2 * (np.diag(sum_by(who, ones, count)) - outer_sum(who, ones, count) / 4)
    )
    meat = outer_sum(who, LEAD * residuals, count)
    keys = np.concatenate([np.sort(who[:, pair]) @ (count, 1) for pair in combinations(range(4), 2)])
    order = np.argsort(keys, kind="stable")
    for meetings in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        if len(meetings) < _MIN_EVIDENCE:
            continue
        one, other = divmod(int(keys[meetings[0]]), count)
        seated, left_over = who[meetings % len(who)], residuals[meetings % len(who)]
        first, second = (seated == one).astype(float), (seated == other).astype(float)
        for kind, term in (("at_one_table", 2 * (first + second) - 1), ("at_expense", first - second)):
            overlap = LEAD * sum_by(seated, term, count)
            absorbed = inverse @ overlap  # the part of the term that the strengths can already explain
            information = (term**2).sum() - overlap @ absorbed
            if information < _MIN_EVIDENCE:
                continue
            pulls = (term * left_over).sum(axis=1)
            shared = sum_by(seated, LEAD * left_over * pulls[:, None], count)
            variance = pulls @ pulls - 2 * absorbed @ shared + absorbed @ meat @ absorbed
            pence, pair = pulls.sum() / information, (int(ratings.ids[one]), int(ratings.ids[other]))
            if kind == "at_expense" and pence < 0:
                pence, pair = -pence, (pair[1], pair[0])
            yield _Effect(kind, pair, pence, np.sqrt(max(variance, 0)) / information, len(meetings))


def _partner_effects(sums: Floats) -> Iterator[_Effect]:
    """Sets each partnership's mean result against what the two bring to their other partners."""
    pairs = np.argwhere(np.triu(sums[..., 0], 1) > 0)
    games, pence, games_squared, product, pence_squared = sums[pairs[:, 0], pairs[:, 1]].T
    mean = pence / games
    scatter = pence_squared - 2 * mean * product + mean**2 * games_squared  # clustered by board
    count = len(sums)
    inverse, _ = pseudo_inverse(outer_sum(pairs, np.tile(np.sqrt(games), (2, 1)).T, count))
    worth = inverse @ sum_by(pairs, np.tile(pence, (2, 1)).T, count)
    meat = outer_sum(pairs, np.tile(np.sqrt(np.maximum(scatter, 0)), (2, 1)).T, count)
    for index in np.flatnonzero(games >= _MIN_EVIDENCE):
        pair = pairs[index]
        response = inverse[pair].sum(axis=0)
        leverage = games[index] * response[pair].sum()
        if leverage > 0.99:  # one of them has had no other partner
            continue
        variance = scatter[index] * (1 - 2 * leverage) / games[index] ** 2 + response @ meat @ response
        excess, error = mean[index] - worth[pair].sum(), np.sqrt(max(variance, 0))
        ids = (int(pair[0]), int(pair[1]))
        yield _Effect("as_partners", ids, excess / (1 - leverage), error / (1 - leverage), int(games[index]))
