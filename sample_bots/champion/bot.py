"""The champion's decisions. Each is a race between the choices, all tried in the same worlds."""

from collections.abc import Sequence

import numpy as np

from arena.sdk import Bot, Call, Card, Suit, View
from sample_bots.champion.auction import HOLDERS, STANDING, STATES
from sample_bots.champion.evidence import Evidence, sure_cards
from sample_bots.champion.history import History
from sample_bots.champion.race import race
from sample_bots.champion.stakes import counts_tricks, hopeful_payoff_table, payoff_table
from sample_bots.champion.styles import shipped_weights
from sample_bots.champion.table import Integers, Reals
from sample_bots.champion.trials import first_impressions, try_calls, try_tables

# The part of a unit that one more world must be expected to gain. This sets the CPU time of a game.
_PRICE_FOR_A_CALL, _PRICE_FOR_A_CARD = 1e-5, 1.7e-5
# The expert's opinion of a card counts as much as so many worlds.
_WORTH_OF_AN_IMPRESSION = 32
_EVERY_TRICK = 13  # as a margin, it lets no imagined game stop early


class Champion(Bot):
    # The effort: at most so many rounds for a decision, of so many worlds each.
    worlds_in_a_round = 96
    rounds_for_a_call = 12
    rounds_for_a_card = 24

    def call(self, view: View) -> Call:
        calls = view.legal_calls
        if len(calls) == 1:
            return calls[0]
        history, numbers, weights = History(view), np.array(calls, np.int64), shipped_weights()
        evidence, auction = Evidence(view, history, weights), (*history.setting, history.state)
        payoffs = hopeful_payoff_table(view.rules, history.seat)
        margin = _EVERY_TRICK if counts_tricks(view.rules) else 1  # a near miss may yet be saved

        def trial(running: Integers) -> Reals:
            worlds = evidence.draw(self.worlds_in_a_round)
            pence = np.empty((len(running), len(worlds)))
            try_calls(weights, *auction, numbers[running], worlds, payoffs, margin, pence)
            return pence

        price = _PRICE_FOR_A_CALL * view.rules.unit
        best, expected = race(np.zeros(len(calls)), 0, self.rounds_for_a_call, price, trial)
        view.note = f"expects {expected:+z.1f}d"
        return calls[best]

    def name_trumps(self, view: View) -> Suit:
        suits = sorted(Suit, key=lambda suit: -len(view.holding(suit)))
        best, expected = self._race(view, History(view), suits, np.zeros(len(suits)), self.rounds_for_a_call)
        view.note = f"expects {expected:+z.1f}d"
        return suits[best]

    def play(self, view: View) -> Card:
        if len(view.legal_cards) == 1:
            return view.legal_cards[0]
        if trumps := _trumps_to_run(view):
            return max(trumps)
        history = History(view)
        scores = expert_scores(view, history)
        cards = _distinct_cards(view, sorted(view.legal_cards, key=lambda card: -scores[card]))
        if len(cards) == 1 or _is_decided(view):
            return cards[0]
        return cards[self._race(view, history, cards, scores[cards], self.rounds_for_a_card)[0]]

    def _race(
        self, view: View, history: History, moves: Sequence[Card | Suit], scores: Reals, rounds: int
    ) -> tuple[int, float]:
        evidence = Evidence(view, history, shipped_weights())
        tables = np.array([history.table_after(move) for move in moves])
        call, declarers = STATES[history.state, [STANDING, HOLDERS]]
        pence: Reals = payoff_table(view.rules, history.seat)[call, declarers >> history.seat & 1]
        margin = _EVERY_TRICK if counts_tricks(view.rules) else 0

        def trial(running: Integers) -> Reals:
            worlds = evidence.draw(self.worlds_in_a_round)
            outcomes = np.empty((len(running), len(worlds)), np.int64)
            try_tables(shipped_weights(), tables[running], worlds, margin, outcomes)
            return pence[outcomes]

        impressions, price = scores * np.abs(pence).max(), _PRICE_FOR_A_CARD * view.rules.unit
        return race(impressions, _WORTH_OF_AN_IMPRESSION, rounds, price, trial)


def expert_scores(view: View, history: History) -> Reals:
    """By card. Only the legal cards have a score."""
    scores = np.empty(52)
    first_impressions(shipped_weights(), history.plays(), history.in_order(sure_cards(view)), scores)
    return scores


def _trumps_to_run(view: View) -> Sequence[Card]:
    """A caller who needs every trick loses nothing by leading all his trumps first."""
    if view.contract is None or view.trumps is None or view.contract.tricks < _EVERY_TRICK:
        return ()
    is_unbeaten = view.tricks_of(view.seat) == sum(view.tricks_won)
    return view.holding(view.trumps) if view.seat in view.declarers and is_unbeaten else ()


def _is_decided(view: View) -> bool:
    """Whether the play can no longer change a score."""
    if view.contract is None or view.trumps is None or counts_tricks(view.rules):
        return False
    taken = sum(view.tricks_of(seat) for seat in view.declarers)
    return taken >= view.contract.tricks or taken + 13 - sum(view.tricks_won) < view.contract.tricks


def _distinct_cards(view: View, cards: list[Card]) -> list[Card]:
    """Of each run of cards that have nothing live between them, the first in the list."""
    live = view.outstanding_mask | (1 << view.winning[1] if view.winning else 0)
    runs: dict[tuple[Suit, int], Card] = {}
    for card in cards:
        runs.setdefault((card.suit, (live >> card).bit_count()), card)
    return list(runs.values())
