"""What a player who counts the cards knows when it is his turn to play one."""

from bisect import bisect_left
from collections.abc import Iterable

from arena.sdk import Card, Seat, Suit, View

SEATS = tuple(Seat)


class Position:
    """A view, read once. Every list of one suit's cards runs from low to high."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.legal = view.legal_cards
        self.trick = view.trick
        self.held = _by_suit(view.hand)
        self.outstanding = _by_suit(view.outstanding)
        self.yet_to_play = [SEATS[(view.seat + step) % 4] for step in range(1, 4 - len(self.trick))]

    def may_hold(self, seat: Seat, suit: Suit) -> bool:
        """Whether another seat can still have a card of this suit."""
        return bool(self.outstanding[suit]) and not self.view.is_void(seat, suit)

    def is_master(self, card: Card) -> bool:
        """Whether no other hand has a higher card of its suit."""
        others = self.outstanding[card.suit]
        return not others or card > others[-1]

    def count_above(self, card: Card) -> int:
        """How many higher cards of its suit the others hold."""
        return len(self.outstanding[card.suit]) - self.count_below(card)

    def count_below(self, card: Card) -> int:
        """How many lower cards of its suit the others hold."""
        return bisect_left(self.outstanding[card.suit], card)


def _by_suit(cards: Iterable[Card]) -> list[list[Card]]:
    suits: list[list[Card]] = [[], [], [], []]
    for card in cards:
        suits[card.suit].append(card)
    return suits
