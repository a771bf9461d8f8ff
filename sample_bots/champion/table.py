"""What everyone can see of the play, for compiled code. Sets of cards and of seats are bit masks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.solver.compiling import compiled, count, highest

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]

PACK = (1 << 52) - 1
NO_TRUMPS = -1

# What the play is for. The last two are the general misères.
MOST_TRICKS, EVERY_TRICK, NO_TRICK, NO_TRICK_OPENLY, NOT_MOST_TRICKS, NOT_LAST_TRICK = range(6)


class Table(NamedTuple):
    aim: int
    trumps: int
    declarers: int
    unplayed: int
    voids: int  # four bits for each suit: the seats that have failed to follow it
    won: int  # four bits for each seat: its tricks
    turn: int
    place: int  # how many cards the trick in progress has
    led: int
    best: int
    winner: int


@compiled
def suit_mask(suit: int) -> int:
    return 0x1FFF << 13 * suit


@compiled
def lowest(cards: int) -> int:
    return highest(cards & -cards)


@compiled
def above(cards: int, card: int) -> int:
    """Those of the cards that are higher in the same suit."""
    return cards & suit_mask(card // 13) & -(2 << card)


@compiled
def below(cards: int, card: int) -> int:
    return cards & suit_mask(card // 13) & (1 << card) - 1


@compiled
def opening(aim: int, trumps: int, declarers: int, dealer: int) -> Table:
    leader = highest(declarers) if aim == EVERY_TRICK else (dealer + 1) & 3
    return Table(aim, trumps, declarers, PACK, 0, 0, leader, 0, 0, 0, leader)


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
def yet_to_play(table: Table) -> int:
    seats = (7 >> table.place) << table.turn + 1
    return (seats | seats >> 4) & 15


@compiled
def may_hold(table: Table, others: int, suit: int) -> int:
    """The seats that may have a card of a suit, for one who knows that the rest hold `others`."""
    return ~(table.voids >> 4 * suit) & 15 if others & suit_mask(suit) else 0


@compiled
def after(table: Table, card: int) -> Table:
    aim, trumps, declarers, unplayed, voids, won, turn, place, led, best, winner = table
    if place == 0:
        led = card // 13
    if place == 0 or beating(table) >> card & 1:
        best, winner = card, turn
    if card // 13 != led:
        voids |= 1 << 4 * led + turn
    turn, place = (turn + 1) & 3, (place + 1) & 3
    if place == 0:
        turn, won = winner, won + (1 << 4 * winner)
    return Table(aim, trumps, declarers, unplayed ^ 1 << card, voids, won, turn, place, led, best, winner)


@compiled
def exposed_cards(table: Table, hands: Integers) -> int:
    if table.aim != NO_TRICK_OPENLY or count(table.unplayed) > 48:
        return 0
    return int(hands[highest(table.declarers)] & table.unplayed)


@compiled
def is_over(table: Table) -> bool:
    if table.place or not table.won:
        return False
    fatal = table.declarers if table.aim in (NO_TRICK, NO_TRICK_OPENLY) else 0
    if table.aim == EVERY_TRICK:
        fatal = ~table.declarers
    return table.unplayed == 0 or fatal >> table.winner & 1 == 1


@compiled
def outcome(table: Table) -> int:
    """The declarers' tricks, or in a general misère the seats that pay."""
    if table.aim == NOT_LAST_TRICK:
        return 1 << table.winner
    taken = most = payers = 0
    for seat in range(4):
        tricks = table.won >> 4 * seat & 15
        taken += tricks * (table.declarers >> seat & 1)
        if tricks >= most:
            most, payers = tricks, 1 << seat | (payers if tricks == most else 0)
    return taken if table.declarers else payers


@compiled
def table_in(rows: Integers, row: int) -> Table:
    """The table that a row begins with."""
    return Table(
        rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3], rows[row, 4], rows[row, 5],
        rows[row, 6], rows[row, 7], rows[row, 8], rows[row, 9], rows[row, 10],
    )  # fmt: skip
