"""Card play in misère and open misère, for the caller and against him."""

from arena.sdk import Card, Role, Seat, Suit
from sample_bots.position import Position


def choose(position: Position) -> Card:
    view = position.view
    if view.role is Role.CALLER:
        return avoid_trick(position)
    caller = view.declarers[0]
    winning = view.winning
    if winning is None:
        return _lead_against(position, caller)
    if not position.held[position.trick[0].suit]:
        return _discard_against(position, caller)
    return _follow_against(position, caller, *winning)


def avoid_trick(position: Position) -> Card:
    """The most dangerous card that can be shed without winning, or failing that the best hope."""
    winning = position.view.winning
    holdings = [holding for holding in position.held if holding]
    if winning is None:
        return min(holdings, key=lambda holding: _lead_danger(position, holding))[0]
    if not position.held[position.trick[0].suit]:
        return max(holdings, key=lambda holding: (_danger(position, holding), holding[-1].rank))[-1]
    under = [card for card in position.legal if card < winning[1]]
    if under:
        return under[-1]
    return position.legal[0] if position.yet_to_play else position.legal[-1]


def _danger(position: Position, holding: list[Card]) -> float:
    """How exposed a suit is: each round that it ducks uses up about two of the others' low cards."""
    if not position.outstanding[holding[0].suit]:
        return -1.0  # nobody else can lead it
    excess = max(position.count_below(card) - 2 * rounds for rounds, card in enumerate(holding))
    return excess / len(holding)


def _lead_danger(position: Position, holding: list[Card]) -> tuple[bool, int, int]:
    lowest = holding[0]
    # It takes three lower cards for everyone to duck, so up to two are as good as none.
    return position.is_master(lowest), max(2, position.count_below(lowest)), len(holding)


def _lead_against(position: Position, caller: Seat) -> Card:
    """A low card in a suit that the caller must follow, so that he gets no discard."""
    holdings = [holding for holding in position.held if holding]
    followed = [holding for holding in holdings if _may_follow(position, caller, holding[0].suit)]
    if not followed:
        return min(holdings, key=lambda holding: position.count_below(holding[0]))[0]  # to lose the lead
    if caller not in position.view.shown:
        return min(followed, key=lambda holding: (position.count_below(holding[0]), len(holding)))[0]
    holding = max(followed, key=lambda holding: _weakness(position, caller, holding[0].suit))
    callers_lowest = _exposed(position, caller, holding[0].suit)[0]
    under = [card for card in holding if card < callers_lowest]
    return under[-1] if under else holding[-1]


def _follow_against(position: Position, caller: Seat, winner: Seat, best: Card) -> Card:
    """Stays under the caller while he can be caught, and otherwise gets rid of a high card."""
    legal = position.legal
    under = [card for card in legal if card < best]
    if caller not in position.yet_to_play:
        return under[-1] if under and winner is caller else legal[-1]
    if not _may_follow(position, caller, best.suit):
        return legal[-1]
    if exposed := _exposed(position, caller, best.suit):
        under = [card for card in legal if max(card, best) < exposed[0]]
        return under[-1] if under else legal[-1]
    return under[-1] if under else legal[0]


def _discard_against(position: Position, caller: Seat) -> Card:
    """Throws a card that might have had to win a trick over the caller's."""

    def nuisance(holding: list[Card]) -> tuple[bool, int, float]:
        suit = holding[0].suit
        exposed_weakness = _weakness(position, caller, suit) if _exposed(position, caller, suit) else 0
        return _may_follow(position, caller, suit), exposed_weakness, _danger(position, holding)

    return max((holding for holding in position.held if holding), key=nuisance)[-1]


def _weakness(position: Position, caller: Seat, suit: Suit) -> int:
    """How many low cards the defenders have to spare under the exposed caller, in his worst round."""
    held = position.held[suit]
    return max(
        position.count_below(card) + sum(mine < card for mine in held) - 3 * rounds
        for rounds, card in enumerate(_exposed(position, caller, suit))
    )


def _may_follow(position: Position, caller: Seat, suit: Suit) -> bool:
    if caller in position.view.shown:
        return bool(_exposed(position, caller, suit))
    return position.may_hold(caller, suit)


def _exposed(position: Position, caller: Seat, suit: Suit) -> list[Card]:
    """The caller's cards of a suit, if they are face up."""
    return [card for card in position.view.shown.get(caller, ()) if card.suit is suit]
