"""The kinds of player that may be at the table. The champion judges which is which afresh in each game."""

from typing import NamedTuple

import numpy as np


class Habit(NamedTuple):
    share: float  # of all players, before anything is seen
    optimism: float  # in tricks, as in `steady`
    grabs: bool  # calls on a count of good cards, and plays as a beginner
    lapses: float  # how often a card is not the one expected


HABITS = (
    Habit(0.30, 0.0, False, 0.03),
    Habit(0.28, 1.25, False, 0.03),
    Habit(0.28, 0.0, True, 0.03),
    # Strangers, whose cards say little. Without them, an odd card would be taken for proof of an odd hand.
    Habit(0.03, -0.75, False, 0.6),
    Habit(0.05, 0.0, False, 0.6),
    Habit(0.05, 0.75, False, 0.6),
    Habit(0.01, 2.5, False, 0.6),
)
KINDS = len(HABITS)
OWN_HABIT = 0

SHARES, OPTIMISM, GRABS, LAPSES = (np.array(column) for column in zip(*HABITS, strict=True))
