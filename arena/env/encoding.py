"""Views as arrays, and actions as moves. The same calls serve in training and in a bot."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from operator import index
from os import PathLike
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.env.layout import ACTIONS, FIRST_CALL, FIRST_SUIT, OBSERVATION_SIZE, VERSION
from arena.env.many_games import MOVES
from arena.env.writer import ObservationWriter
from arena.rules import Call, Card, Move, Suit, View

_FIRST_ACTIONS: dict[type, int] = {Card: 0, Call: FIRST_CALL, Suit: FIRST_SUIT}
_VERSION_KEY = "encoding_version"


class Encoded(NamedTuple):
    """A row for each view."""

    observations: NDArray[np.uint8]
    legal: NDArray[np.bool_]


def encode(views: Iterable[View]) -> Encoded:
    if isinstance(views, View):
        raise TypeError("encode takes a list of views. For one, write encode([view])")
    writer = ObservationWriter()
    for view in views:
        writer.add(view)
    observations, legal = writer.take()
    return Encoded(  # of copies, so that a program may write to them
        np.frombuffer(observations, np.uint8).reshape(-1, OBSERVATION_SIZE).copy(),
        np.frombuffer(legal, np.bool_).reshape(-1, ACTIONS).copy(),
    )


def decode(action: SupportsIndex) -> Move:
    """The card, call or suit that an action stands for."""
    if np.ndim(action):  # type: ignore[arg-type]
        raise ValueError("decode takes one action. For many, write [decode(action) for action in actions]")
    if not 0 <= (number := index(action)) < ACTIONS:
        raise ValueError(f"there is no action {number}: they go from 0 to {ACTIONS - 1}")
    return MOVES[number]


def action_of(move: Move) -> int:
    if type(move) not in _FIRST_ACTIONS:
        raise TypeError(f"a move is a Card, a Call or a Suit, not {move!r}")
    return _FIRST_ACTIONS[type(move)] + int(move)


def save_weights(path: str | PathLike[str], weights: Mapping[str, ArrayLike]) -> None:
    """Writes named arrays to an .npz file, with the version of the encoding that they were trained on."""
    arrays: dict[str, Any] = {name: _numbers(name, value) for name, value in weights.items()}
    arrays[_VERSION_KEY] = VERSION
    with open(path, "wb") as file:
        np.savez_compressed(file, **arrays)


def _numbers(name: str, value: ArrayLike) -> NDArray[Any]:
    """NumPy would pickle anything else, and then refuse to load it."""
    with suppress(ValueError):
        if not (array := np.asarray(value)).dtype.hasobject:
            return array
    raise ValueError(f"{name!r} is not an array of numbers. Give each array a name of its own")


def load_weights(path: str | PathLike[str]) -> dict[str, NDArray[Any]]:
    """Reads what `save_weights` wrote. Weights for another encoding would play nonsense, and are refused."""
    with np.load(path) as file:
        weights = dict(file)
    if (found := weights.pop(_VERSION_KEY, None)) is None:
        raise ValueError(
            f"{path} does not say which encoding it is for. Write it with arena.env.save_weights"
        )
    if found != VERSION:
        raise ValueError(
            f"{path} is for version {found} of the encoding, and this arena has version {VERSION}. "
            f"Train it again"
        )
    return weights
