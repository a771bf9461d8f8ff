"""Tries each choice in each world, and gives what it earns there."""

import numpy as np

from arena.rules.auction import NOBODY
from arena.solver.compiling import highest, kept
from sample_bots.champion.cache import CACHE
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
from sample_bots.champion.playing import HABIT, can_be_caught, careful_card, play_out
from sample_bots.champion.table import (
    NO_TRICK,
    NO_TRICK_OPENLY,
    Integers,
    Reals,
    after,
    exposed_cards,
    opening,
    table_in,
)

# The columns of a contract's terms. Its trumps are a suit, NO_TRUMPS, or the caller's choice.
AIM, TRUMPS = range(2)
CALLERS_CHOICE = 4
UNPLAYED = -1  # the aim of a game that is passed out

# The columns of a plan: the call to make now, the one for a later turn if it is legal, and the suit to name.
NOW, LATER, SUIT = range(3)

# The champion's own misère must survive so many defences besides the usual one.
_DEFENCES_TO_MISERE, _DEFENCES_TO_OPEN_MISERE = 1, 4


@kept("void(int64, int64, int64, int64, int64[:, ::1])", CACHE)
def retrace(aim: int, trumps: int, declarers: int, dealer: int, plays: Integers) -> None:
    """Begins each row with the table as it was before the card that ends the row."""
    table = opening(aim, trumps, declarers, dealer)
    for row in range(len(plays)):
        for column in range(len(table)):
            plays[row, column] = table[column]
        table = after(table, plays[row, -1])


@kept("int64(int64[:, ::1], int64[::1])", CACHE)
def usual_card(plays: Integers, hands: Integers) -> int:
    """What a careful player would choose at the last row."""
    table = table_in(plays, len(plays) - 1)
    return careful_card(table, hands[table.turn] & table.unplayed, exposed_cards(table, hands))


@kept("void(int64[:, ::1], int64[:, ::1], int64[::1], int64[:, ::1])", CACHE)
def try_cards(plays: Integers, worlds: Integers, cards: Integers, outcomes: Integers) -> None:
    """Fills `outcomes`, by card and world, for the table in the last row of `plays`."""
    table = table_in(plays, len(plays) - 1)
    for drawn in range(len(worlds)):
        for index in range(len(cards)):
            outcomes[index, drawn] = play_out(after(table, cards[index]), worlds[drawn])


@kept(
    "void(int64[:, ::1], int64, int64, int64, int64, int64[:, ::1], float64[:, :, ::1], int64[:, ::1], "
    "int64[:, ::1], float64[:, ::1])",
    CACHE,
)
def try_plans(
    states: Integers,
    start: int,
    own_seat: int,
    dealer: int,
    turned: int,
    terms: Integers,
    payoffs: Reals,
    worlds: Integers,
    plans: Integers,
    pence: Reals,
) -> None:
    """Fills `pence`, by plan and world. `terms` and `payoffs` go by the winning call."""
    # Many plans end in the same contract, which is played only once in a world.
    played_in, earned = np.empty((len(terms), 16, 5), np.int64), np.empty((len(terms), 16, 5), np.float64)
    played_in[:] = -1
    for drawn in range(len(worlds)):
        world = worlds[drawn]
        worths = (
            worth_of(world[0], turned),
            worth_of(world[1], turned),
            worth_of(world[2], turned),
            worth_of(world[3], turned),
        )
        for plan in range(len(plans)):
            state = start if states[start, TURN] == NOBODY else states[start, NEXT + plans[plan, NOW]]
            while states[state, TURN] != NOBODY:
                seat, legal = states[state, TURN], states[state, LEGAL]
                if seat == own_seat:
                    call = plans[plan, LATER] if legal >> plans[plan, LATER] & 1 else PASS
                else:
                    call = usual_call(worths[seat], world[HABIT + seat], legal)
                state = states[state, NEXT + call]
            call, declarers = states[state, STANDING], states[state, HOLDERS]
            aim, trumps, declares = terms[call, AIM], terms[call, TRUMPS], declarers >> own_seat & 1
            if trumps == CALLERS_CHOICE:
                trumps = plans[plan, SUIT] if declares else best_suit(world[highest(declarers)])
            contract = call, declarers, trumps + 1
            if played_in[contract] != drawn:
                table = opening(aim, trumps, declarers, dealer)
                result = 0 if aim == UNPLAYED else play_out(table, world)
                if declares and result == 0 and aim in (NO_TRICK, NO_TRICK_OPENLY):
                    tries = _DEFENCES_TO_MISERE if aim == NO_TRICK else _DEFENCES_TO_OPEN_MISERE
                    result = int(can_be_caught(table, world, tries))
                played_in[contract], earned[contract] = drawn, payoffs[call, declares, result]
            pence[plan, drawn] = earned[contract]
