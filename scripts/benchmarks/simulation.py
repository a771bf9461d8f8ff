"""Seeded trials of the statistics where the truth is known. The tests use these too.

Luck is drawn from `results`, real boards with a column for each of four bots, so it has Solo's tails.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from arena.analysis.ratings.fit import LEAD, fit_ratings
from arena.analysis.ratings.margins import Margins
from arena.analysis.ratings.sequential import Verdict, judge
from arena.analysis.ratings.sittings import Floats, Integers, Sittings
from arena.records.record import LEGS
from arena.rules import HouseRules

UNIT = HouseRules().unit
MAX_BOARDS = 10_000
MARGIN = 0.25


class Coverage(NamedTuple):
    ratings: float
    head_to_head: float
    rank_ranges: float  # the share of level fields, the hardest case, in which every range held


class Stopping(NamedTuple):
    better: float
    worse: float
    equal: float
    boards: float


def coverage(results: Floats, entrants: int, boards_each: int, runs: int) -> Coverage:
    rng = np.random.default_rng([entrants, boards_each])
    luck = results - results.mean(axis=0)
    held = []
    for run in range(runs):
        # Every other field is level, where any range short of the whole field is wrong.
        strength = rng.normal(0, 3 * (run % 2), entrants)
        truth = (strength - strength.mean()) * entrants / (entrants - 1)
        tables = _uneven_tables(rng, strength, entrants * boards_each // 4)
        seated = strength[tables]
        pence = LEAD * (seated - seated.mean(axis=1, keepdims=True)) + rng.choice(luck, len(tables))
        scores = np.floor(LEGS * pence + rng.random(pence.shape))  # whole pence, with the same mean
        held.append(_held(tables, scores.astype(np.int64), truth))
    ratings, head_to_head, ranges = np.array(held).T
    return Coverage(ratings.mean(), head_to_head.mean(), ranges[::2].mean())


def _uneven_tables(rng: np.random.Generator, strength: Floats, boards: int) -> Integers:
    """Some entrants play twice as often as others, and the strong tend to meet the strong.

    Chairs are in the order of ids, so an entrant keeps to the luck, and the skew, of one or two real bots.
    """
    is_strong = strength > np.median(strength)
    appetite = rng.permutation(np.linspace(1, 2, len(strength)))
    odds = appetite * np.where(is_strong == rng.integers(2, size=(boards, 1)), 3, 1)
    return np.sort(np.argpartition(rng.exponential(1 / odds), 3)[:, :4])


def _held(tables: Integers, scores: Integers, truth: Floats) -> tuple[float, float, bool]:
    boards, none = np.arange(len(tables)), np.zeros_like(tables)
    ratings = fit_ratings(Sittings(boards, tables, scores, none, none, boards))
    places = [int(place) for place in np.argsort(-ratings.score) if ratings.has_interval(int(place))]
    truth = truth[ratings.ids]
    margins = Margins(ratings, places)
    pairs = margins.head_to_head([str(place) for place in places], len(tables))
    ranks = [(1 + (truth[places] > truth[p]).sum(), (truth[places] >= truth[p]).sum()) for p in places]
    return (
        float(np.mean([abs(ratings.score[p] - truth[p]) <= (ratings.margin(p) or 0) for p in places])),
        float(np.mean([p.low <= truth[int(p.ahead)] - truth[int(p.behind)] <= p.high for p in pairs])),
        bool((np.subtract(ranks, margins.rank_ranges()) * (1, -1) >= 0).all()),
    )


def level_differences(results: Floats) -> dict[str, Floats]:
    """Differences a board to draw from. Each set has a mean of zero."""
    real = results[:, 0] - results[:, 1]
    return {
        "real boards": real - real.mean(),
        "real boards of a reckless bot": results[:, 3] - results[:, 3].mean(),
        "differing on 1 board in 50": np.concatenate([real, -real, np.zeros(98 * len(real))]),
        "+1.5d often, -27d seldom": np.repeat([1.5, -27, 0], [18, 1, 81]),
        "+1.5d often, -54d seldom": np.repeat([1.5, -54, 0], [36, 1, 163]),
    }


def stopping(differences: Floats, runs: int, margin: float = MARGIN) -> Stopping:
    rng = np.random.default_rng(0)
    ends = [judge(rng.choice(differences, MAX_BOARDS), margin, UNIT) for _ in range(runs)]
    better, worse, equal = (
        sum(end.verdict is verdict for end in ends) / runs
        for verdict in (Verdict.BETTER, Verdict.WORSE, Verdict.EQUAL)
    )
    return Stopping(better, worse, equal, sum(end.boards for end in ends) / runs)


def fixed_size(differences: Floats, power: float, runs: int) -> float:
    """The boards that one two-sided test at 5% needs for this power, if told the true difference."""
    power = min(power, 1 - 1 / runs)  # the runs can show no more
    return float(((ndtri(0.975) + ndtri(power)) * differences.std() / differences.mean()) ** 2)
