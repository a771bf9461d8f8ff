"""The champion's decisions. Each is a race between the choices, all tried in the same worlds."""

from random import Random

import numpy as np

from arena.rules.cards import CARDS
from arena.sdk import Bot, Call, Card, Suit, View
from sample_bots.champion.evidence import Evidence
from sample_bots.champion.race import race
from sample_bots.champion.stakes import hopeful_payoff_table, payoff_table, winning_call
from sample_bots.champion.table import Integers, Reals
from sample_bots.champion.trials import try_cards, try_plans, usual_card
from sample_bots.valuation import SUITS, best_trumps

# What is worth calling at a later turn, after each call that may be followed by one.
_LATER_CALLS = {
    Call.PASS: (Call.ACCEPT,),
    Call.PROPOSE: (Call.SOLO, Call.MISERE, Call.ABUNDANCE),
    Call.ACCEPT: (Call.MISERE, Call.ABUNDANCE),
    Call.SOLO: (Call.MISERE, Call.ABUNDANCE),
}
# The part of a unit that a trick is worth for its own sake: a margin is a guard against the worlds not drawn.
_SPARE_TRICK = 0.05


class Champion(Bot):
    # The effort: at most so many rounds for a decision, of so many worlds each.
    worlds_in_a_round = 96
    rounds_for_a_call = 20
    rounds_for_a_card = 8

    def call(self, view: View) -> Call:
        if len(view.legal_calls) == 1:
            return view.legal_calls[0]
        suit = best_trumps([view.holding(suit) for suit in SUITS])
        plans = [
            (now, later, suit)
            for now in view.legal_calls
            for later in (Call.PASS, *_LATER_CALLS.get(now, ()))
        ]
        return self._best_plan(view, plans)[0]

    def name_trumps(self, view: View) -> Suit:
        return self._best_plan(view, [(Call.PASS, Call.PASS, suit) for suit in SUITS])[2]

    def play(self, view: View) -> Card:
        if len(view.legal_cards) == 1:
            return view.legal_cards[0]
        evidence = Evidence(view)
        cards = _distinct_cards(view, CARDS[usual_card(evidence.plays, evidence.sure)])
        if len(cards) == 1:
            return cards[0]
        numbers, values, rng = np.array(cards, np.int64), _outcome_values(view), _generator(view)

        def trial(running: Integers) -> Reals:
            worlds = evidence.draw(self.worlds_in_a_round, rng.getrandbits(32))
            outcomes = np.empty((len(running), len(worlds)), np.int64)
            try_cards(evidence.plays, worlds, numbers[running], outcomes)
            return values[outcomes]

        return cards[race(len(cards), self.rounds_for_a_card, trial)[0]]

    def _best_plan(self, view: View, plans: list[tuple[Call, Call, Suit]]) -> tuple[Call, Call, Suit]:
        evidence, rows, rng = Evidence(view), np.array(plans, np.int64), _generator(view)
        seat, dealer = int(view.seat), int(view.dealer)
        payoffs = hopeful_payoff_table(view.rules, seat)
        auction = evidence.states, evidence.state, seat, dealer, evidence.turned

        def trial(running: Integers) -> Reals:
            worlds = evidence.draw(self.worlds_in_a_round, rng.getrandbits(32))
            pence = np.empty((len(running), len(worlds)))
            try_plans(*auction, evidence.terms, payoffs, worlds, rows[running], pence)
            return pence

        best, expected = race(len(plans), self.rounds_for_a_call, trial)
        view.note = f"expects {expected:+z.1f}d"
        return plans[best]


def _generator(view: View) -> Random:
    """Unlike `view.rng`, it starts afresh if the same view is asked twice."""
    return Random(view.seed << 8 | view.move_number)


def _distinct_cards(view: View, usual: Card) -> list[Card]:
    """The usual card, and the lowest of each other run of legal cards that have nothing live between them."""
    live = view.outstanding_mask | (1 << view.winning[1] if view.winning else 0)
    runs: dict[tuple[Suit, int], Card] = {}
    for card in (usual, *view.legal_cards):
        runs.setdefault((card.suit, (live >> card).bit_count()), card)
    return list(runs.values())


def _outcome_values(view: View) -> Reals:
    assert view.contract is not None
    declares = view.seat in view.declarers
    values: Reals = payoff_table(view.rules, int(view.seat))[winning_call(view.contract), int(declares)]
    if view.trumps is None:
        return values
    return values + np.arange(len(values)) * view.rules.unit * (_SPARE_TRICK if declares else -_SPARE_TRICK)
