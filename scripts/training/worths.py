"""What a move earns in a known deal at the default stakes, in the units that the networks learn."""

import numpy as np

from arena.rules import HouseRules
from sample_bots.champion.auction import ALL_PASS_AIMS, HOLDERS, NEXT, STANDING, STATES, TURN, Setting
from sample_bots.champion.players import call_out, play_out, usual_opening
from sample_bots.champion.stakes import payoff_table
from sample_bots.champion.table import ENOUGH_TRICKS, Integers, Reals, Table
from training.compiling import compiled

# A call's worth is a share of a solo's stake, and a card's a share of what its seat has at stake.
CALL_PENCE = 18.0
# What a trick is worth for its own sake. It tells more in each deal than whether the contract is made.
_SPARE_TRICK = 0.1

# By the rule for all passing and the seat, and then as `payoff_table`.
_PENCE = np.array(
    [[payoff_table(HouseRules(all_pass=rule), seat) for seat in range(4)] for rule in ALL_PASS_AIMS]
)
_STAKES = np.abs(_PENCE).max(axis=-1)


@compiled
def _pence(setting: Setting, end: int, seat: int, outcome: int) -> float:
    return float(
        _PENCE[setting.all_pass, seat, STATES[end, STANDING], STATES[end, HOLDERS] >> seat & 1, outcome]
    )


@compiled
def pence_at_stake(setting: Setting, end: int, seat: int) -> float:
    """`end` is the state in which the auction ended."""
    return float(_STAKES[setting.all_pass, seat, STATES[end, STANDING], STATES[end, HOLDERS] >> seat & 1])


@compiled
def call_worth(
    networks: int, setting: Setting, state: int, call: int, world: Integers, scores: Reals
) -> float:
    end = call_out(networks, setting, STATES[state, NEXT + call], world, scores)
    outcome = play_out(networks, usual_opening(setting, end, world), world, 0, scores)
    return _pence(setting, end, STATES[state, TURN], outcome) / CALL_PENCE


@compiled
def table_worth(
    networks: int, setting: Setting, end: int, seat: int, table: Table, world: Integers, scores: Reals
) -> float:
    outcome = play_out(networks, table, world, 13, scores)
    worth = _pence(setting, end, seat, outcome) / pence_at_stake(setting, end, seat)
    if table.aim != ENOUGH_TRICKS:
        return worth
    return worth + _SPARE_TRICK * (outcome if table.declarers >> seat & 1 else -outcome)
