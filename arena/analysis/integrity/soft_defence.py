"""Defenders who take fewer tricks against one caller than they should. `docs/stats.md` gives the method."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from arena.analysis.integrity.pair_excess import Excess, pair_excesses
from arena.analysis.ratings.fit import tidy
from arena.analysis.ratings.sittings import Floats
from arena.intervals import half_width, level_for_tests

_TOLERATED_TRICKS = 0.25
# The defenders of one game share its tricks, so their results are not independent.
_ERROR_ALLOWANCE = 1.5**0.5
_MOST_REPORTED = 20


@dataclass(frozen=True)
class SoftDefence:
    """`tricks` a game by which the defender falls short against this caller."""

    defender: str
    caller: str
    tricks: float
    low: float
    high: float
    games: int


def defence_excesses(defences: Floats) -> list[Excess]:
    """A bot is one member as a defender and, numbered after all of those, another as a caller."""
    size = len(defences)
    return list(pair_excesses(np.pad(defences, ((0, size), (size, 0), (0, 0)))))


def find_soft_defences(defences: Floats, names: Mapping[int, str], tests: int) -> list[SoftDefence]:
    defences = defences.copy()
    found: list[SoftDefence] = []
    while len(found) < _MOST_REPORTED:
        suspects = []
        for excess in defence_excesses(defences):
            beyond_tolerance = -excess.amount - _TOLERATED_TRICKS
            if beyond_tolerance <= 0:
                continue
            margin = half_width(_ERROR_ALLOWANCE * excess.error, excess.games - 1, level_for_tests(tests))
            if margin < beyond_tolerance:
                suspects.append((excess, margin))
        if not suspects:
            break
        # One soft defence distorts what is expected of the others, so it is set aside before they are judged.
        worst, margin = min(suspects, key=lambda suspect: suspect[0].mean)
        defender, caller, short = worst.pair[0], worst.pair[1] - len(defences), -worst.amount
        bounds = tidy(short - float(margin)), tidy(short + float(margin))
        found.append(SoftDefence(names[defender], names[caller], tidy(short), *bounds, worst.games))
        defences[defender, caller] = 0
    return found
