"""The contracts and their payments under the house rules, as tables that go by the winning call."""

import json
from functools import lru_cache
from pathlib import Path

import numpy as np

from arena.rules.calls import TERMS, Trumps
from arena.rules.settlement import amount, declarer_score, settle
from arena.sdk import AllPass, Call, Contract, HouseRules
from sample_bots.champion.table import (
    EVERY_TRICK,
    MOST_TRICKS,
    NO_TRICK,
    NO_TRICK_OPENLY,
    NO_TRUMPS,
    NOT_LAST_TRICK,
    NOT_MOST_TRICKS,
    Integers,
    Reals,
)
from sample_bots.champion.trials import CALLERS_CHOICE, UNPLAYED

EDGES_FILE = Path(__file__).with_name("edges.json")
# For each part in a contract, how often the champion's play gains a trick on the imagined player's.
EDGES: dict[str, float] = json.loads(EDGES_FILE.read_text())

_DECLARED = [contract for contract in Contract if contract >= Contract.PROP_AND_COP]
_ALL_PASS_AIMS = {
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


def winning_call(contract: Contract) -> Call:
    return Call(contract) if contract in _DECLARED else Call.PASS


@lru_cache
def terms_table(all_pass: AllPass, turned: int) -> Integers:
    trumps = {Trumps.NONE: NO_TRUMPS, Trumps.TURN_UP: turned, Trumps.NAMED: CALLERS_CHOICE}
    terms = np.full((len(Call), 2), NO_TRUMPS, np.int64)
    terms[Call.PASS] = _ALL_PASS_AIMS[all_pass], NO_TRUMPS
    for contract in _DECLARED:
        terms[contract] = _AIMS.get(contract, MOST_TRICKS), trumps[TERMS[contract].trumps]
    return terms


@lru_cache
def payoff_table(rules: HouseRules, seat: int) -> Reals:
    """A seat's pence, by winning call, whether it declares, and `table.outcome`."""
    payoffs = np.zeros((len(Call), 2, 16))
    for contract in _DECLARED:
        payoffs[contract, 0, :14] = [-amount(contract, tricks, rules) for tricks in range(14)]
        payoffs[contract, 1, :14] = [declarer_score(contract, tricks, rules) for tricks in range(14)]
    if rules.all_pass is not AllPass.REDEAL:
        for payers in range(1, 16):
            tricks = [payers >> other & 1 for other in range(4)]
            scores = settle(Contract.GENERAL_MISERE, (), tricks, tricks.index(1), rules)
            payoffs[Call.PASS, 0, payers] = scores[seat]
    return payoffs


def part_name(contract: Contract, declares: bool) -> str:
    plain = Contract.ABUNDANCE if contract is Contract.ROYAL_ABUNDANCE else contract
    return f"{'declaring' if declares else 'defending'} {plain}"


def a_trick_better(contract: Contract, declares: bool, tricks: int) -> int:
    """The declarers' tricks, had this side done better by one."""
    return min(13, max(0, tricks + (1 if declares != contract.is_misere else -1)))


@lru_cache
def hopeful_payoff_table(rules: HouseRules, seat: int) -> Reals:
    """For calling: allows for the champion's playing better than it does in a play-out."""
    payoffs = payoff_table(rules, seat).copy()
    for contract in _DECLARED:
        for declares in (False, True):
            row = payoffs[contract, int(declares)]
            better = row[[a_trick_better(contract, declares, tricks) for tricks in range(14)]]
            row[:14] += EDGES.get(part_name(contract, declares), 0.0) * (better - row[:14])
    return payoffs
