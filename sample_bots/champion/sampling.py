"""Draws worlds, each as often as it would have led to the calls and cards that were seen.

A chain starts from any deal that the facts allow, and then swaps hidden cards by the Metropolis rule.
"""

import numpy as np

from arena.solver.compiling import compiled, count, highest, kept
from sample_bots.champion.cache import CACHE
from sample_bots.champion.calling import best_suit, usual_call, worth_of
from sample_bots.champion.habits import GRABS, KINDS, LAPSES, OWN_HABIT, SHARES
from sample_bots.champion.playing import HABIT, careful_card, grabbing_card
from sample_bots.champion.table import PACK, Integers, Reals, exposed_cards, legal_cards, table_in

_SWAPS_TO_SETTLE = 400
_SWAPS_BETWEEN_WORLDS = 24
_WORLDS_IN_A_CHAIN = 16
# The chance of a call, or of a choice of trumps, that is not the habit's.
_ODD_CALL = 0.003

# The columns of the facts about a seat: the cards that it was surely dealt, those that it may have been dealt
# besides, the suit that it named or -1, and where its rows begin and end among the calls and the plays.
SURE, POSSIBLE, NAMED, FIRST_CALL, END_OF_CALLS, FIRST_PLAY, END_OF_PLAYS = range(7)


@compiled
def _random_below(limit: int) -> int:
    return int(np.random.random() * limit)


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
def _deal(facts: Integers, world: Integers, hidden: Integers, owners: Integers, cards: int) -> None:
    for seat in range(4):
        world[seat] = facts[seat, SURE]
    for index in range(count(cards)):
        other = _random_below(index + 1)
        hidden[index], hidden[other] = hidden[other], hidden[index]
    for index in range(count(cards)):
        card, first = 1 << hidden[index], _random_below(4)
        cards ^= card
        for step in range(4):
            seat = (first + step) & 3
            if facts[seat, POSSIBLE] & card and count(world[seat]) < 13:
                world[seat] ^= card
                if _can_be_dealt(facts, world, cards):
                    owners[index] = seat
                    break
                world[seat] ^= card


@kept(
    "float64(int64[:, ::1], int64[:, ::1], int64[:, ::1], int64, int64[::1], int64, float64[::1])",
    CACHE,
)
def _likelihood(
    facts: Integers, calls: Integers, plays: Integers, turned: int, world: Integers, seat: int, chances: Reals
) -> float:
    """How well a seat's hand explains what it has done. `chances` gets each habit's part of that."""
    dealt = world[seat]
    worth = worth_of(dealt, turned)
    for habit in range(KINDS):
        chances[habit] = SHARES[habit]
        for row in range(facts[seat, FIRST_CALL], facts[seat, END_OF_CALLS]):
            if usual_call(worth, habit, calls[row, 0]) != calls[row, 1]:
                chances[habit] *= _ODD_CALL
    for row in range(facts[seat, FIRST_PLAY], facts[seat, END_OF_PLAYS]):
        table, card = table_in(plays, row), plays[row, -1]
        hand = dealt & table.unplayed
        choices = count(legal_cards(table, hand))
        if choices > 1:
            is_careful = careful_card(table, hand, exposed_cards(table, world)) == card
            is_grabbing = grabbing_card(table, hand) == card
            at_random = 1 / choices
            for habit in range(KINDS):
                is_usual = is_grabbing if GRABS[habit] else is_careful
                chances[habit] *= LAPSES[habit] * at_random + (1 - LAPSES[habit]) * is_usual
    total = 0.0
    for habit in range(KINDS):
        total += chances[habit]
    named = facts[seat, NAMED]
    return total if named < 0 or named == best_suit(dealt) else total * _ODD_CALL


@compiled
def _draw_habit(chances: Reals) -> int:
    chosen, total = 0, 0.0
    for habit in range(KINDS):
        total += chances[habit]
        if np.random.random() * total < chances[habit]:
            chosen = habit
    return chosen


@kept("void(int64[:, ::1], int64[:, ::1], int64[:, ::1], int64, int64, int64, int64[:, ::1])", CACHE)
def draw_worlds(
    facts: Integers, calls: Integers, plays: Integers, turned: int, own_seat: int, seed: int, worlds: Integers
) -> None:
    """Fills `worlds`. A call's row is the legal calls and the one made; a play's, the table and card."""
    np.random.seed(seed)
    world, hidden, owners = np.empty(8, np.int64), np.empty(52, np.int64), np.empty(52, np.int64)
    fits, chances = np.empty(4, np.float64), np.empty(KINDS, np.float64)
    cards = left = PACK & ~(facts[0, SURE] | facts[1, SURE] | facts[2, SURE] | facts[3, SURE])
    number = count(cards)
    for index in range(number):
        hidden[index] = highest(left)
        left ^= 1 << highest(left)
    for drawn in range(len(worlds)):
        swaps = _SWAPS_BETWEEN_WORLDS
        if drawn % _WORLDS_IN_A_CHAIN == 0:
            swaps = _SWAPS_TO_SETTLE
            _deal(facts, world, hidden, owners, cards)
            for seat in range(4):
                fits[seat] = _likelihood(facts, calls, plays, turned, world, seat, chances)
        for _ in range(swaps * min(number, 24) // 24):
            first, second = _random_below(number), _random_below(number)
            one, other = owners[first], owners[second]
            pair = 1 << hidden[first] | 1 << hidden[second]
            if one == other or pair & ~(facts[one, POSSIBLE] & facts[other, POSSIBLE]):
                continue
            world[one] ^= pair
            world[other] ^= pair
            ones_fit = _likelihood(facts, calls, plays, turned, world, one, chances)
            others_fit = _likelihood(facts, calls, plays, turned, world, other, chances)
            if np.random.random() * fits[one] * fits[other] < ones_fit * others_fit:
                fits[one], fits[other] = ones_fit, others_fit
                owners[first], owners[second] = other, one
            else:
                world[one] ^= pair
                world[other] ^= pair
        for seat in range(4):
            worlds[drawn, seat], worlds[drawn, HABIT + seat] = world[seat], OWN_HABIT
            if seat != own_seat:
                _likelihood(facts, calls, plays, turned, world, seat, chances)
                worlds[drawn, HABIT + seat] = _draw_habit(chances)
