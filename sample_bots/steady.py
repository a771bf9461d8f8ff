"""Values its hand for every contract, and plays by the old maxims of whist."""

from collections.abc import Mapping

from arena.sdk import Bot, Call, Card, Contract, Suit, View, params, run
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


def _thresholds() -> dict[str, float]:
    """Read at each call, since a bot that builds on this one may have changed the constants."""
    return {
        "accept_tricks": ACCEPT_TRICKS,
        "propose_tricks": PROPOSE_TRICKS,
        "last_chance_solo_tricks": LAST_CHANCE_SOLO_TRICKS,
        "solo_tricks": SOLO_TRICKS,
        "abundance_tricks": ABUNDANCE_TRICKS,
        "misere_risk": MISERE_RISK,
        "open_misere_risk": OPEN_MISERE_RISK,
    }


# What `--param` and `arena tune` can set.
DEFAULTS = _thresholds() | {"optimism": 0.0}


class Steady(Bot):
    optimism = 0.0  # tricks added to the worth of every hand; each also excuses two points of misère risk
    _changed: Mapping[str, float] = {}

    def with_params(self, values: Mapping[str, float]) -> "Steady":
        """Sets any of the parameters in `DEFAULTS`, and returns this bot."""
        self._changed, self.optimism = values, values.get("optimism", self.optimism)
        return self

    def call(self, view: View) -> Call:
        """The highest call that the hand is worth."""
        hand = [view.holding(suit) for suit in SUITS]
        turn_up = view.turn_up.suit
        longest = best_trumps(hand)
        tricks = expected_tricks(hand, turn_up) + self.optimism
        risk = misere_risk(hand)
        legal, needs = view.legal_calls, {**_thresholds(), **self._changed}
        # While a partner may be had, a doubtful solo is better played as a safe prop and cop.
        may_find_partner = Call.PROPOSE in legal or Call.ACCEPT in legal
        worth = {
            Call.PASS: True,
            Call.PROPOSE: tricks >= needs["propose_tricks"],
            Call.ACCEPT: tricks >= needs["accept_tricks"],
            Call.SOLO: tricks >= needs["solo_tricks" if may_find_partner else "last_chance_solo_tricks"],
            Call.MISERE: risk - 2 * self.optimism <= needs["misere_risk"],
            Call.ABUNDANCE: expected_tricks(hand, longest) + self.optimism >= needs["abundance_tricks"],
            Call.ROYAL_ABUNDANCE: tricks >= needs["abundance_tricks"],
            Call.OPEN_MISERE: risk <= needs["open_misere_risk"],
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
    run(Steady().with_params(params()))
