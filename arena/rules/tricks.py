"""Tricks: who wins one, and a game's cards read back as tricks."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from arena.rules.cards import Card, Seat, Suit
from arena.rules.members import CARDS, SEATS

NO_TRUMPS: Final = -1


def beats(card: int, best: int, trumps: int) -> bool:
    """Whether a card takes the trick from the card that is winning it."""
    suit = card // 13
    return card > best if suit == best // 13 else suit == trumps


def winning_index(cards: Sequence[Card], trumps: Suit | None) -> int:
    """Which card is winning a trick, counting from the lead."""
    suit = NO_TRUMPS if trumps is None else trumps
    best = 0
    for index in range(1, len(cards)):
        if beats(cards[index], cards[best], suit):
            best = index
    return best


class Trick(NamedTuple):
    """A complete trick. `cards` are in the order played."""

    leader: Seat
    cards: tuple[Card, ...]
    winner: Seat

    def card_of(self, seat: Seat) -> Card:
        return self.cards[(seat - self.leader) % 4]


def complete_tricks(plays: bytes, trumps: Suit | None) -> list[Trick]:
    """The complete tricks in a play log, in which each byte is `seat << 6 | card`."""
    tricks = []
    for start in range(0, len(plays) - 3, 4):
        leader = plays[start] >> 6
        cards = tuple([CARDS[play & 63] for play in plays[start : start + 4]])
        tricks.append(Trick(SEATS[leader], cards, SEATS[(leader + winning_index(cards, trumps)) % 4]))
    return tricks
