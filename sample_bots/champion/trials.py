"""Tries each choice in each world, and gives what it earns there."""

import numpy as np

from arena.solver.compiling import highest, kept
from sample_bots.champion.auction import HOLDERS, NEXT, STANDING, STATES, TURN, Setting, first_table
from sample_bots.champion.cache import CACHE
from sample_bots.champion.compiling import compiled
from sample_bots.champion.network import Weights, address_of
from sample_bots.champion.players import call_out, play_out, score_cards, usual_card, usual_opening
from sample_bots.champion.styles import EXPERT
from sample_bots.champion.table import (
    EVERY_TRICK,
    Integers,
    Reals,
    Table,
    after,
    exposed_cards,
    is_decided,
    suit_mask,
    table_in,
    trump_count,
)


@kept("void(int64, int64, int64, int64, int64[:, ::1])", CACHE)
def retrace(turn_up: int, all_pass: int, state: int, named: int, plays: Integers) -> None:
    """Begins each row with the table as it was before the card that ends the row."""
    table = first_table(Setting(turn_up, all_pass), state, named)
    for row in range(len(plays)):
        for column in range(len(table)):
            plays[row, column] = table[column]
        table = after(table, plays[row, -1])


@kept("void(int8[:, ::1], int64[:, ::1], int64[::1], float64[::1])", CACHE)
def first_impressions(weights: Weights, plays: Integers, hands: Integers, scores: Reals) -> None:
    """Fills `scores` with what the expert thinks of each legal card, at the table in the last row."""
    table = table_in(plays, len(plays) - 1)
    hand, exposed = hands[table.turn] & table.unplayed, exposed_cards(table, hands)
    score_cards(address_of(weights), EXPERT, table, hand, trump_count(table, hand), exposed, scores)


@compiled
def _trumps_drawn(networks: int, table: Table, world: Integers, scores: Reals) -> Table:
    """A declared abundance is too rare for the expert to have learned that the caller must draw trumps."""
    while table.aim == EVERY_TRICK and not is_decided(table):
        trumps = table.unplayed & suit_mask(table.trumps)
        callers = trumps & world[highest(table.declarers)]
        if callers in (0, trumps):
            break
        table = after(table, usual_card(networks, table, world, scores) if table.place else highest(callers))
    return table


@kept("void(int8[:, ::1], int64[:, ::1], int64[:, ::1], int64, int64[:, ::1])", CACHE)
def try_tables(weights: Weights, tables: Integers, worlds: Integers, margin: int, outcomes: Integers) -> None:
    """Fills `outcomes`, by table and world."""
    networks, scores = address_of(weights), np.empty(52)
    for drawn in range(len(worlds)):
        world = worlds[drawn]
        for index in range(len(tables)):
            table = _trumps_drawn(networks, table_in(tables, index), world, scores)
            outcomes[index, drawn] = play_out(networks, table, world, margin, scores)


@kept(
    "void(int8[:, ::1], int64, int64, int64, int64[::1], int64[:, ::1], float64[:, :, ::1], int64, "
    "float64[:, ::1])",
    CACHE,
)
def try_calls(
    weights: Weights,
    turn_up: int,
    all_pass: int,
    state: int,
    calls: Integers,
    worlds: Integers,
    payoffs: Reals,
    margin: int,
    pence: Reals,
) -> None:
    """Fills `pence`, by call and world, for the seat whose turn it is."""
    networks, scores = address_of(weights), np.empty(52)
    setting, seat = Setting(turn_up, all_pass), STATES[state, TURN]
    for drawn in range(len(worlds)):
        world = worlds[drawn]
        for index in range(len(calls)):
            end = call_out(networks, setting, STATES[state, NEXT + calls[index]], world, scores)
            table = _trumps_drawn(networks, usual_opening(setting, end, world), world, scores)
            result = play_out(networks, table, world, margin, scores)
            pence[index, drawn] = payoffs[STATES[end, STANDING], STATES[end, HOLDERS] >> seat & 1, result]
