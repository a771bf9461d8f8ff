"""Draws deals that fit what one seat knows, each as likely as any other.

The ways to share out each suit are counted exactly, so no draw is thrown away however many voids are known.
"""

from bisect import bisect_right
from math import comb
from random import Random

from arena.rules import SEATS, SUITS, Deal, View
from arena.rules.masks import SUIT_MASKS, cards_in

_Shares = tuple[int, int, int]  # a number of cards for each of the other three seats


class HiddenHands:
    def __init__(self, view: View) -> None:
        self._view = view
        self._others = [seat for seat in SEATS if seat is not view.seat]
        self._known = list(view.shown_masks)
        self._known[view.seat] = view.hand_mask
        self._known[view.dealer] |= 1 << view.turn_up
        for seat, card in view.plays:
            self._known[seat] |= 1 << card
        unplaced = ~(self._known[0] | self._known[1] | self._known[2] | self._known[3])
        self._suits = [[1 << card for card in cards_in(unplaced & SUIT_MASKS[suit])] for suit in SUITS]
        self._may_hold = [[not view.is_void(seat, suit) for seat in self._others] for suit in SUITS]
        first, second, third = (13 - self._known[seat].bit_count() for seat in self._others)
        self._room = first, second, third
        self._counted: dict[tuple[int, _Shares], tuple[list[_Shares], list[int]]] = {}
        if not self._ways(0, self._room):
            raise ValueError(f"no deal fits {view!r}. Give a view that came from a game")

    def draw(self, rng: Random) -> Deal:
        masks, room = list(self._known), self._room
        for suit, cards in enumerate(self._suits):
            splits, totals = self._splits(suit, room)
            split = splits[bisect_right(totals, rng.randrange(totals[-1]))]
            shuffled, start = sorted(cards, key=lambda _: rng.random()), 0
            for seat, count in zip(self._others, split, strict=True):
                masks[seat] |= sum(shuffled[start : start + count])
                start += count
            room = room[0] - split[0], room[1] - split[1], room[2] - split[2]
        return Deal(self._view.dealer, self._view.turn_up, tuple(masks))

    def _ways(self, suit: int, room: _Shares) -> int:
        """How many ways there are to deal this suit and the later ones into so much room."""
        if suit == len(SUITS):
            return int(room == (0, 0, 0))
        return (self._splits(suit, room)[1] or [0])[-1]

    def _splits(self, suit: int, room: _Shares) -> tuple[list[_Shares], list[int]]:
        """The possible splits of a suit, and the running total of the deals that they lead to."""
        if (suit, room) not in self._counted:
            size, splits, totals, total = len(self._suits[suit]), [], [], 0
            most = [space * may for space, may in zip(room, self._may_hold[suit], strict=True)]
            for first in range(max(0, size - most[1] - most[2]), min(most[0], size) + 1):
                for second in range(max(0, size - first - most[2]), min(most[1], size - first) + 1):
                    third = size - first - second
                    if later := self._ways(suit + 1, (room[0] - first, room[1] - second, room[2] - third)):
                        total += comb(size, first) * comb(size - first, second) * later
                        splits.append((first, second, third))
                        totals.append(total)
            self._counted[suit, room] = splits, totals
        return self._counted[suit, room]
