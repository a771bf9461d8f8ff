"""Bots that do better in a board's later legs than in its first, as one would that had heard about the cards.

`docs/stats.md` gives the method.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from arena.analysis.game_arrays import GameArrays
from arena.analysis.integrity.pair_excess import MIN_EVIDENCE
from arena.analysis.ratings.fit import tidy
from arena.analysis.tallies import Tally
from arena.records.record import LEGS

# The schedule may give a bot one place at the table a little more often in first legs, and it may suit it.
_TOLERATED_UNITS = 1 / 24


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
    """For each entrant: its boards, and the sums of its gain in their later legs and of that gain squared."""

    def __init__(self, size: int) -> None:
        self._gains = Tally((size,), 3)

    def add(self, games: GameArrays) -> None:
        # Against what the whole table made with the same hand, so that the luck of the cards is gone.
        above = games.scores - games.scores.mean(axis=1, keepdims=True)
        legs = np.arange(LEGS)[:, None]
        by_chair, chairs = above[:, legs, (np.arange(4) + legs) % 4], games.entrants[:, 0]
        gain = by_chair[:, 1:].mean(axis=1) - by_chair[:, 0]
        # Copies at one table count as one observation.
        same = chairs[:, :, None] == chairs[:, None, :]
        copies = same.sum(axis=2)
        gain = (same * gain[:, None, :]).sum(axis=2) / copies
        self._gains.add((chairs,), 1 / copies, gain / copies, gain**2 / copies)

    def judge(self, names: Mapping[int, str], unit: int) -> LaterLegs:
        tested = np.flatnonzero(self._gains.sums[:, 0] >= MIN_EVIDENCE)
        leads = []
        for entrant in tested.tolist():
            boards, total, squares = self._gains.sums[entrant]
            mean = total / boards
            error = np.sqrt(max(squares / boards - mean**2, 0) / (boards - 1))
            margin = float(stdtrit(boards - 1, 1 - 0.025 / len(tested))) * error  # Bonferroni's correction
            if mean - margin > _TOLERATED_UNITS * unit:
                bounds = tidy(mean - margin), tidy(mean + margin)
                leads.append(LegLead(names[entrant], tidy(mean), *bounds, round(boards)))
        return LaterLegs(len(tested), sorted(leads, key=lambda lead: -lead.low))
