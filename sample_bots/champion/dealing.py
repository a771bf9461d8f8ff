"""Deals the first world of each chain: any that the facts allow, however ill it fits the moves."""

import numpy as np

from arena.solver.compiling import count, kept
from sample_bots.champion.cache import CACHE
from sample_bots.champion.companies import random_company, seat_company
from sample_bots.champion.compiling import compiled
from sample_bots.champion.likelihood import POSSIBLE, SURE
from sample_bots.champion.players import STYLE
from sample_bots.champion.styles import EXPERT
from sample_bots.champion.table import PACK, Integers


@compiled
def random_below(limit: int) -> int:
    return int(np.random.random() * limit)


@compiled
def random_card(cards: int) -> int:
    """One of these, as a mask."""
    for _ in range(random_below(count(cards))):
        cards &= cards - 1
    return cards & -cards


@compiled
def _can_be_dealt(facts: Integers, world: Integers, cards: int) -> bool:
    """Hall's condition: no set of seats has more room than there are cards for it."""
    for seats in range(1, 16):
        room = possible = 0
        for seat in range(4):
            if seats >> seat & 1:
                room += 13 - count(world[seat])
                possible |= facts[seat, POSSIBLE]
        if room > count(cards & possible):
            return False
    return True


@compiled
def _deal(facts: Integers, own_seat: int, world: Integers) -> None:
    world[STYLE + own_seat] = EXPERT
    seat_company(world, own_seat, random_company(facts))
    hidden = PACK
    for seat in range(4):
        world[seat] = facts[seat, SURE]
        hidden ^= facts[seat, SURE]
    while hidden:
        card, first = random_card(hidden), random_below(4)
        hidden ^= card
        for step in range(4):
            seat = (first + step) & 3
            if facts[seat, POSSIBLE] & card and count(world[seat]) < 13:
                world[seat] ^= card
                if _can_be_dealt(facts, world, hidden):
                    break
                world[seat] ^= card


@kept("void(int64[:, ::1], int64, int64, int64[:, ::1])", CACHE)
def begin_chains(facts: Integers, own_seat: int, seed: int, chains: Integers) -> None:
    """Fills `chains` with any worlds that the facts allow."""
    np.random.seed(seed)
    for chain in range(len(chains)):
        _deal(facts, own_seat, chains[chain])
