"""What a view shows of the other hands, and worlds that fit it."""

from random import Random

import numpy as np

from arena.rules.calls import TERMS, Trumps
from arena.sdk import Phase, View
from sample_bots.champion.auction import STATES, TURN
from sample_bots.champion.dealing import begin_chains
from sample_bots.champion.history import CARD, History
from sample_bots.champion.likelihood import CALLS_MADE, CARDS_PLAYED, NAMED, POSSIBLE, SURE, empty_slots
from sample_bots.champion.network import Weights
from sample_bots.champion.players import STYLE, WORLD_SIZE
from sample_bots.champion.sampling import walk_chains
from sample_bots.champion.styles import IS_STRANGER
from sample_bots.champion.table import NO_TRUMPS, PACK, SUIT, Integers, Table

_TURN, _VOIDS = Table._fields.index("turn"), Table._fields.index("voids")

_CHAINS = 4
# A new chain takes so many steps at each heat, so that it forgets where it began.
_SETTLING = ((2.0, 130), (1.4, 130), (1.0, 130))
# Few hands fit a simple bot's moves, so among such bots a chain needs more steps to reach a fresh world.
_STEPS_AMONG_SIMPLE_BOTS, _STEPS_AMONG_STRANGERS = 26, 11


def sure_cards(view: View) -> list[int]:
    """Those that North, East, South and West are known to have been dealt."""
    sure = list(view.shown_masks)
    sure[view.seat] = view.hand_mask
    sure[view.dealer] |= 1 << view.turn_up
    for seat, card in view.plays:
        sure[seat] |= 1 << card
    return sure


class Evidence:
    """Its seats are counted from eldest hand. It draws the same worlds whenever it has the same view."""

    def __init__(self, view: View, history: History, weights: Weights) -> None:
        self._history, self._weights = history, weights
        self._rng = Random(view.seed << 8 | view.move_number)
        self._facts = np.zeros((4, 5), np.int64)
        self._facts[:, SURE] = history.in_order(sure_cards(view))
        self._facts[:, POSSIBLE] = PACK
        self._facts[:, NAMED] = NO_TRUMPS
        self._calls = np.zeros((4, len(history.calls), 2), np.int64)
        self._plays = np.zeros((4 * 13, CARD + 1), np.int64)
        self._note_calls()
        if view.phase is Phase.PLAY:
            self._note_trumps(view)
            self._note_plays()
        self._slots = empty_slots()
        self._chains = np.empty((_CHAINS, WORLD_SIZE), np.int64)
        begin_chains(self._facts, history.seat, self._rng.getrandbits(32), self._chains)
        for heat, steps in _SETTLING:
            self._walk(_CHAINS, steps, heat)
        strangers = IS_STRANGER[np.delete(self._chains[:, STYLE:], history.seat, axis=1)].mean()
        self._steps = round(np.interp(strangers, (0, 1), (_STEPS_AMONG_SIMPLE_BOTS, _STEPS_AMONG_STRANGERS)))

    def draw(self, number: int) -> Integers:
        """So many more worlds."""
        return self._walk(number, self._steps, 1.0)

    def _walk(self, number: int, steps: int, heat: float) -> Integers:
        worlds = np.empty((number, WORLD_SIZE), np.int64)
        seen = *self._history.setting, self._facts, self._calls, self._plays
        seat, seed = self._history.seat, self._rng.getrandbits(32)
        walk_chains(self._weights, *seen, *self._slots, seat, seed, steps, heat, self._chains, worlds)
        return worlds

    def _note_calls(self) -> None:
        for state, call in self._history.calls:
            seat = STATES[state, TURN]
            if seat != self._history.seat:
                self._calls[seat, self._facts[seat, CALLS_MADE]] = state, call
                self._facts[seat, CALLS_MADE] += 1

    def _note_trumps(self, view: View) -> None:
        assert view.contract is not None
        if view.trumps is not None and TERMS[view.contract].trumps is Trumps.NAMED:
            self._facts[self._history.from_eldest(view.declarers[0]), NAMED] = view.trumps

    def _note_plays(self) -> None:
        plays = self._history.plays()
        past, voids = plays[:-1], int(plays[-1, _VOIDS])
        for seat in range(4):
            if seat != self._history.seat:
                own = past[past[:, _TURN] == seat]
                self._plays[13 * seat : 13 * seat + len(own)] = own
                self._facts[seat, CARDS_PLAYED] = len(own)
            for suit in range(4):
                if voids >> 4 * suit + seat & 1:
                    self._facts[seat, POSSIBLE] &= ~(SUIT << 13 * suit)
