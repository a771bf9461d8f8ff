"""Pairs whose results together are not what their results apart would lead one to expect.

A lead is a reason to read some games, and never a verdict. `docs/stats.md` gives the method.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.analysis.integrity.pair_excess import MIN_EVIDENCE, pair_excesses
from arena.analysis.integrity.pair_tallies import PairTallies
from arena.analysis.integrity.soft_defence import SoftDefence, defence_excesses, find_soft_defences
from arena.analysis.ratings.fit import LEAD, fit_ratings, tidy
from arena.analysis.ratings.matrices import outer_sum, sum_by
from arena.analysis.ratings.sittings import Floats, Integers, Sittings
from arena.intervals import half_width, level_for_tests
from arena.records.record import LEGS

# Honest styles suit each other a little, and enough boards would show it. Effects within these are not leads.
_TOLERATED_UNITS = {"at_one_table": 1 / 6, "at_expense": 1 / 3, "as_partners": 1 / 3}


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
    soft_defences: list[SoftDefence] = field(default_factory=list)
    first_board: int = 1  # of those that were tested
    entrants_meet: bool = True  # in a gauntlet they do not, so there is nothing to test


class _Effect(NamedTuple):
    kind: str
    pair: tuple[int, int]
    pence: float
    error: float
    evidence: int


def find_synergy(tallies: PairTallies, unit: int) -> Synergy:
    sittings, names = tallies.sittings, tallies.names
    has_no_copies = sittings.is_first_copy().all(axis=1)
    if not has_no_copies.all():
        sittings = sittings[has_no_copies]
    at_tables = list(_table_effects(sittings))
    partnerships = sorted(pair_excesses(tallies.partnerships.sums), key=lambda excess: -excess.mean)
    as_partners = [_Effect("as_partners", *excess[:4]) for excess in partnerships]
    defences = len(defence_excesses(tallies.defences.sums))
    tests = len(at_tables) + len(as_partners) + defences
    kinds = sorted({effect.kind for effect in at_tables + as_partners})
    if defences:
        kinds.append("soft_defence")

    def margin(effect: _Effect) -> float:
        return float(half_width(effect.error, effect.evidence - 1, level_for_tests(tests)))

    def unusual(effects: list[_Effect]) -> list[_Effect]:
        found = [e for e in effects if e.pence - margin(e) > _TOLERATED_UNITS[e.kind] * unit]
        return sorted(found, key=lambda effect: round(effect.error / effect.pence, 6))

    # What one pair gains, others lose. So the clearest effect is taken out before the rest are judged again.
    chosen = []
    at_tables = unusual(at_tables)
    while at_tables:
        clearest, *rest = at_tables
        chosen.append(clearest)
        sittings = _without(clearest, sittings)
        suspects = {(effect.kind, effect.pair) for effect in rest}
        again = _table_effects(sittings, {frozenset(pair) for _, pair in suspects}) if rest else ()
        at_tables = unusual([effect for effect in again if (effect.kind, effect.pair) in suspects])
    soft_defences = find_soft_defences(tallies.defences.sums, names, tests)
    # A caller who is let off carries his partners with him, so their gain is explained already.
    let_off = {soft.caller for soft in soft_defences}
    as_partners = [effect for effect in as_partners if not let_off & {names[one] for one in effect.pair}]
    leads = []
    for effect in chosen + unusual(as_partners):
        kind, (one, other), pence, _, evidence = effect
        bounds = tidy(pence - margin(effect)), tidy(pence + margin(effect))
        leads.append(Lead(kind, (names[one], names[other]), tidy(pence), *bounds, evidence))
    return Synergy(tests, kinds, leads, soft_defences, tallies.first_board)


def _terms(seated: Integers, one: int, other: int) -> dict[str, Floats]:
    """What each chair gains from a penny of each kind of effect, at tables where the two meet."""
    first, second = (seated == one).astype(float), (seated == other).astype(float)
    return {"at_one_table": 2 * (first + second) - 1, "at_expense": first - second}


def _without(effect: _Effect, sittings: Sittings) -> Sittings:
    met = np.isin(sittings.entrants, effect.pair).sum(axis=1, keepdims=True) == 2
    gains = LEGS * effect.pence * met * _terms(sittings.entrants, *effect.pair)[effect.kind]
    return replace(sittings, scores=sittings.scores - gains)


def _table_effects(sittings: Sittings, only: Collection[frozenset[int]] = ()) -> Iterator[_Effect]:
    """Adds a term for one pair at a time to the model behind the ratings."""
    count = int(np.count_nonzero(np.bincount(sittings.entrants.ravel())))
    if count <= 4:  # they always meet, so there is nothing to compare with
        return
    ratings = fit_ratings(sittings)
    who = np.searchsorted(ratings.ids, sittings.entrants)
    residuals, inverse = ratings.residuals, ratings.solve(np.eye(count))
    score_products = outer_sum(who, LEAD * residuals, count)
    # A key names a pair. Sorted by key, the sittings at which each pair met come together.
    keys = np.concatenate([np.sort(who[:, pair]) @ (count, 1) for pair in combinations(range(4), 2)])
    order = np.argsort(keys, kind="stable")
    for meetings in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        if len(meetings) < MIN_EVIDENCE:
            continue
        one, other = divmod(int(keys[meetings[0]]), count)
        if only and frozenset(ratings.ids[[one, other]].tolist()) not in only:
            continue
        rows = meetings % len(who)
        seated, left_over = who[rows], residuals[rows]
        for kind, term in _terms(seated, one, other).items():
            overlap = LEAD * sum_by(seated, term, count)
            absorbed = inverse @ overlap  # the part of the term that the strengths can already explain
            information = (term**2).sum() - overlap @ absorbed
            if information < MIN_EVIDENCE:
                continue
            pulls = (term * left_over).sum(axis=1)
            shared = sum_by(seated, LEAD * left_over * pulls[:, None], count)
            variance = pulls @ pulls - 2 * absorbed @ shared + absorbed @ score_products @ absorbed
            pence, pair = pulls.sum() / information, (int(ratings.ids[one]), int(ratings.ids[other]))
            if kind == "at_expense" and pence < 0:
                pence, pair = -pence, (pair[1], pair[0])
            yield _Effect(kind, pair, pence, np.sqrt(max(variance, 0)) / information, len(meetings))
