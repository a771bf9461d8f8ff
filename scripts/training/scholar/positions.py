"""Observations, read into the worlds and tables of the champion's imagined players."""

from typing import Any

from numpy.typing import NDArray

from arena.env.layout import (
    ALL_PASS,
    CALLED,
    DEALER,
    HAND,
    PASSED,
    PLAYED,
    TRICK,
    TRICK_NUMBER,
    TRUMPS,
    TURN_UP,
)
from arena.rules.auction import NOBODY
from arena.solver.compiling import highest
from sample_bots.champion.auction import NEXT, PASS, STANDING, STATES, TURN, Setting, first_table
from sample_bots.champion.players import STYLE
from sample_bots.champion.table import Integers, Table, after, lowest
from sample_bots.scholar.features import Bytes
from training.compiling import compiled


@compiled
def _mask(row: NDArray[Any], start: int, size: int) -> int:
    mask = 0
    for bit in range(size):
        mask |= int(row[start + bit] > 0) << bit
    return mask


@compiled
def _which(row: Bytes, start: int, size: int) -> int:
    return highest(_mask(row, start, size))


@compiled
def own_seat(row: Bytes) -> int:
    """The observer's, counted from eldest hand."""
    return 3 - _which(row, DEALER, 4)


@compiled
def setting_in(row: Bytes) -> Setting:
    return Setting(_which(row, TURN_UP, 52), _which(row, ALL_PASS, 3))


@compiled
def auction_in(row: Bytes) -> int:
    """Goes through the auction again, from who called what and who passed over what."""
    state, passes, observer = 0, 0, own_seat(row)
    while STATES[state, TURN] != NOBODY:
        place, standing = STATES[state, TURN] - observer & 3, STATES[state, STANDING]
        higher = _mask(row, CALLED + 9 * place, 9) << 1 & -(2 << standing)
        if row[PASSED + 10 * place + standing] and not passes >> 10 * place + standing & 1:
            passes |= 1 << 10 * place + standing
            state = STATES[state, NEXT + PASS]
        elif higher:
            state = STATES[state, NEXT + lowest(higher)]
        else:
            break
    return state


@compiled
def table_of(row: Bytes, state: int) -> Table:
    """Goes through the play again, from who played each card and in which trick."""
    table, observer = first_table(setting_in(row), state, _which(row, TRUMPS, 4)), own_seat(row)
    unread = _mask(row, TRICK_NUMBER, 52)
    while unread:
        place, cards, next_card = table.turn - observer & 3, unread, -1
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            is_his = row[PLAYED + 52 * place + card] or row[TRICK + 52 * place + card]
            if is_his and (next_card < 0 or row[TRICK_NUMBER + card] < row[TRICK_NUMBER + next_card]):
                next_card = card
        table = after(table, next_card)
        unread ^= 1 << next_card
    return table


@compiled
def fill_world(world: Integers, row: Bytes, hidden: Bytes, styles: Integers) -> None:
    """`hidden` and `styles` go by place. The hands are as they are now, which serves as well as the deal."""
    observer = own_seat(row)
    for place in range(4):
        seat = observer + place & 3
        world[seat] = _mask(hidden[place - 1], 0, 52) if place else _mask(row, HAND, 52)
        world[STYLE + seat] = styles[place]
