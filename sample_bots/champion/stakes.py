"""What each contract pays under the house rules, as a table that compiled code can read."""

from functools import lru_cache

import numpy as np

from arena.rules.settlement import amount, declarer_score, settle
from arena.sdk import AllPass, Call, Contract, HouseRules
from sample_bots.champion.styles import shipped_edges
from sample_bots.champion.table import Reals


@lru_cache
def payoff_table(rules: HouseRules, seat: int) -> Reals:
    """A seat's pence, by winning call, whether it declares, and `table.outcome`."""
    payoffs = np.zeros((len(Call), 2, 16))
    for contract in Contract:
        if contract >= Contract.PROP_AND_COP:
            payoffs[contract, 0, :14] = [-amount(contract, tricks, rules) for tricks in range(14)]
            payoffs[contract, 1, :14] = [declarer_score(contract, tricks, rules) for tricks in range(14)]
    if rules.all_pass is not AllPass.REDEAL:
        for payers in range(1, 16):
            tricks = [payers >> other & 1 for other in range(4)]
            scores = settle(Contract.GENERAL_MISERE, (), tricks, tricks.index(1), rules)
            payoffs[Call.PASS, 0, payers] = scores[seat]
    return payoffs


def counts_tricks(rules: HouseRules) -> bool:
    """Whether tricks still matter once a contract is made or lost."""
    return bool(rules.overtrick or rules.undertrick)


def narrow_loss(contract: Contract, declares: bool) -> int:
    """The declarers' tricks when a side loses by one."""
    made, failed = (0, 1) if contract.is_misere else (contract.tricks, contract.tricks - 1)
    return failed if declares else made


@lru_cache
def hopeful_payoff_table(rules: HouseRules, seat: int) -> Reals:
    """For calling: allows for the champion's playing better than the expert, who stands in for it."""
    payoffs = payoff_table(rules, seat).copy()
    for contract in Contract:
        if contract >= Contract.PROP_AND_COP:
            for declares in (False, True):
                pence, edge = payoffs[contract, int(declares)], shipped_edges()[contract, int(declares)]
                lost, won = narrow_loss(contract, declares), narrow_loss(contract, not declares)
                pence[lost] += edge * (pence[won] - pence[lost])
    return payoffs
