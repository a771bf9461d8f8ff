"""Who pays whom, and what a fault costs."""

from collections.abc import Sequence

from arena.rules.calls import TERMS, Contract, Role
from arena.rules.cards import Seat
from arena.rules.house import AllPass, HouseRules


def role_of(seat: Seat, declarers: Sequence[Seat]) -> Role:
    if not declarers:
        return Role.ALL_PASSED
    if seat not in declarers:
        return Role.DEFENDER
    return Role.CALLER if len(declarers) == 1 else Role.PARTNER


def is_made(contract: Contract, tricks: int) -> bool:
    """Whether declarers who took this many tricks have kept their undertaking."""
    undertaken = TERMS[contract].tricks
    return tricks >= undertaken if undertaken else tricks == 0


def amount(contract: Contract, tricks: int, rules: HouseRules) -> int:
    """What each defender pays when the declarers take this many tricks. Negative if they fail."""
    terms = TERMS[contract]
    stake = rules.solo_stake if contract is Contract.SOLO else terms.units * rules.unit
    margin = tricks - terms.tricks if terms.pays_by_the_trick else 0
    if is_made(contract, tricks):
        return stake + margin * rules.overtrick
    return -stake + margin * rules.undertrick


def declarer_score(contract: Contract, tricks: int, rules: HouseRules) -> int:
    """What the caller, or each partner, wins."""
    return amount(contract, tricks, rules) * (1 if contract is Contract.PROP_AND_COP else 3)


def settle(
    contract: Contract, declarers: Sequence[int], tricks: Sequence[int], last_winner: int, rules: HouseRules
) -> tuple[int, ...]:
    """The scores of N, E, S and W."""
    if contract is Contract.PASSED_OUT:
        return (0, 0, 0, 0)
    if contract is Contract.GENERAL_MISERE:
        if rules.all_pass is AllPass.LAST_TRICK:
            payers = [last_winner]
        else:
            payers = [seat for seat in range(4) if tricks[seat] == max(tricks)]
        return tuple([rules.unit * (len(payers) - (4 if seat in payers else 0)) for seat in range(4)])
    taken = sum([tricks[seat] for seat in declarers])
    won, paid = declarer_score(contract, taken, rules), amount(contract, taken, rules)
    return tuple([won if seat in declarers else -paid for seat in range(4)])


def worst_score(contract: Contract, role: Role, rules: HouseRules) -> int:
    """The lowest score that the settlement allows a role, whatever the cards."""
    if role is Role.ALL_PASSED:
        return 0 if contract is Contract.PASSED_OUT else -3 * rules.unit
    if role is Role.DEFENDER:
        return -max(amount(contract, tricks, rules) for tricks in range(14))
    return min(declarer_score(contract, tricks, rules) for tricks in range(14))


def penalty(contract: Contract, role: Role, score: int, rules: HouseRules) -> int:
    """What an offender loses on top of his score, to end a unit below the worst for his role."""
    return worst_score(contract, role, rules) - rules.unit - score
