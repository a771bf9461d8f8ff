"""A view, read into the arrays that the compiled code takes."""

import numpy as np

from arena.rules.calls import TERMS, Trumps
from arena.sdk import Phase, View
from sample_bots.champion.calling import LEGAL, NEXT, auction_states
from sample_bots.champion.sampling import draw_worlds
from sample_bots.champion.stakes import terms_table, winning_call
from sample_bots.champion.table import NO_TRUMPS, PACK, Integers, Table
from sample_bots.champion.trials import AIM, retrace

_TURN, _VOIDS = Table._fields.index("turn"), Table._fields.index("voids")


class Evidence:
    def __init__(self, view: View) -> None:
        self._view = view
        self.turned = int(view.turn_up.suit)
        self.terms = terms_table(view.rules.all_pass, self.turned)
        self.states = auction_states(int(view.dealer))
        self.state = 0
        calls: list[list[tuple[int, int]]] = [[], [], [], []]
        for seat, call in view.calls:
            calls[seat].append((self.states[self.state, LEGAL], call))
            self.state = self.states[self.state, NEXT + call]
        self.plays = self._retrace()
        self.sure = self._sure_cards()
        past = self.plays[:-1]
        plays = [past[past[:, _TURN] == seat] for seat in range(4)]
        facts, calls_before, plays_before = [], 0, 0
        for other in range(4):
            rows = (
                calls_before,
                calls_before + len(calls[other]),
                plays_before,
                plays_before + len(plays[other]),
            )
            facts.append((self.sure[other], self._possible_cards(other), self._named_suit(other), *rows))
            _, calls_before, _, plays_before = rows
        self._facts = np.array(facts, np.int64)
        self._calls_by_seat = np.array([row for rows in calls for row in rows], np.int64).reshape(-1, 2)
        self._plays_by_seat = np.concatenate(plays)

    def draw(self, number: int, seed: int) -> Integers:
        """Worlds that fit: rows of the four hands as dealt, and the four habits."""
        worlds = np.empty((number, 8), np.int64)
        seat = int(self._view.seat)
        draw_worlds(self._facts, self._calls_by_seat, self._plays_by_seat, self.turned, seat, seed, worlds)
        return worlds

    def _retrace(self) -> Integers:
        """A row for each card played, and a last for the table as it stands."""
        view = self._view
        plays = np.zeros((len(view.play_log) + 1, len(Table._fields) + 1), np.int64)
        if view.phase is Phase.PLAY and view.contract is not None:
            plays[:-1, -1] = [card for _, card in view.plays]
            aim = self.terms[winning_call(view.contract), AIM]
            trumps = NO_TRUMPS if view.trumps is None else int(view.trumps)
            retrace(aim, trumps, sum(1 << seat for seat in view.declarers), int(view.dealer), plays)
        return plays

    def _sure_cards(self) -> Integers:
        view = self._view
        sure = list(view.shown_masks)
        sure[view.seat] = view.hand_mask
        sure[view.dealer] |= 1 << view.turn_up
        for seat, card in view.plays:
            sure[seat] |= 1 << card
        return np.array(sure, np.int64)

    def _possible_cards(self, seat: int) -> int:
        if int(self.sure[seat]).bit_count() == 13:
            return 0
        voids = int(self.plays[-1, _VOIDS])
        return PACK - sum(0x1FFF << 13 * suit for suit in range(4) if voids >> 4 * suit + seat & 1)

    def _named_suit(self, seat: int) -> int:
        view = self._view
        if view.trumps is None or view.contract is None or seat not in view.declarers:
            return NO_TRUMPS
        return int(view.trumps) if TERMS[view.contract].trumps is Trumps.NAMED else NO_TRUMPS
