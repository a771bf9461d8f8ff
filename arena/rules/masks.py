"""Sets of cards or seats as bit masks, in which bit n stands for the one numbered n."""

from collections.abc import Iterable
from typing import Final

from mypy_extensions import i64

from arena.rules.cards import Card, Seat
from arena.rules.members import CARDS, SEATS

PACK: Final = (1 << 52) - 1
SUIT_MASKS: Final = tuple([0x1FFF << 13 * suit for suit in range(4)])

_SEATS: Final = [tuple([seat for seat in SEATS if mask >> seat & 1]) for mask in range(16)]
# The powers of two all leave different remainders by this prime, so a remainder says which bit is set.
_MODULUS: Final = 67
_BITS: Final = bytes(
    [{pow(2, bit, _MODULUS): bit for bit in range(64)}.get(left, 0) for left in range(_MODULUS)]
)


def mask_of(cards: Iterable[int]) -> int:
    mask = 0
    for card in cards:
        mask |= 1 << card
    return mask


def lowest(mask: i64) -> i64:
    """The number of the lowest bit that is set."""
    return _BITS[(mask & -mask) % _MODULUS]


def cards_in(mask: int) -> list[Card]:
    """The cards of a mask: spades, hearts, diamonds, clubs, each from low to high."""
    cards = []
    while mask:
        cards.append(CARDS[(mask & -mask).bit_length() - 1])
        mask &= mask - 1
    return cards


def seats_in(mask: int) -> tuple[Seat, ...]:
    return _SEATS[mask]
