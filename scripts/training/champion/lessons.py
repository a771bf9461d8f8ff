"""Decisions to learn from, each as the rows that a network would add up for each of its legal moves."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sample_bots.champion.auction import CALLS, Setting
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
from sample_bots.champion.network import Rows
from sample_bots.champion.table import Table, legal_cards, trump_count
from training.compiling import compiled

MOST_MOVES = 13
ROWS_OF_A_MOVE = 16  # the last is its output


class Lessons(NamedTuple):
    rows: NDArray[np.uint16]  # by lesson, choice and row
    moves: NDArray[np.int8]  # by lesson and choice
    wanted: NDArray[np.float32]  # likewise: what the move earned, or 1 if a bot that is copied made it
    choices: NDArray[np.int8]  # by lesson: how many it has


def room_for(count: int) -> Lessons:
    return Lessons(
        rows=np.zeros((count, MOST_MOVES, ROWS_OF_A_MOVE), np.uint16),
        moves=np.zeros((count, MOST_MOVES), np.int8),
        wanted=np.zeros((count, MOST_MOVES), np.float32),
        choices=np.zeros(count, np.int8),
    )


@compiled
def _add_choice(lessons: Lessons, lesson: int, move: int, first_row: int, rows: Rows) -> None:
    choice = lessons.choices[lesson]
    for index in range(ROWS_OF_A_MOVE):
        lessons.rows[lesson, choice, index] = first_row + rows[index]
    lessons.moves[lesson, choice] = move
    lessons.choices[lesson] += 1


@compiled
def write_calls(lessons: Lessons, lesson: int, setting: Setting, state: int, hand: int, calls: int) -> None:
    lessons.choices[lesson] = 0
    shared = hand_rows(hand, setting) + auction_rows(state, setting)
    for call in range(CALLS):
        if calls >> call & 1:
            _add_choice(
                lessons, lesson, call, 0, (*shared, *call_rows(state, call), call_output(state, call))
            )


@compiled
def write_cards(lessons: Lessons, lesson: int, table: Table, hand: int, exposed: int) -> None:
    lessons.choices[lesson] = 0
    legal, trumps_held = legal_cards(table, hand), trump_count(table, hand)
    first_row, of_table = CARD_ROWS * situation(table, hand), table_rows(table, hand, trumps_held)
    for card in range(52):
        if legal >> card & 1:
            holding = holding_of(table, hand, card // 13, exposed)
            own = suit_rows(table, holding, trumps_held) + card_rows(holding, card % 13)
            _add_choice(lessons, lesson, card, first_row, (*of_table, *own, card_output(holding)))
