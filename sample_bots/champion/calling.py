"""How imagined players call, and the auction as a table of states that compiled code can walk."""

import pickle
from copy import copy
from functools import cache
from typing import NamedTuple

import numpy as np

from arena.rules.auction import NOBODY, Auction
from arena.rules.masks import cards_in
from arena.sdk import Call, Card, Suit
from arena.solver.compiling import compiled, count, highest
from sample_bots.champion.habits import GRABS, OPTIMISM
from sample_bots.champion.table import Integers, Reals, suit_mask
from sample_bots.steady import (
    ABUNDANCE_TRICKS,
    ACCEPT_TRICKS,
    LAST_CHANCE_SOLO_TRICKS,
    MISERE_RISK,
    OPEN_MISERE_RISK,
    PROPOSE_TRICKS,
    SOLO_TRICKS,
)
from sample_bots.valuation import expected_tricks, suit_risk

PASS, PROPOSE, ACCEPT, SOLO, MISERE, ABUNDANCE, ROYAL_ABUNDANCE, OPEN_MISERE, DECLARED, _ = map(int, Call)

# The columns of an auction's state. From NEXT on, they give the state that follows each call.
TURN, STANDING, HOLDERS, LEGAL, NEXT = range(5)

_QUEENS_AND_UP = sum(0b111 << 13 * suit + 10 for suit in range(4))
_DECLARED_TRICKS = 12.0
# The columns of `_HOLDINGS`. From _PLAIN on, they are for a hand with 0, 1, 2 to 4, and more trumps.
_RISK, _AS_TRUMPS, _PLAIN = range(3)


@cache
def auction_states(dealer: int) -> Integers:
    """Every state that the referee's auction can reach, the first being its start."""
    auctions, rows = [Auction(dealer)], []
    numbers: dict[bytes, int] = {}  # by their pickles, since a compiled class has no `vars`
    for auction in auctions:
        legal = 0 if auction.turn == NOBODY else auction.legal()
        row = [auction.turn, auction.standing, auction.holders, legal] + [0] * len(Call)
        for call in range(len(Call)):
            if legal >> call & 1:
                following = copy(auction)
                following.call(call)
                row[NEXT + call] = numbers.setdefault(pickle.dumps(following), len(auctions))
                if row[NEXT + call] == len(auctions):
                    auctions.append(following)
        rows.append(row)
    return np.array(rows, np.int64)


def _value_holdings() -> Reals:
    """`sample_bots.valuation` for every holding of one suit."""
    worthless = cards_in(0b111)
    trump_suits = [cards_in((1 << length) - 1) for length in (0, 1, 2, 5)]

    def tricks(trumps: list[Card], plain: list[Card]) -> float:
        return expected_tricks([trumps, plain, worthless, worthless], Suit.SPADES)

    rows = []
    by_top_and_length: dict[tuple[int, ...], list[float]] = {}
    for mask in range(1 << 13):
        holding = cards_in(mask)
        key = (*holding[-3:], len(holding))
        if key not in by_top_and_length:
            plain = [tricks(trumps, holding) - tricks(trumps, worthless) for trumps in trump_suits]
            by_top_and_length[key] = [tricks(holding, worthless), *plain]
        rows.append([suit_risk(holding), *by_top_and_length[key]])
    return np.array(rows)


_HOLDINGS = _value_holdings()


class Worth(NamedTuple):
    tricks: float  # with the turn-up's suit as trumps
    best_tricks: float  # with its own choice
    risk: float
    good_cards: int


@compiled
def best_suit(hand: int) -> int:
    """The longest, or of two the one with fewer top cards."""
    chosen = most = 0
    for suit in range(4):
        holding = hand >> 13 * suit & 0x1FFF
        appeal = 16 * count(holding) + highest(holding ^ 0x1FFF)
        if appeal > most:
            chosen, most = suit, appeal
    return chosen


@compiled
def _tricks(hand: int, trumps: int) -> float:
    length = count(hand & suit_mask(trumps))
    plain = _PLAIN + (3 if length >= 5 else min(length, 2))
    tricks = 0.0
    for suit in range(4):
        tricks += _HOLDINGS[hand >> 13 * suit & 0x1FFF, _AS_TRUMPS if suit == trumps else plain]
    return tricks


@compiled
def worth_of(hand: int, turned: int) -> Worth:
    risk, discount = 0.0, 1.0
    for suit in range(4):
        risk += _HOLDINGS[hand >> 13 * suit & 0x1FFF, _RISK]
        if not hand & suit_mask(suit):
            discount = 0.75
    good_cards = count(hand & (_QUEENS_AND_UP | suit_mask(turned)))
    return Worth(_tricks(hand, turned), _tricks(hand, best_suit(hand)), risk * discount, good_cards)


@compiled
def usual_call(worth: Worth, habit: int, legal: int) -> int:
    if GRABS[habit]:
        good = worth.good_cards
        return highest(legal & (1 | (good >= 8) << SOLO | (good >= 7) << PROPOSE | (good >= 6) << ACCEPT))
    optimism = OPTIMISM[habit]
    tricks = worth.tricks + optimism
    solo_tricks = SOLO_TRICKS if legal & (1 << PROPOSE | 1 << ACCEPT) else LAST_CHANCE_SOLO_TRICKS
    wanted = (
        1 << PASS
        | (tricks >= PROPOSE_TRICKS) << PROPOSE
        | (tricks >= ACCEPT_TRICKS) << ACCEPT
        | (tricks >= solo_tricks) << SOLO
        | (worth.risk - 2 * optimism <= MISERE_RISK) << MISERE
        | (worth.best_tricks + optimism >= ABUNDANCE_TRICKS) << ABUNDANCE
        | (tricks >= ABUNDANCE_TRICKS) << ROYAL_ABUNDANCE
        | (worth.risk <= OPEN_MISERE_RISK) << OPEN_MISERE
        | (worth.best_tricks >= _DECLARED_TRICKS) << DECLARED
    )
    return highest(legal & wanted)
