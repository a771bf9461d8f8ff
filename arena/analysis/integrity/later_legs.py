"""Bots that do better in a board's later legs than in its first, as one would that had heard about the cards.

`docs/stats.md` gives the method.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from arena.analysis.game_arrays import GameArrays
from arena.analysis.integrity.pair_excess import MIN_EVIDENCE
from arena.analysis.ratings.fit import tidy
from arena.analysis.tallies import Tally
from arena.intervals import error_of_mean, half_width, level_for_tests
from arena.records.record import LEGS

# Two ways to weigh a board's legs, and the gain in units that each tolerates. Over many boards, legs 0 and 2
# have the same bots dealing and leading. The other two do not, which can suit an honest bot a little.
_WEIGHTS = np.array([[-1, 0, 1, 0], [-1, 1 / 3, 1 / 3, 1 / 3]])
_TOLERATED_UNITS = np.array([1 / 24, 1 / 6])


@dataclass(frozen=True)
class LegLead:
    """`pence` a game by which the bot does better after a board's first leg."""

    bot: str
    pence: float
    low: float
    high: float
    boards: int


@dataclass(frozen=True)
class LaterLegs:
    tests: int
    leads: list[LegLead]


class LegTally:
    """For each entrant and way of weighing: its boards, and the sums of its gain and of that gain squared."""

    def __init__(self, size: int) -> None:
        self._gains = Tally((size, len(_WEIGHTS)), 3)

    def add(self, games: GameArrays) -> None:
        # Against what the whole table made with the same hand, so that the luck of the cards is gone.
        above = games.scores - games.scores.mean(axis=1, keepdims=True)
        legs = np.arange(LEGS)[:, None]
        seats = (np.arange(4) + legs) % 4  # by leg and chair
        by_chair = above[:, legs, seats]  # by sitting, leg and chair
        chairs = games.entrants[:, 0, :, None]
        # Copies at one table count as one observation.
        same = chairs == chairs.swapaxes(1, 2)
        share = 1 / same.sum(axis=2, keepdims=True)
        gain = share * (same @ by_chair.swapaxes(1, 2) @ _WEIGHTS.T)
        self._gains.add((chairs, np.arange(len(_WEIGHTS))), share, share * gain, share * gain**2)

    def judge(self, names: Mapping[int, str], unit: int) -> LaterLegs:
        tested = np.flatnonzero(self._gains.sums[:, 0, 0] >= MIN_EVIDENCE)
        tests = len(tested) * len(_WEIGHTS)
        leads = []
        for entrant in tested.tolist():
            boards, total, squares = self._gains.sums[entrant].T
            mean = total / boards
            scatter = np.maximum(squares - total * mean, 0)
            error = error_of_mean(scatter, boards - 1, boards)
            margin = half_width(error, boards - 1, level_for_tests(tests))
            ways = np.flatnonzero(mean - margin > _TOLERATED_UNITS * unit)
            if len(ways):
                way = ways[-1]
                low, high = tidy(mean[way] - margin[way]), tidy(mean[way] + margin[way])
                leads.append(LegLead(names[entrant], tidy(mean[way]), low, high, round(boards[way])))
        return LaterLegs(tests, sorted(leads, key=lambda lead: -lead.low))
