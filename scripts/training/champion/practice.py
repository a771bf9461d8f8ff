"""The expert's lessons. It plays among the other styles, and at each turn tries every move in the true deal.

One such try is mostly luck. The networks cannot see the deal, so they learn the mean. The expert finishes
its own tries, so each gain makes the next lessons better.
"""

import numpy as np

from arena.rules import Call
from arena.rules.auction import NOBODY
from sample_bots.champion.auction import CALLS, LEGAL, NEXT, PASS, STANDING, STATES, TURN, Setting
from sample_bots.champion.card_features import holding_of, touches_lower
from sample_bots.champion.companies import drawn_by
from sample_bots.champion.network import Weights, address_of
from sample_bots.champion.players import (
    STYLE,
    WORLD_SIZE,
    score_calls,
    usual_card,
    usual_opening,
)
from sample_bots.champion.styles import EXPERT
from sample_bots.champion.table import (
    DEALER,
    ENOUGH_TRICKS,
    Integers,
    Reals,
    Table,
    after,
    exposed_cards,
    is_decided,
    legal_cards,
)
from training.champion.lessons import Lessons, write_calls, write_cards
from training.compiling import compiled
from training.worths import call_worth, table_worth

_RULE_SHARES = np.array([0.76, 0.12, 0.12])
# Who takes a seat, in the order of `STYLES`.
_SEAT_SHARES = np.array([0.25, 0.25, 0.25, 0.25])
# The expert explores: a move that scores this much less is made about a third as often.
_CALL_TEMPERATURE, _CARD_TEMPERATURE = 0.06, 0.02
# The share of the games that give lessons in play, by the winning call. Rare contracts would get too few.
_PLAYED = np.ones(len(Call))
_PLAYED[[Call.PASS, Call.ACCEPT, Call.SOLO]] = 0.5, 0.25, 0.25
# A call that scores this much less than the best is seldom worth the time of a try.
_HOPELESS, _HOPELESS_CALLS_TRIED = 1.0, 0.1
_MISERE, _OPEN_MISERE = int(Call.MISERE), int(Call.OPEN_MISERE)
_MISERES_MADE_OPEN = 0.2
_PLAYED_ON_WHEN_DECIDED = 0.1
# The expert plays some hands that others called. Or it would never learn a contract that it fears.
_SEATS_TAKEN_OVER = 0.05


@compiled
def _deal(world: Integers, pack: Integers) -> Setting:
    np.random.shuffle(pack)
    for seat in range(4):
        world[seat], world[STYLE + seat] = 0, drawn_by(_SEAT_SHARES)
        for card in pack[13 * seat : 13 * seat + 13]:
            world[seat] |= 1 << card
    return Setting(pack[13 * DEALER], drawn_by(_RULE_SHARES))


@compiled
def _explored(legal: int, scores: Reals, temperature: float) -> int:
    chosen, most = 0, -np.inf
    for move in range(52):
        if legal >> move & 1:
            appeal = scores[move] + temperature * np.random.gumbel(0.0, 1.0)
            if appeal > most:
                chosen, most = move, appeal
    return chosen


@compiled
def _explored_call(networks: int, setting: Setting, state: int, world: Integers, scores: Reals) -> int:
    seat = STATES[state, TURN]
    call = score_calls(networks, world[STYLE + seat], setting, state, world[seat], scores)
    if world[STYLE + seat] == EXPERT:
        return _explored(STATES[state, LEGAL], scores, _CALL_TEMPERATURE)
    return call


@compiled
def _calls_to_try(networks: int, setting: Setting, state: int, hand: int, scores: Reals) -> int:
    best, calls = score_calls(networks, EXPERT, setting, state, hand, scores), 1 << PASS
    for call in range(CALLS):
        is_hopeless = scores[call] < scores[best] - _HOPELESS
        if not is_hopeless or np.random.random() < _HOPELESS_CALLS_TRIED:
            calls |= 1 << call
    return int(calls & STATES[state, LEGAL])


@compiled
def practise_calls(weights: Weights, seed: int, lessons: Lessons) -> None:
    np.random.seed(seed)
    networks, scores = address_of(weights), np.empty(52)
    world, pack, lesson = np.empty(WORLD_SIZE, np.int64), np.arange(52), 0
    while lesson < len(lessons.choices):
        setting, state = _deal(world, pack), 0
        while STATES[state, TURN] != NOBODY and lesson < len(lessons.choices):
            seat = STATES[state, TURN]
            if world[STYLE + seat] == EXPERT:
                calls = _calls_to_try(networks, setting, state, world[seat], scores)
                write_calls(lessons, lesson, setting, state, world[seat], calls)
                for choice in range(lessons.choices[lesson]):
                    call = int(lessons.moves[lesson, choice])
                    lessons.wanted[lesson, choice] = call_worth(networks, setting, state, call, world, scores)
                lesson += 1
            state = STATES[state, NEXT + _explored_call(networks, setting, state, world, scores)]


@compiled
def _try_cards(
    networks: int, setting: Setting, end: int, table: Table, world: Integers, lessons: Lessons, lesson: int
) -> None:
    hand, exposed = world[table.turn] & table.unplayed, exposed_cards(table, world)
    write_cards(lessons, lesson, table, hand, exposed)
    worth, scores = 0.0, np.empty(52)
    for choice in range(lessons.choices[lesson]):
        card = int(lessons.moves[lesson, choice])
        if not touches_lower(holding_of(table, hand, card // 13, exposed), card % 13):
            worth = table_worth(networks, setting, end, table.turn, after(table, card), world, scores)
        lessons.wanted[lesson, choice] = worth


@compiled
def practise_cards(weights: Weights, seed: int, lessons: Lessons) -> None:
    np.random.seed(seed)
    networks, scores = address_of(weights), np.empty(52)
    world, pack, lesson = np.empty(WORLD_SIZE, np.int64), np.arange(52), 0
    while lesson < len(lessons.choices):
        setting, state = _deal(world, pack), 0
        while STATES[state, TURN] != NOBODY:
            call = _explored_call(networks, setting, state, world, scores)
            if call == _MISERE and np.random.random() < _MISERES_MADE_OPEN:
                call = _OPEN_MISERE
            state = STATES[state, NEXT + call]
        if np.random.random() > _PLAYED[STATES[state, STANDING]]:
            continue
        for seat in range(4):
            if np.random.random() < _SEATS_TAKEN_OVER:
                world[STYLE + seat] = EXPERT
        table = usual_opening(setting, state, world)
        goes_on = table.aim == ENOUGH_TRICKS and np.random.random() < _PLAYED_ON_WHEN_DECIDED
        while table.unplayed and (goes_on or not is_decided(table)) and lesson < len(lessons.choices):
            seat = table.turn
            legal = legal_cards(table, world[seat] & table.unplayed)
            card = usual_card(networks, table, world, scores)
            if world[STYLE + seat] == EXPERT and legal & legal - 1:
                card = _explored(legal, scores, _CARD_TEMPERATURE)
                _try_cards(networks, setting, state, table, world, lessons, lesson)
                lesson += 1
            table = after(table, card)
