"""The auction and the contracts that it can end in, as tables that compiled code can walk."""

import pickle
from copy import copy
from typing import NamedTuple

import numpy as np

from arena.rules.auction import NOBODY, Auction
from arena.rules.calls import TERMS, Trumps
from arena.sdk import AllPass, Call, Contract
from arena.solver.compiling import count, highest
from sample_bots.champion.compiling import compiled
from sample_bots.champion.table import (
    DEALER,
    ENOUGH_TRICKS,
    EVERY_TRICK,
    NO_TRICK,
    NO_TRICK_OPENLY,
    NO_TRUMPS,
    NOT_LAST_TRICK,
    NOT_MOST_TRICKS,
    SUIT,
    UNPLAYED,
    Integers,
    Table,
    opening,
)

PASS = int(Call.PASS)
CALLS = len(Call)
# The columns of an auction's state. From NEXT on, they give the state that follows each call.
TURN, STANDING, HOLDERS, LEGAL, NEXT = range(5)

# The aim of the play when all have passed. `Setting.all_pass` is a place in this list.
ALL_PASS_AIMS = {
    AllPass.REDEAL: UNPLAYED,
    AllPass.MOST_TRICKS: NOT_MOST_TRICKS,
    AllPass.LAST_TRICK: NOT_LAST_TRICK,
}
_AIMS = {
    Contract.MISERE: NO_TRICK,
    Contract.OPEN_MISERE: NO_TRICK_OPENLY,
    Contract.DECLARED_ABUNDANCE: EVERY_TRICK,
    Contract.ROYAL_DECLARED_ABUNDANCE: EVERY_TRICK,
}
_TURN_UP, _NAMED = 4, 5
_TRUMPS = {Trumps.NONE: NO_TRUMPS, Trumps.TURN_UP: _TURN_UP, Trumps.NAMED: _NAMED}


class Setting(NamedTuple):
    """What everyone knows before the first call."""

    turn_up: int
    all_pass: int


def _states() -> Integers:
    """Every state that the referee's auction can reach, the first being its start."""
    auctions, rows = [Auction(DEALER)], []
    numbers: dict[bytes, int] = {}  # by their pickles, since a compiled class has no `vars`
    for auction in auctions:
        legal = 0 if auction.turn == NOBODY else auction.legal()
        row = [auction.turn, auction.standing, auction.holders, legal] + [0] * CALLS
        for call in range(CALLS):
            if legal >> call & 1:
                following = copy(auction)
                following.call(call)
                row[NEXT + call] = numbers.setdefault(pickle.dumps(following), len(auctions))
                if row[NEXT + call] == len(auctions):
                    auctions.append(following)
        rows.append(row)
    return np.array(rows, np.int64)


def _terms() -> Integers:
    """The aim, the goal and the trumps, by the rule for all passing and the winning call."""
    terms = np.zeros((len(ALL_PASS_AIMS), CALLS, 3), np.int64)
    terms[:, PASS] = [(aim, 0, NO_TRUMPS) for aim in ALL_PASS_AIMS.values()]
    for contract in Contract:
        if contract >= Contract.PROP_AND_COP:
            aim = _AIMS.get(contract, ENOUGH_TRICKS)
            terms[:, contract] = aim, contract.tricks, _TRUMPS[TERMS[contract].trumps]
    return terms


STATES, _TERMS = _states(), _terms()


@compiled
def best_suit(hand: int) -> int:
    """The longest, or of two the one with fewer top cards."""
    chosen = most = 0
    for suit in range(4):
        holding = hand >> 13 * suit & SUIT
        appeal = 16 * count(holding) + highest(holding ^ SUIT)
        if appeal > most:
            chosen, most = suit, appeal
    return chosen


@compiled
def first_table(setting: Setting, state: int, named: int) -> Table:
    """The table after a finished auction. `named` counts only if the caller may name trumps."""
    call = STATES[state, STANDING]
    trumps = _TERMS[setting.all_pass, call, 2]
    if trumps == _TURN_UP:
        trumps = setting.turn_up // 13
    elif trumps == _NAMED:
        trumps = named
    aim, goal = _TERMS[setting.all_pass, call, 0], _TERMS[setting.all_pass, call, 1]
    return opening(aim, goal, trumps, STATES[state, HOLDERS])
