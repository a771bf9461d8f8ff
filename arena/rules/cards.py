"""Seats, suits and cards."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from itertools import permutations
from typing import Final, Self


class Named(IntEnum):
    """A small number that reads as its name."""

    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __bool__(self) -> bool:
        # Otherwise `if view.trumps:` would be false for spades.
        return True

    @classmethod
    def parse(cls, text: object) -> Self:
        """The member that `str` spells this way."""
        if cls not in _SPELLINGS:
            _SPELLINGS[cls] = {str(member): member.value for member in cls}
        if isinstance(text, str) and text in _SPELLINGS[cls]:
            return cls(_SPELLINGS[cls][text])
        raise ValueError(f"{text!r} is not a {cls.__name__.lower()}")


_SPELLINGS: Final[dict[type[Named], dict[str, int]]] = {}


class Seat(Named):
    """The seats, clockwise."""

    NORTH, EAST, SOUTH, WEST = range(4)

    def __str__(self) -> str:
        return self.name[0]

    @property
    def left(self) -> Seat:
        """Who plays after this seat."""
        return SEATS[(self + 1) % 4]


class Suit(Named):
    SPADES, HEARTS, DIAMONDS, CLUBS = range(4)

    def __str__(self) -> str:
        return self.name[0]

    @property
    def sign(self) -> str:
        return "♠♥♦♣"[self]


SEATS: Final = tuple(Seat)
# The six ways for four players to sit round a table.
SEATINGS: Final = tuple((0, *rest) for rest in permutations((1, 2, 3)))
SUITS: Final = tuple(Suit)
TEN: Final = 10
JACK: Final = 11
QUEEN: Final = 12
KING: Final = 13
ACE: Final = 14
_RANK_LETTERS: Final = "  23456789TJQKA"


class Card(Named):
    """A card has a `suit`, and a `rank` from 2 to 14 for the ace. Cards sort by suit, then rank."""

    S2, S3, S4, S5, S6, S7, S8, S9, ST, SJ, SQ, SK, SA = range(13)
    H2, H3, H4, H5, H6, H7, H8, H9, HT, HJ, HQ, HK, HA = range(13, 26)
    D2, D3, D4, D5, D6, D7, D8, D9, DT, DJ, DQ, DK, DA = range(26, 39)
    C2, C3, C4, C5, C6, C7, C8, C9, CT, CJ, CQ, CK, CA = range(39, 52)

    def __init__(self, number: int) -> None:
        self.suit: Suit = SUITS[number // 13]
        self.rank: int = number % 13 + 2

    @classmethod
    def of(cls, suit: Suit, rank: int) -> Card:
        if not 2 <= rank <= ACE:
            raise ValueError(f"{rank} is not a rank")
        return CARDS[suit * 13 + rank - 2]


CARDS: Final = tuple(Card)


def parse_cards(text: str) -> list[Card]:
    """Cards written like `SA HT D2`."""
    return [Card.parse(word) for word in text.split()]


def hand_text(cards: Iterable[Card]) -> str:
    """A hand as in PBN, like `AJ87.6.T7653.K98`: spades, hearts, diamonds, clubs."""
    holdings = ["", "", "", ""]
    for card in sorted(cards, reverse=True):
        holdings[card.suit] += _RANK_LETTERS[card.rank]
    return ".".join(holdings)


def parse_hand(text: str) -> list[Card]:
    """The reverse of `hand_text`."""
    holdings = text.split(".")
    if len(holdings) != 4:
        raise ValueError(f"{text!r} is not a hand: it needs four suits, with dots between them")
    return sorted(
        Card.parse(suit + rank) for suit, ranks in zip("SHDC", holdings, strict=True) for rank in ranks
    )
