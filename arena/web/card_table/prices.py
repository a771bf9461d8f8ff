"""What each call is worth, for a person who is choosing one."""

from arena.rules import Call, Contract, HouseRules
from arena.rules.calls import TERMS
from arena.rules.settlement import declarer_score

_CONTRACTS = {call: Contract(max(call, Call.ACCEPT)) for call in Call if call is not Call.PASS}


def by_the_trick(rules: HouseRules) -> dict[str, tuple[int, int]]:
    """For the calls to which it applies, what each trick over wins its caller, and each trick short costs."""
    prices = {}
    for call, contract in _CONTRACTS.items():
        if TERMS[contract].pays_by_the_trick:
            short, made, over = (declarer_score(contract, contract.tricks + n, rules) for n in (-1, 0, 1))
            prices[str(call)] = (over - made, -short - made)
    return prices


def stakes(rules: HouseRules) -> dict[str, int]:
    """What each call wins its caller, if the contract is just made."""
    return {
        str(call): declarer_score(contract, contract.tricks, rules) for call, contract in _CONTRACTS.items()
    }
