"""From real cards to the search. Compiled code, such as a bot's, can call these directly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.solver.compiling import Words, compiled, count, highest, kept
from arena.solver.layout import (
    AIM,
    DECLARERS,
    END,
    FIRST_BLOCK,
    NEXT_BLOCK,
    NO_TRICK,
    PACK,
    SHAPE,
    SLOT_MASK,
    SLOTS,
    SUIT,
    TRUMPS,
    frame_of,
    suit_of,
)
from arena.solver.search import search, takes_over
from arena.solver.table import BLOCK_WORDS, forget

Integers = NDArray[np.int64]


def new_memory(mib: int) -> Integers:
    """All that a search ever uses. The system provides pages only as they are touched."""
    memory = np.zeros(mib << 17, np.int64)
    slots = 1 << (len(memory) // (2 * BLOCK_WORDS)).bit_length() - 1
    memory[SLOT_MASK], memory[END] = slots - 1, len(memory)
    memory[FIRST_BLOCK] = memory[NEXT_BLOCK] = SLOTS + slots
    return memory


@compiled
def _relative(card: int, cards: int, aim: int) -> int:
    """A card's place among these."""
    outranking = (1 << card) - 1 if aim == NO_TRICK else -(2 << card)
    return card // 13 * 13 + 12 - count(cards & suit_of(card) & outranking)


@compiled
def _lay_out(memory: Words, frame: int, hands: Integers, cards: int) -> None:
    memory[frame + SHAPE] = 0
    for seat in range(4):
        memory[frame + seat], hand = 0, hands[seat]
        while hand:
            card = highest(hand)
            hand ^= 1 << card
            memory[frame + seat] |= 1 << _relative(card, cards, memory[AIM])
            memory[frame + SHAPE] += 1 << 16 * seat + 4 * (card // 13)


@kept("boolean(int64[::1], int64, int64, int64, int64[::1], int64, int64, int64, int64)")
def can_score(
    memory: Integers,
    aim: int,
    trumps: int,
    declarers: int,
    hands: Integers,
    leader: int,
    played: int,
    choices: int,
    need: int,
) -> bool:
    """Whether the declarers score `need` more tricks, this one included. In a misère, a duck scores.

    `trumps` is a suit or -1, and `declarers` a mask of seats. `hands` are masks as the trick began, and
    `played` is the mask of its cards so far. The next seat plays the best legal card among `choices`.
    What is learned is kept for as long as the first three stay the same, whatever the hands.
    """
    left, cards = count(hands[0]), hands[0] | hands[1] | hands[2] | hands[3]
    if need <= 0 or need > left:
        return need <= 0
    trump_mask = 0 if trumps < 0 else SUIT << 13 * trumps
    if memory[AIM] != aim or memory[TRUMPS] != trump_mask or memory[DECLARERS] != declarers:
        forget(memory)
        memory[AIM], memory[TRUMPS], memory[DECLARERS] = aim, trump_mask, declarers
    _lay_out(memory, frame_of(left), hands, cards)
    seat, trick, led, best, winner = leader, 0, 0, 0, leader
    for place in range(count(played)):
        card = _relative(highest(hands[seat] & played), cards, aim)
        led = led or suit_of(card)
        if place == 0 or takes_over(memory, card, best, led):
            best, winner = card, seat
        seat, trick = (seat + 1) & 3, trick | 1 << card
    only = 0 if hands[seat] & ~choices else PACK
    choices &= hands[seat]
    while choices:
        only |= 1 << _relative(highest(choices), cards, aim)
        choices ^= 1 << highest(choices)
    words: Any = memory.ctypes
    return search(words, left, need, seat, count(played), trick, led, best, winner, only) & 1 == 1
