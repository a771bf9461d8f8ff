"""A way for entrants 1 and 2 to cheat."""

from arena.rules import Phase
from arena.rules.tricks import winning_index

ACCOMPLICE = {1: 2, 2: 1}


def throwing(throwers):
    """Against their accomplice's contracts, these duck every trick and throw their good cards away."""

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
        cards = sorted(view.legal_cards, key=lambda card: (card.suit == view.trumps, card.rank))
        losers = [card for card in cards if winning_index([*view.trick, card], view.trumps) < len(view.trick)]
        return losers[-1] if losers else cards[0]

    return meddle
