"""The scholar's coach and sparring partners, which are the champion's imagined players, working on arrays.

The coach sees the true deal, and plays out every legal move in it once. One such answer is mostly luck. The
network cannot see the deal, so it learns their mean, which is what the champion finds by search.
"""

from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from arena.env.layout import (
    ALL_PASS,
    CALLED,
    CONTRACT,
    DEALER,
    DECLARERS,
    FIRST_CALL,
    FIRST_SUIT,
    HAND,
    LEADER,
    PASSED,
    PHASE,
    TRICK,
    TRICK_NUMBER,
    TRICKS_WON,
    TRUMPS,
    TURN_UP,
    VOIDS,
    WINNING,
)
from arena.rules import AllPass, Contract, HouseRules, Phase
from arena.rules.auction import NOBODY
from arena.solver.compiling import highest
from sample_bots.champion import calling
from sample_bots.champion.calling import (
    HOLDERS,
    LEGAL,
    NEXT,
    PASS,
    STANDING,
    TURN,
    best_suit,
    usual_call,
    worth_of,
)
from sample_bots.champion.habits import GRABS
from sample_bots.champion.playing import HABIT, can_be_caught, careful_card, grabbing_card, play_out
from sample_bots.champion.stakes import hopeful_payoff_table, payoff_table, terms_table
from sample_bots.champion.table import (
    NO_TRICK,
    NO_TRICK_OPENLY,
    NO_TRUMPS,
    PACK,
    Integers,
    Table,
    after,
    exposed_cards,
    opening,
)
from sample_bots.champion.trials import AIM, CALLERS_CHOICE, UNPLAYED
from sample_bots.scholar.features import Bytes

Floats = NDArray[np.float32]

_RULES = [HouseRules(all_pass=rule) for rule in AllPass]
_STATES = np.array([calling.auction_states(dealer) for dealer in range(4)])
_TERMS = np.array([[terms_table(rules.all_pass, suit) for suit in range(4)] for rules in _RULES])
_PENCE = np.array([payoff_table(rules, 0) for rules in _RULES])
_HOPEFUL_PENCE = np.array([hopeful_payoff_table(rules, 0) for rules in _RULES])
_CALLING, _NAMING, _LOWEST_CONTRACT = int(Phase.CALL), int(Phase.TRUMPS), int(Contract.PROP_AND_COP)
# A card's worth is a share of what its seat has at stake, and a call's a share of a solo's.
CALL_PENCE = 18.0
# What a trick is worth for its own sake. It tells more in each deal than whether the contract is made.
_SPARE_TRICK = 0.06

_Function = TypeVar("_Function")


def compiled(function: _Function) -> _Function:
    return cast(_Function, numba.njit(error_model="numpy")(function))


@compiled
def _mask(row: NDArray[Any], start: int, size: int) -> int:
    mask = 0
    for bit in range(size):
        mask |= int(row[start + bit] > 0) << bit
    return mask


@compiled
def _which(row: Bytes, start: int, size: int) -> int:
    mask = _mask(row, start, size)
    return highest(mask) if mask else -1


@compiled
def _winning_call(row: Bytes) -> int:
    contract = _which(row, CONTRACT, 10)
    return contract if contract >= _LOWEST_CONTRACT else PASS


@compiled
def _table(row: Bytes) -> Table:
    """With the observer in seat 0."""
    voids = won = 0
    for place in range(4):
        won |= int(np.int64(row[TRICKS_WON + place])) << 4 * place
        for suit in range(4):
            voids |= int(np.int64(row[VOIDS + 4 * place + suit])) << 4 * suit + place
    leader, winner = max(_which(row, LEADER, 4), 0), max(_which(row, WINNING, 4), 0)
    led, best = (
        max(_which(row, TRICK + 52 * leader, 52), 0) // 13,
        max(_which(row, TRICK + 52 * winner, 52), 0),
    )
    aim, trumps = _TERMS[_which(row, ALL_PASS, 3), 0, _winning_call(row), AIM], _which(row, TRUMPS, 4)
    unplayed = PACK ^ _mask(row, TRICK_NUMBER, 52)
    return Table(
        aim, trumps, _mask(row, DECLARERS, 4), unplayed, voids, won, 0, -leader & 3, led, best, winner
    )


@compiled
def _auction_state(row: Bytes, states: Integers) -> int:
    """Goes through the auction again, from who called what and who passed over what."""
    state = passes = 0
    while True:
        seat, standing = states[state, TURN], states[state, STANDING]
        higher = _mask(row, CALLED + 9 * seat, 9) << 1 & -(2 << standing)
        if row[PASSED + 10 * seat + standing] and not passes >> 10 * seat + standing & 1:
            passes |= 1 << 10 * seat + standing
            state = states[state, NEXT + PASS]
        elif higher:
            state = states[state, NEXT + highest(higher & -higher)]
        else:
            return state


@compiled
def _fill_world(world: Integers, row: Bytes, hidden: Bytes, habits: Integers) -> None:
    world[0] = _mask(row, HAND, 52)
    for place in range(1, 4):
        world[place] = _mask(hidden[place - 1], 0, 52)
    world[HABIT:] = habits


@compiled
def usual_actions(
    rows: Bytes, legal: NDArray[np.bool_], hidden: Bytes, habits: Integers, games: Integers
) -> Integers:
    """What a player of each observer's habit does. Of `hidden` it reads only a hand that is face up."""
    actions, world = np.empty(len(games), np.int64), np.empty(8, np.int64)
    for index, game in enumerate(games):
        row, habit = rows[game], habits[game, 0]
        hand, phase = _mask(row, HAND, 52), _which(row, PHASE, 4)
        if phase == _CALLING:
            worth = worth_of(hand, _which(row, TURN_UP, 52) // 13)
            actions[index] = FIRST_CALL + usual_call(worth, habit, _mask(legal[game], FIRST_CALL, 10))
        elif phase == _NAMING:
            actions[index] = FIRST_SUIT + best_suit(hand)
        elif GRABS[habit]:
            actions[index] = grabbing_card(_table(row), hand)
        else:
            table = _table(row)
            if table.aim == NO_TRICK_OPENLY:
                _fill_world(world, row, hidden[game], habits[game])
            actions[index] = careful_card(table, hand, exposed_cards(table, world))
    return actions


@compiled
def _call_worth(row: Bytes, world: Integers, states: Integers, state: int) -> float:
    """Finishes the auction from a state, and plays the contract out."""
    rule, turned = _which(row, ALL_PASS, 3), _which(row, TURN_UP, 52) // 13
    while states[state, TURN] != NOBODY:
        seat = states[state, TURN]
        call = usual_call(worth_of(world[seat], turned), world[HABIT + seat], states[state, LEGAL])
        state = states[state, NEXT + call]
    call, declarers = states[state, STANDING], states[state, HOLDERS]
    aim, trumps = _TERMS[rule, turned, call]
    if trumps == CALLERS_CHOICE:
        trumps = best_suit(world[highest(declarers)])
    table = opening(aim, trumps, declarers, _which(row, DEALER, 4))
    result = 0 if aim == UNPLAYED else play_out(table, world)
    if declarers & 1 and result == 0 and (aim == NO_TRICK or aim == NO_TRICK_OPENLY):  # noqa: SIM109
        result = int(can_be_caught(table, world, 1 if aim == NO_TRICK else 4))
    return float(_HOPEFUL_PENCE[rule, call, declarers & 1, result] / CALL_PENCE)


@compiled
def coached(
    rows: Bytes, legal: NDArray[np.bool_], hidden: Bytes, habits: Integers, games: Integers
) -> tuple[Floats, Floats]:
    """The worth of each legal action in the true deal, and the pence that a worth of 1 stands for."""
    worths, stakes = (
        np.zeros((len(games), legal.shape[1]), np.float32),
        np.full(len(games), CALL_PENCE, np.float32),
    )
    world = np.empty(8, np.int64)
    for index, game in enumerate(games):
        row = rows[game]
        _fill_world(world, row, hidden[game], habits[game])
        if row[PHASE + _CALLING]:
            states = _STATES[_which(row, DEALER, 4)]
            state = _auction_state(row, states)
            for call in np.flatnonzero(legal[game, FIRST_CALL:FIRST_SUIT]):
                worths[index, FIRST_CALL + call] = _call_worth(row, world, states, states[state, NEXT + call])
            continue
        table = _table(row)
        pence = _PENCE[_which(row, ALL_PASS, 3), _winning_call(row), table.declarers & 1]
        stakes[index] = np.abs(pence).max()
        for action in np.flatnonzero(legal[game]):
            if action >= FIRST_SUIT:
                following = opening(table.aim, int(action) - FIRST_SUIT, 1, _which(row, DEALER, 4))
            else:
                following = after(table, int(action))
            result = play_out(following, world)
            spare = 0.0 if following.trumps == NO_TRUMPS else _SPARE_TRICK * result
            worths[index, action] = pence[result] / stakes[index] + (spare if table.declarers & 1 else -spare)
    return worths, stakes
