"""What everyone can see of the play, for compiled code. Sets of cards and of seats are bit masks.

Seats are counted from eldest hand, so the dealer is always seat 3.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.solver.compiling import count, highest
from sample_bots.champion.compiling import compiled

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]

PACK = (1 << 52) - 1
SUIT = (1 << 13) - 1
NO_TRUMPS = -1
DEALER = 3

# What the play is for. Then come the general misères, and a game that is passed out.
ENOUGH_TRICKS, EVERY_TRICK, NO_TRICK, NO_TRICK_OPENLY, NOT_MOST_TRICKS, NOT_LAST_TRICK, UNPLAYED = range(7)


class Table(NamedTuple):
    aim: int
    goal: int  # the tricks that the declarers have undertaken
    trumps: int
    declarers: int
    unplayed: int
    voids: int  # four bits for each suit: the seats that have failed to follow it
    leads: int  # four bits for each suit: the seats that have led it
    won: int  # four bits for each seat: its tricks
    taken: int  # the declarers' tricks
    turn: int
    place: int  # how many cards the trick in progress has
    led: int
    best: int
    winner: int


@compiled
def suit_mask(suit: int) -> int:
    return SUIT << 13 * suit


@compiled
def lowest(cards: int) -> int:
    return highest(cards & -cards)


@compiled
def above(cards: int, card: int) -> int:
    """Those of the cards that are higher in the same suit."""
    return cards & suit_mask(card // 13) & -(2 << card)


@compiled
def opening(aim: int, goal: int, trumps: int, declarers: int) -> Table:
    leader = highest(declarers) if aim == EVERY_TRICK else 0
    return Table(
        aim=aim, goal=goal, trumps=trumps, declarers=declarers, unplayed=0 if aim == UNPLAYED else PACK,
        voids=0, leads=0, won=0, taken=0, turn=leader, place=0, led=0, best=0, winner=leader,
    )  # fmt: skip


@compiled
def legal_cards(table: Table, hand: int) -> int:
    following = hand & suit_mask(table.led)
    return following if table.place and following else hand


@compiled
def beating(table: Table) -> int:
    """All the cards that would head the trick in progress."""
    may_ruff = table.trumps != NO_TRUMPS and table.best // 13 != table.trumps
    return above(PACK, table.best) | (suit_mask(table.trumps) if may_ruff else 0)


@compiled
def trump_count(table: Table, hand: int) -> int:
    return 0 if table.trumps == NO_TRUMPS else count(hand & suit_mask(table.trumps))


@compiled
def seen_from(seat: int, seats: int) -> int:
    """The other three of a set of seats, as bits in the order of play after this one."""
    return (seats & 15 | seats << 4) >> seat + 1 & 7


@compiled
def after(table: Table, card: int) -> Table:
    aim, goal, trumps, declarers, unplayed, voids, leads, won, taken, turn, place, led, best, winner = table
    if place == 0:
        led = card // 13
        leads |= 1 << 4 * led + turn
    if place == 0 or beating(table) >> card & 1:
        best, winner = card, turn
    if card // 13 != led:
        voids |= 1 << 4 * led + turn
    unplayed ^= 1 << card
    turn, place = (turn + 1) & 3, (place + 1) & 3
    if place == 0:
        turn = winner
        won += 1 << 4 * winner
        taken += declarers >> winner & 1
    return Table(
        aim, goal, trumps, declarers, unplayed, voids, leads, won, taken, turn, place, led, best, winner
    )


@compiled
def exposed_cards(table: Table, hands: Integers) -> int:
    if table.aim != NO_TRICK_OPENLY or count(table.unplayed) > 48:
        return 0
    return int(hands[highest(table.declarers)] & table.unplayed)


@compiled
def tricks_lost(table: Table) -> int:
    """By the declarers."""
    return (52 - count(table.unplayed) >> 2) - table.taken


@compiled
def is_decided(table: Table) -> bool:
    """Whether the contract is made or lost, whatever happens next."""
    if table.unplayed == 0:
        return True
    if table.trumps == NO_TRUMPS:
        return table.taken > 0
    return table.taken >= table.goal or tricks_lost(table) > 13 - table.goal


@compiled
def outcome(table: Table) -> int:
    """The declarers' tricks, or in a general misère the seats that pay."""
    if table.aim == NOT_LAST_TRICK:
        return 1 << table.winner
    if table.aim != NOT_MOST_TRICKS:
        return table.taken
    most = payers = 0
    for seat in range(4):
        tricks = table.won >> 4 * seat & 15
        if tricks >= most:
            most, payers = tricks, 1 << seat | (payers if tricks == most else 0)
    return payers


@compiled
def table_in(rows: Integers, row: int) -> Table:
    """The table that a row begins with."""
    return Table(
        rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3], rows[row, 4], rows[row, 5], rows[row, 6],
        rows[row, 7], rows[row, 8], rows[row, 9], rows[row, 10], rows[row, 11], rows[row, 12], rows[row, 13],
    )  # fmt: skip
