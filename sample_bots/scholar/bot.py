"""The scholar's decisions: the legal move that its network thinks best."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from arena.env import decode, encode, load_weights
from arena.sdk import Bot, Call, Card, Move, Suit, View
from sample_bots.scholar.features import features_of
from sample_bots.scholar.network import worths

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
# Weights and layers are whole multiples of these steps, so every sum is exact in 64 bits. A library adds in
# another order for another size of batch, and rounding errors could otherwise change a close choice.
WEIGHT_STEP, _LAYER_STEP = 2.0**-20, 2.0**-12


class Scholar(Bot):
    def __init__(self, weights: str | PathLike[str] = WEIGHTS_FILE) -> None:
        self._weights = {name: whole * WEIGHT_STEP for name, whole in load_weights(weights).items()}

    def worths(self, observations: NDArray[np.uint8]) -> NDArray[np.float64]:
        """For each observation, how good the network thinks each action is."""
        return np.asarray(worths(np, self._weights, *features_of(observations), _fire))

    def decide_batch(self, views: Sequence[View]) -> list[Move]:
        observations, legal = encode(views)
        actions = legal.argmax(1)
        if (has_choice := legal.sum(1) > 1).any():
            judged = self.worths(observations[has_choice])
            actions[has_choice] = np.where(legal[has_choice], judged, -np.inf).argmax(1)
        return list(map(decode, actions.tolist()))

    def call(self, view: View) -> Call:
        return cast(Call, Scholar.decide_batch(self, [view])[0])

    def name_trumps(self, view: View) -> Suit:
        return cast(Suit, Scholar.decide_batch(self, [view])[0])

    def play(self, view: View) -> Card:
        return cast(Card, Scholar.decide_batch(self, [view])[0])


def _fire(values: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.rint(np.maximum(values, 0) / _LAYER_STEP) * _LAYER_STEP)
