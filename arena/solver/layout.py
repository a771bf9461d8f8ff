"""The search's one block of memory, and its way of writing cards.

A set of cards is a mask with 13 bits for each suit, as in `arena.rules`. But ranks are relative: after each
trick the cards close up towards the ace, so a suit's top bit is always its master card. In a misère the ranks
are upside down, since there it is the low cards that matter.
"""

from arena.solver.compiling import Words, compiled, count, highest

SUIT = 0x1FFF
TWOS = 1 | 1 << 13 | 1 << 26 | 1 << 39
ACES = TWOS << 12
PACK = (1 << 52) - 1

# What the declarers are playing for. In the last two, the first trick that goes wrong ends the game.
MOST_TRICKS, EVERY_TRICK, NO_TRICK = range(3)

# The first words. TRUMPS is a mask of cards, and DECLARERS a mask of seats.
TRUMPS, DECLARERS, AIM, SLOT_MASK, FIRST_BLOCK, NEXT_BLOCK, END = range(7)
# Then a frame for each number of tricks left: the four hands as that trick begins, and these.
FRAMES = 8
SHAPE, LAST_GOOD_LEAD = 4, 5
# Then room for the moves at each card of each trick, and then the transposition table.
MOVES = FRAMES + 14 * 8
SLOTS = MOVES + 14 * 4 * 16


@compiled
def frame_of(left: int) -> int:
    return FRAMES + 8 * left


@compiled
def suit_of(card: int) -> int:
    """The mask of a card's whole suit."""
    return SUIT << card // 13 * 13


@compiled
def all_cards(memory: Words, frame: int) -> int:
    return memory[frame] | memory[frame + 1] | memory[frame + 2] | memory[frame + 3]


@compiled
def side_of(memory: Words, seat: int) -> int:
    """The mask of a seat and its allies."""
    return memory[DECLARERS] if memory[DECLARERS] >> seat & 1 else memory[DECLARERS] ^ 15


@compiled
def cards_of(memory: Words, frame: int, seats: int) -> int:
    cards = 0
    for seat in range(4):
        cards |= memory[frame + seat] & -(seats >> seat & 1)
    return cards


@compiled
def longest(memory: Words, frame: int, seats: int, suit: int) -> int:
    most = 0
    for seat in range(4):
        most = max(most, count(memory[frame + seat] & suit & -(seats >> seat & 1)))
    return most


@compiled
def top_cards(suit: int, number: int) -> int:
    return suit & ~(suit >> number)


@compiled
def and_above(cards: int) -> int:
    """In each suit, the lowest of these cards and all that are higher."""
    filled = 0
    for shift in (0, 13, 26, 39):
        holding = cards >> shift & SUIT
        filled |= ((holding | -holding) & SUIT) << shift
    return filled


@compiled
def without_gap(cards: int, gone: int) -> int:
    """Closes up after a card that has gone."""
    below = suit_of(gone) & (1 << gone) - 1
    return cards & ~below & ~(1 << gone) | (cards & below) << 1


@compiled
def with_gap(cards: int, gone: int) -> int:
    """Undoes `without_gap`."""
    moved = suit_of(gone) & (2 << gone) - 1
    return cards & ~moved | (cards & moved) >> 1


@compiled
def gather(memory: Words, frame: int, trick: int) -> None:
    """Fills the next frame with the hands that a trick leaves."""
    after, shape = frame - 8, memory[frame + SHAPE]
    for seat in range(4):
        memory[after + seat] = memory[frame + seat]
        shape -= 1 << 16 * seat + 4 * (highest(trick & memory[frame + seat]) // 13)
    memory[after + SHAPE] = shape
    while trick:  # from the lowest up, so that closing one gap does not move the next
        gone = highest(trick & -trick)
        trick &= trick - 1
        for seat in range(4):
            memory[after + seat] = without_gap(memory[after + seat], gone)
