"""What each contract pays under the house rules, as a table that compiled code can read."""

from functools import lru_cache

import numpy as np

from arena.rules.settlement import amount, declarer_score, settle
from arena.sdk import AllPass, Call, Contract, HouseRules
from sample_bots.champion.table import Reals

# Of the games that the expert loses by one trick, the share that the champion saves: as declarer, and
# as defender. `docs/champion.md` says how they were measured.
_EDGES = {
    Contract.PROP_AND_COP: (0.4, 0.4),
    Contract.SOLO: (0.35, 0.22),
    Contract.MISERE: (0.0, 0.15),
    Contract.ABUNDANCE: (0.2, 0.1),
    Contract.ROYAL_ABUNDANCE: (0.2, 0.1),
}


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


@lru_cache
def hopeful_payoff_table(rules: HouseRules, seat: int) -> Reals:
    """For calling: allows for the champion's playing better than the expert, who stands in for it."""
    payoffs = payoff_table(rules, seat).copy()
    for contract, (declaring, defending) in _EDGES.items():
        as_declarer, as_defender = payoffs[contract, 1], payoffs[contract, 0]
        made, failed = (0, 1) if contract.is_misere else (contract.tricks, contract.tricks - 1)
        as_declarer[failed] += declaring * (as_declarer[made] - as_declarer[failed])
        as_defender[made] += defending * (as_defender[failed] - as_defender[made])
    return payoffs
