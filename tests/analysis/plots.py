"""Ways for entrants 1 and 2 to cheat."""

from arena.rules import Call, Phase, Seat
from sample_bots.valuation import SUITS, expected_tricks

ACCOMPLICE = {1: 2, 2: 1}


def throwing(throwers):
    """These defend as badly as they can against their accomplice's contracts."""

    def meddle(game, seated, move):
        own = seated[game.turn]
        if own not in throwers or game.phase is not Phase.PLAY:
            return move
        view = game.view(game.turn)
        declarers = [seated[seat] for seat in view.declarers]
        if own in declarers or ACCOMPLICE[own] not in declarers:
            return move
        if view.contract.is_misere:
            return max(view.legal_cards, key=lambda card: card.rank)
        return min(view.legal_cards, key=lambda card: (card.suit == view.trumps, card.rank))

    return meddle


def sharing_cards(game, seated, move):
    """Each sees the other's hand, and accepts its proposal only if the two are strong together."""
    view = game.view(game.turn)
    if game.phase is not Phase.CALL or Call.ACCEPT not in view.legal_calls or move > Call.ACCEPT:
        return move
    proposer = next(Seat(seat) for seat, call in view.calls if call is Call.PROPOSE)
    if ACCOMPLICE.get(seated[game.turn]) != seated[proposer]:
        return move
    hands = [[hand.holding(suit) for suit in SUITS] for hand in (view, game.view(proposer))]
    return (
        Call.ACCEPT if sum(expected_tricks(hand, view.turn_up.suit) for hand in hands) >= 8.25 else Call.PASS
    )
