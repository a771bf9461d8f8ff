"""The kinds of player that may be at the table, and the networks that have learned to move like them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sample_bots.champion.call_features import CALL_ROWS
from sample_bots.champion.card_features import CARD_ROWS, SITUATIONS
from sample_bots.champion.network import WIDTH, Weights
from sample_bots.champion.table import Reals

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")

# Whose calls and whose cards there are networks for. `bold` plays its cards as `steady` does. The expert
# copies nobody: it has learned from the pence that each move wins.
CALLERS = ("expert", "steady", "bold", "novice")
PLAYERS = ("expert", "steady", "novice")
ROWS_OF_A_PLAYER = SITUATIONS * CARD_ROWS
ROWS = len(CALLERS) * CALL_ROWS + len(PLAYERS) * ROWS_OF_A_PLAYER

# A move is `exp(sharpness * score)` times as likely as one that scores 0.
SHARPNESS_OF_A_COPY = 8.0
_SHARPNESS_OF_EXPERT_CARDS = 15.0


def calls_of(caller: str) -> slice:
    first = CALLERS.index(caller) * CALL_ROWS
    return slice(first, first + CALL_ROWS)


def cards_of(player: str) -> slice:
    first = len(CALLERS) * CALL_ROWS + PLAYERS.index(player) * ROWS_OF_A_PLAYER
    return slice(first, first + ROWS_OF_A_PLAYER)


class Style(NamedTuple):
    share: float  # of the seats at a mixed table
    caller: str
    call_sharpness: float
    odd_calls: float  # the share of its calls that are made at random
    player: str
    odd_cards: float


STYLES = (
    Style(0.23, "expert", 15.0, 0.015, "expert", 0.06),
    Style(0.25, "steady", SHARPNESS_OF_A_COPY, 0.001, "steady", 0.004),
    Style(0.25, "bold", SHARPNESS_OF_A_COPY, 0.001, "steady", 0.004),
    Style(0.25, "novice", SHARPNESS_OF_A_COPY, 0.001, "novice", 0.004),
    # A careless stranger. Without him, an odd move would be taken for proof of an odd hand.
    Style(0.02, "expert", 4.0, 0.05, "expert", 0.5),
)
EXPERT = 0

SHARES = np.array([style.share for style in STYLES])
IS_STRANGER = np.array([style.player == "expert" for style in STYLES])
CALL_NETWORKS = np.array([calls_of(style.caller).start for style in STYLES])
CARD_NETWORKS = np.array([cards_of(style.player).start for style in STYLES])
CALL_SHARPNESS = np.array([style.call_sharpness for style in STYLES])
CARD_SHARPNESS = np.array(
    [_SHARPNESS_OF_EXPERT_CARDS if style.player == "expert" else SHARPNESS_OF_A_COPY for style in STYLES]
)
ODD_CALLS = np.array([style.odd_calls for style in STYLES])
ODD_CARDS = np.array([style.odd_cards for style in STYLES])


def empty_weights() -> Weights:
    """Each row is one line of the processor's cache."""
    memory = np.zeros((ROWS + 1) * WIDTH, np.int8)
    start = -memory.ctypes.data % WIDTH
    return memory[start : start + ROWS * WIDTH].reshape(ROWS, WIDTH)


@cache
def shipped_weights() -> Weights:
    weights = empty_weights()
    with np.load(WEIGHTS_FILE) as file:
        weights[:] = file["weights"]
    return weights


@cache
def shipped_edges() -> Reals:
    """The share of the expert's narrow losses that the champion saves, by contract and side."""
    with np.load(WEIGHTS_FILE) as file:
        return np.asarray(file["edges"])
