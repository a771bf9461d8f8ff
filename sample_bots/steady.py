"""Values its hand for every contract, and plays by the old maxims of whist."""

from arena.sdk import Bot, Call, Card, Contract, Suit, View, run
from sample_bots import general_misere_play, misere_play, whist_play
from sample_bots.position import Position
from sample_bots.valuation import SUITS, best_trumps, expected_tricks, misere_risk, takes_every_trick

# The expected tricks that each call needs. They fall short of the undertaking, because the count is
# cautious and a seat that passes usually pays someone else.
ACCEPT_TRICKS = 3.0
PROPOSE_TRICKS = 3.5
LAST_CHANCE_SOLO_TRICKS = 4.5
SOLO_TRICKS = 4.75
ABUNDANCE_TRICKS = 8.75

# The most risk that each misère can bear.
MISERE_RISK = 4.0
OPEN_MISERE_RISK = 0.0


class Steady(Bot):
    optimism = 0.0  # tricks added to the worth of every hand; each also excuses two points of misère risk

    def call(self, view: View) -> Call:
        """The highest call that the hand is worth."""
        hand = [view.holding(suit) for suit in SUITS]
        turn_up = view.turn_up.suit
        longest = best_trumps(hand)
        tricks = expected_tricks(hand, turn_up) + self.optimism
        risk = misere_risk(hand)
        legal = view.legal_calls
        # While a partner may be had, a doubtful solo is better played as a safe prop and cop.
        may_find_partner = Call.PROPOSE in legal or Call.ACCEPT in legal
        worth = {
            Call.PASS: True,
            Call.PROPOSE: tricks >= PROPOSE_TRICKS,
            Call.ACCEPT: tricks >= ACCEPT_TRICKS,
            Call.SOLO: tricks >= (SOLO_TRICKS if may_find_partner else LAST_CHANCE_SOLO_TRICKS),
            Call.MISERE: risk - 2 * self.optimism <= MISERE_RISK,
            Call.ABUNDANCE: expected_tricks(hand, longest) + self.optimism >= ABUNDANCE_TRICKS,
            Call.ROYAL_ABUNDANCE: tricks >= ABUNDANCE_TRICKS,
            Call.OPEN_MISERE: risk <= OPEN_MISERE_RISK,
            Call.DECLARED_ABUNDANCE: takes_every_trick(hand, longest),
            Call.ROYAL_DECLARED_ABUNDANCE: takes_every_trick(hand, turn_up),
        }
        return max(call for call in legal if worth[call])

    def name_trumps(self, view: View) -> Suit:
        return best_trumps([view.holding(suit) for suit in SUITS])

    def play(self, view: View) -> Card:
        legal = view.legal_cards
        if len(legal) == 1:
            return legal[0]
        position = Position(view)
        if view.trumps is not None:
            return whist_play.choose(position, view.trumps)
        if view.contract is Contract.GENERAL_MISERE:
            return general_misere_play.choose(position)
        return misere_play.choose(position)


if __name__ == "__main__":
    run(Steady())
