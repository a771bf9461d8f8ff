"""What thirteen cards are worth, before any is played."""

from collections.abc import Sequence
from typing import TypeAlias

from arena.sdk import ACE, TEN, Card, Suit

Holding: TypeAlias = Sequence[Card]  # one suit, from low to high
Hand: TypeAlias = Sequence[Holding]  # a holding for each suit

SUITS = tuple(Suit)

# The worth of a guarded honour, by how many higher cards of its suit the others hold.
TRUMP_HONOUR = (1.0, 0.75, 0.5, 0.25)
PLAIN_HONOUR = (1.0, 0.5, 0.25)


def expected_tricks(hand: Hand, trumps: Suit) -> float:
    """About how many tricks the hand takes by itself, if its side has chosen these trumps."""
    trump_length = len(hand[trumps])
    tricks = _trump_tricks(hand[trumps])
    for suit in SUITS:
        if suit is not trumps:
            tricks += _plain_tricks(hand[suit], trump_length)
    return tricks


def best_trumps(hand: Hand) -> Suit:
    """The longest suit, or of two the weaker: high cards win in a plain suit, but low ones do not."""
    return max(SUITS, key=lambda suit: (len(hand[suit]), -_top_run(hand[suit])))


def takes_every_trick(hand: Hand, trumps: Suit) -> bool:
    """Whether the hand, having the lead, can draw the trumps and run every suit, barring a bad split."""
    if len(hand[trumps]) < 6 or not _outlasts_the_others(hand[trumps]):
        return False
    return all(_top_run(holding) == len(holding) or _outlasts_the_others(holding) for holding in hand)


def misere_risk(hand: Hand) -> float:
    """Zero for a hand that can duck every trick, and more the likelier it is to be caught."""
    risk = sum(suit_risk(holding) for holding in hand)
    has_void = not all(hand)
    return risk * 0.75 if has_void else risk  # a void lets a bad card be thrown away


def suit_risk(holding: Holding) -> float:
    """How far a suit's low cards stand above 3, 5, 7 and 9, which the others can seldom all get under."""
    risk = 0.0
    for rounds, card in enumerate(holding[:4]):
        # The later the round, the likelier that the card has been discarded or the suit is exhausted.
        risk += max(0, card.rank - 3 - 2 * rounds) * (1.0, 0.75, 0.5, 0.25)[rounds]
    return risk


def _trump_tricks(holding: Holding) -> float:
    """Honours win the first three rounds, and length wins the rest."""
    length = len(holding)
    long_cards = max(0, length - 3) - (0.25 if length in (4, 5) else 0)
    return _honour_tricks(holding, TRUMP_HONOUR) + long_cards


def _plain_tricks(holding: Holding, trump_length: int) -> float:
    length = len(holding)
    tricks = _honour_tricks(holding, PLAIN_HONOUR)
    if trump_length >= 5:  # enough to draw trumps, after which long cards win
        return tricks + 0.5 * max(0, length - 3)
    ruffs = min(max(0, 2 - length), trump_length)
    return min(tricks, 2.0) + 0.5 * ruffs  # a third round is likely to be ruffed


def _honour_tricks(holding: Holding, worth: Sequence[float]) -> float:
    tricks = 0.0
    for held_above, card in enumerate(holding[:-4:-1]):
        missing_above = ACE - card.rank - held_above
        guards = len(holding) - held_above - 1
        if card.rank >= TEN and missing_above < len(worth) and guards >= missing_above:
            tricks += worth[missing_above]
    return tricks


def _top_run(holding: Holding) -> int:
    """How many cards run down from the ace without a gap."""
    return sum(card.rank == ACE - held_above for held_above, card in enumerate(reversed(holding)))


def _outlasts_the_others(holding: Holding) -> bool:
    """Whether the top cards exhaust anyone who has up to two thirds of the suit's other cards."""
    return 3 * _top_run(holding) >= 2 * (13 - len(holding))
