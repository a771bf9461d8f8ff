"""The player who finishes a game for a seat that has faulted. It sees only that seat's view."""

from arena.rules.calls import Call, Contract, Move, Phase
from arena.rules.cards import Card
from arena.rules.tricks import NO_TRUMPS, beats
from arena.rules.view import View


def stand_in_move(view: View) -> Move:
    if view.phase is Phase.CALL:
        return Call.PASS
    if view.phase is Phase.TRUMPS:
        return view.longest_suit
    assert view.contract is not None
    # Plain suits before trumps, and low before high.
    cards = sorted(view.legal_cards, key=lambda card: (card.suit is view.trumps, card.rank))
    if view.contract.is_misere or view.contract is Contract.GENERAL_MISERE:
        return _lose_tricks(view, cards)
    return _win_tricks(view, cards)


def _win_tricks(view: View, cards: list[Card]) -> Card:
    winning = view.winning
    if winning is None:
        highest_out = {card.suit: card for card in view.outstanding}
        masters = [card for card in cards if card >= highest_out.get(card.suit, card)]
        return masters[0] if masters else cards[0]
    seat, best = winning
    trumps = NO_TRUMPS if view.trumps is None else view.trumps
    winners = [card for card in cards if beats(card, best, trumps)]
    return winners[0] if winners and seat not in view.allies else cards[0]


def _lose_tricks(view: View, cards: list[Card]) -> Card:
    """Ducking serves a misère's caller, who must lose the trick, and defenders, who want him to win it."""
    winning = view.winning
    if winning is None:
        return cards[0]
    losers = [card for card in cards if not beats(card, winning[1], NO_TRUMPS)]
    if losers:
        return losers[-1]
    return cards[-1] if len(view.trick) == 3 else cards[0]
