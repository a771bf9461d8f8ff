"""Who is likely to be at the table, before any move is seen. A company is a style for each other seat."""

from itertools import product

import numpy as np

from sample_bots.champion.compiling import compiled
from sample_bots.champion.likelihood import CARDS_PLAYED
from sample_bots.champion.players import STYLE
from sample_bots.champion.styles import IS_STRANGER, SHARES, STYLES
from sample_bots.champion.table import Integers, Reals

# The shares of tables that have one of each simple bot, three strangers, and anyone in any seat.
# The more strangers it expects, the less it calls. That pays among strong bots, and costs among simple ones.
_SIMPLE, _STRONG, _MIXED = 0.4, 0.35, 0.25
# Once cards are played, few hands fit a whole new company. A chain must pass through mixed ones to reach it.
_MIXED_IN_PLAY = 1.5

_STYLES = len(STYLES)
COMPANIES = np.array(list(product(range(_STYLES), repeat=3)))
_AT_RANDOM = SHARES[COMPANIES].prod(axis=1)


def _chances(mixed: float) -> Reals:
    strangers = IS_STRANGER[COMPANIES].sum(axis=1)
    all_differ = np.array([len(set(company)) == 3 for company in COMPANIES])
    simple, strong = _AT_RANDOM * (strangers == 0) * all_differ, _AT_RANDOM * (strangers == 3)
    weights = _SIMPLE * simple / simple.sum() + _STRONG * strong / strong.sum() + mixed * _AT_RANDOM
    return np.asarray(weights / weights.sum())


# By whether another seat has played a card, and by company.
CHANCES = np.array([_chances(_MIXED), _chances(_MIXED_IN_PLAY)])


@compiled
def company_in(world: Integers, own_seat: int) -> int:
    company = 0
    for place in range(3):
        company = company * _STYLES + world[STYLE + ((own_seat + 1 + place) & 3)]
    return company


@compiled
def seat_company(world: Integers, own_seat: int, company: int) -> None:
    for place in range(3):
        world[STYLE + ((own_seat + 1 + place) & 3)] = COMPANIES[company, place]


@compiled
def is_in_play(facts: Integers) -> int:
    """1 if another seat has played a card, or else 0."""
    played = 0
    for seat in range(4):
        played += facts[seat, CARDS_PLAYED]
    return min(played, 1)


@compiled
def drawn_by(shares: Reals) -> int:
    """A place in `shares`, each as often as its share."""
    left = np.random.random()
    for index in range(len(shares) - 1):
        left -= shares[index]
        if left < 0:
            return index
    return len(shares) - 1


@compiled
def random_company(facts: Integers) -> int:
    return drawn_by(CHANCES[is_in_play(facts)])


@compiled
def kinship(facts: Integers, world: Integers, own_seat: int) -> float:
    """How much likelier a world's company is than if each seat's style were drawn by `SHARES`."""
    company = company_in(world, own_seat)
    return float(CHANCES[is_in_play(facts), company] / _AT_RANDOM[company])
