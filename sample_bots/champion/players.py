"""The imagined players. Each sees only his own hand, and makes the move that his network scores highest.

`networks` is the address of the weights. `scores` is room for 52 numbers.
"""

import numpy as np

from arena.rules.auction import NOBODY
from arena.solver.compiling import count, highest
from sample_bots.champion.auction import HOLDERS, LEGAL, NEXT, STATES, TURN, Setting, best_suit, first_table
from sample_bots.champion.call_features import auction_rows, call_output, call_rows, hand_rows
from sample_bots.champion.card_features import (
    CARD_ROWS,
    card_output,
    card_rows,
    holding_of,
    situation,
    suit_rows,
    table_rows,
)
from sample_bots.champion.compiling import compiled
from sample_bots.champion.network import WIDTH, added, blank, score
from sample_bots.champion.styles import CALL_NETWORKS, CARD_NETWORKS
from sample_bots.champion.table import (
    ENOUGH_TRICKS,
    Integers,
    Reals,
    Table,
    after,
    exposed_cards,
    is_decided,
    legal_cards,
    lowest,
    outcome,
    suit_mask,
    tricks_lost,
    trump_count,
)

# A world is a row: the four hands as they were dealt, and then the style of each seat.
STYLE = 4
WORLD_SIZE = 8


@compiled
def score_calls(networks: int, style: int, setting: Setting, state: int, hand: int, scores: Reals) -> int:
    """Fills `scores` for the legal calls, and returns the best."""
    network = networks + WIDTH * CALL_NETWORKS[style]
    layer = added(network, blank(), hand_rows(hand, setting) + auction_rows(state, setting))
    legal, best, most = STATES[state, LEGAL], 0, -np.inf
    while legal:
        call = lowest(legal)
        legal &= legal - 1
        worth = score(network, layer, call_rows(state, call), call_output(state, call))
        scores[call] = worth
        if worth > most:
            best, most = call, worth
    return best


@compiled
def score_cards(
    networks: int, style: int, table: Table, hand: int, trumps_held: int, exposed: int, scores: Reals
) -> int:
    """Fills `scores` for the legal cards, and returns the best. `hand` may be only one suit of a hand."""
    network = networks + WIDTH * (CARD_NETWORKS[style] + CARD_ROWS * situation(table, hand))
    of_table = added(network, blank(), table_rows(table, hand, trumps_held))
    legal, best, most = legal_cards(table, hand), 0, -np.inf
    while legal:
        holding = holding_of(table, hand, lowest(legal) // 13, exposed)
        legal &= ~suit_mask(holding.suit)
        of_suit = added(network, of_table, suit_rows(table, holding, trumps_held))
        ranks = holding.mine
        while ranks:
            rank = lowest(ranks)
            ranks &= ranks - 1
            card, worth = (
                13 * holding.suit + rank,
                score(network, of_suit, card_rows(holding, rank), card_output(holding)),
            )
            scores[card] = worth
            if worth > most:
                best, most = card, worth
    return best


@compiled
def usual_card(networks: int, table: Table, world: Integers, scores: Reals) -> int:
    hand, style = world[table.turn] & table.unplayed, world[STYLE + table.turn]
    return score_cards(
        networks, style, table, hand, trump_count(table, hand), exposed_cards(table, world), scores
    )


@compiled
def _are_equals(table: Table, cards: int) -> bool:
    """Whether they are of one suit, with no other card in play between them."""
    top, bottom = highest(cards), lowest(cards)
    live = table.unplayed | (1 << table.best if table.place else 0)
    return top // 13 == bottom // 13 and live & (2 << top) - (1 << bottom) == cards


@compiled
def _sure_tricks(table: Table, world: Integers, side: int) -> int:
    """The most trumps that one seat of a side holds above all those of the other side."""
    trumps, foes = table.unplayed & suit_mask(table.trumps), 0
    for seat in range(4):
        foes |= 0 if side >> seat & 1 else world[seat]
    masters, most = trumps & -(1 << highest(foes & trumps) + 1), 0
    for seat in range(4):
        most = max(most, count(world[seat] & masters))
    return most


@compiled
def play_out(networks: int, table: Table, world: Integers, margin: int, scores: Reals) -> int:
    """The `outcome`. Play stops once a contract is sure to be made or lost, with `margin` tricks to spare."""
    while table.unplayed:
        if table.place == 0 and table.aim == ENOUGH_TRICKS:
            least = table.taken + _sure_tricks(table, world, table.declarers)
            most = 13 - tricks_lost(table) - _sure_tricks(table, world, ~table.declarers)
            if least >= table.goal + margin or least == most:
                return least
            if most < table.goal - margin:
                return most
        elif table.place == 0 and is_decided(table):
            break
        legal = legal_cards(table, world[table.turn] & table.unplayed)
        table = after(
            table, lowest(legal) if _are_equals(table, legal) else usual_card(networks, table, world, scores)
        )
    return outcome(table)


@compiled
def call_out(networks: int, setting: Setting, state: int, world: Integers, scores: Reals) -> int:
    """The state in which the auction ends."""
    while STATES[state, TURN] != NOBODY:
        seat = STATES[state, TURN]
        call = score_calls(networks, world[STYLE + seat], setting, state, world[seat], scores)
        state = STATES[state, NEXT + call]
    return state


@compiled
def usual_opening(setting: Setting, state: int, world: Integers) -> Table:
    """The table after a finished auction. A caller who may name trumps names his best suit."""
    caller = max(highest(STATES[state, HOLDERS]), 0)
    return first_table(setting, state, best_suit(world[caller]))
