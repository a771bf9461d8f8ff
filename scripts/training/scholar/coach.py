"""The scholar's coach and companions, which are the champion's imagined players, working on arrays.

The coach sees the true deal, and plays out every legal move in it once. One such answer is mostly luck. The
network cannot see the deal, so it learns their mean, which is what the champion finds by search.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.env.layout import FIRST_CALL, FIRST_SUIT, PHASE
from arena.rules import Phase
from sample_bots.champion.auction import best_suit, first_table
from sample_bots.champion.network import Weights, address_of
from sample_bots.champion.players import STYLE, WORLD_SIZE, score_calls, usual_card
from sample_bots.champion.table import Integers, after
from sample_bots.scholar.features import Bytes
from training.compiling import compiled
from training.scholar.positions import auction_in, fill_world, own_seat, setting_in, table_of
from training.worths import CALL_PENCE, call_worth, pence_at_stake, table_worth

Floats = NDArray[np.float32]

_CALLING, _NAMING = PHASE + int(Phase.CALL), PHASE + int(Phase.TRUMPS)


class Games(NamedTuple):
    """A row for each game, as the seat whose turn it is."""

    observations: Bytes
    legal: NDArray[np.bool_]
    hidden: Bytes
    styles: Integers  # by place


@compiled
def usual_actions(weights: Weights, games: Games, numbers: Integers) -> Integers:
    """What a player of each observer's style does. Of the other hands it reads only one that is face up."""
    networks, scores = address_of(weights), np.empty(52)
    actions, world = np.empty(len(numbers), np.int64), np.empty(WORLD_SIZE, np.int64)
    for index, game in enumerate(numbers):
        row = games.observations[game]
        fill_world(world, row, games.hidden[game], games.styles[game])
        seat, state = own_seat(row), auction_in(row)
        if row[_CALLING]:
            call = score_calls(networks, world[STYLE + seat], setting_in(row), state, world[seat], scores)
            actions[index] = FIRST_CALL + call
        elif row[_NAMING]:
            actions[index] = FIRST_SUIT + best_suit(world[seat])
        else:
            actions[index] = usual_card(networks, table_of(row, state), world, scores)
    return actions


@compiled
def coached(weights: Weights, games: Games, numbers: Integers, trust: float) -> tuple[Floats, Floats]:
    """The worth of each legal action, and the pence that a worth of 1 stands for.

    `trust` is the share of a worth that is the expert's opinion, which has no luck in it but may be wrong.
    """
    networks, world = address_of(weights), np.empty(WORLD_SIZE, np.int64)
    opinions, scores = np.empty(52), np.empty(52)
    worths = np.zeros((len(numbers), games.legal.shape[1]), np.float32)
    stakes = np.full(len(numbers), CALL_PENCE, np.float32)
    for index, game in enumerate(numbers):
        row, actions = games.observations[game], np.flatnonzero(games.legal[game])
        fill_world(world, row, games.hidden[game], games.styles[game])
        setting, seat, state = setting_in(row), own_seat(row), auction_in(row)
        if row[_CALLING]:
            score_calls(networks, world[STYLE + seat], setting, state, world[seat], opinions)
            for action in actions:
                call = int(action) - FIRST_CALL
                earned = call_worth(networks, setting, state, call, world, scores)
                worths[index, action] = trust * opinions[call] + (1 - trust) * earned
            continue
        stakes[index] = pence_at_stake(setting, state, seat)
        if row[_NAMING]:
            for action in actions:
                table = first_table(setting, state, int(action) - FIRST_SUIT)
                worths[index, action] = table_worth(networks, setting, state, seat, table, world, scores)
            continue
        table = table_of(row, state)
        usual_card(networks, table, world, opinions)
        for card in actions:
            earned = table_worth(networks, setting, state, seat, after(table, int(card)), world, scores)
            worths[index, card] = trust * opinions[card] + (1 - trust) * earned
    return worths, stakes
