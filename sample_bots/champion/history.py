"""The calls and cards of a view, as the states and tables that compiled code takes."""

from collections.abc import Sequence

import numpy as np

from arena.sdk import Card, Suit, View
from sample_bots.champion.auction import ALL_PASS_AIMS, NEXT, STATES, Setting
from sample_bots.champion.table import NO_TRUMPS, Integers, Table
from sample_bots.champion.trials import retrace

# A row of plays is a table, and then the card that was played at it.
CARD = len(Table._fields)


class History:
    def __init__(self, view: View) -> None:
        self._view = view
        self.seat = self.from_eldest(view.seat)
        self.setting = Setting(int(view.turn_up), list(ALL_PASS_AIMS).index(view.rules.all_pass))
        self.state = 0
        self.calls: list[tuple[int, int]] = []  # each with the state in which it was made
        for _, call in view.calls:
            self.calls.append((self.state, int(call)))
            self.state = int(STATES[self.state, NEXT + call])
        self._cards = [card for _, card in view.plays]

    def from_eldest(self, seat: int) -> int:
        return (seat - self._view.dealer - 1) % 4

    def in_order(self, masks: Sequence[int]) -> Integers:
        """Those of North, East, South and West, beginning with eldest's."""
        return np.array([masks[(self._view.dealer + 1 + seat) % 4] for seat in range(4)], np.int64)

    def plays(self) -> Integers:
        """A row for each card played, and a last for the table as it stands."""
        return self._retraced(self._view.trumps, self._cards)

    def table_after(self, move: Card | Suit) -> Integers:
        if isinstance(move, Suit):
            return np.asarray(self._retraced(move, [])[-1])
        return np.asarray(self._retraced(self._view.trumps, [*self._cards, move])[-1])

    def _retraced(self, trumps: Suit | None, cards: Sequence[Card]) -> Integers:
        plays = np.zeros((len(cards) + 1, CARD + 1), np.int64)
        plays[:-1, CARD] = cards
        retrace(*self.setting, self.state, NO_TRUMPS if trumps is None else int(trumps), plays)
        return plays
