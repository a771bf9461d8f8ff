"""Observations as the network takes them: suit by suit, with the cards that have gone closed up.

So the best card that is left in a suit is always in the same slot, whatever its rank.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.env import layout

Bytes = NDArray[np.uint8]

# What a card that is still in play can be. For a critic, one that is out has its holder's place added.
MINE, WINNING, LOSING, SEEN, OUT = range(1, 6)
LOW_SLOTS = 5


class Features(NamedTuple):
    from_top: Any  # by game, suit and slot
    from_bottom: Any
    of_suits: Any  # by game, suit and fact. The first two facts are "is trumps" and "was led"
    of_game: Any


def part(observations: Bytes, start: int, *shape: int) -> Bytes:
    return observations[:, start : start + int(np.prod(shape))].reshape(-1, *shape)


def features_of(observations: Bytes, hidden: Bytes | None = None) -> tuple[Features, Bytes]:
    """Also gives, for each card, its slots from the top and from the bottom."""
    hand, turn_up = part(observations, layout.HAND, 4, 13), part(observations, layout.TURN_UP, 4, 13)
    played, trick = part(observations, layout.PLAYED, 4, 4, 13), part(observations, layout.TRICK, 4, 4, 13)
    winning, leader = part(observations, layout.WINNING, 4), part(observations, layout.LEADER, 4)
    games, is_out = np.arange(len(observations)), (part(observations, layout.TRICK_NUMBER, 4, 13) | hand) == 0
    shown = part(observations, layout.SHOWN, 3, 4, 13)
    out = OUT - (shown[:, 0] | shown[:, 1] | shown[:, 2] | turn_up)
    if hidden is not None:
        out = (OUT + hidden[:, 1] + 2 * hidden[:, 2]).reshape(-1, 4, 13)
    on_table = trick[:, 1] | trick[:, 2] | trick[:, 3]
    cards = MINE * hand + LOSING * on_table - trick[games, winning.argmax(1)] + is_out * out

    is_live = cards > 0
    below = (is_live.reshape(-1, 13).astype(np.float32) @ _BELOW).astype(np.uint8).reshape(-1, 4, 13)
    live = below[:, :, 12:] + is_live[:, :, 12:]
    slots = np.stack([np.where(is_live, live - 1 - below, 13), np.where(is_live, below, 13)], axis=1).astype(
        np.uint8
    )
    closed = np.zeros((len(games), 2, 4, 14), np.uint8)
    np.put_along_axis(closed, slots, cards[:, None], axis=3)

    is_calling = part(observations, layout.PHASE, 4)[:, :1]
    of_suits = [
        part(observations, layout.TRUMPS, 4) | is_calling * _count(turn_up),
        _count(trick[games, leader.argmax(1)]),
        *part(observations, layout.VOIDS, 4, 4).transpose(1, 0, 2)[1:],
        _count(hand),
        _count(is_out),
        *_count(played).transpose(1, 0, 2),
    ]
    of_game = [
        observations[:, layout.CALLED : layout.CALLED + 36],
        part(observations, layout.PASSED, 4, 10)[:, :, :4].reshape(-1, 16),
        observations[:, layout.PHASE : layout.TRUMPS],
        observations[:, layout.TRICKS_WON : layout.DEALT_SINGLY],
    ]
    features = Features(
        closed[:, 0, :, :13], closed[:, 1, :, :LOW_SLOTS], np.stack(of_suits, axis=2), np.hstack(of_game)
    )
    return features, slots.reshape(-1, 2, 52)


_BELOW = np.triu(np.ones((13, 13), np.float32), 1)


def _count(cards: NDArray[Any]) -> Bytes:
    """A product is many times quicker than a sum along so short an axis."""
    counts = cards.reshape(-1, 13).astype(np.float32) @ np.ones(13, np.float32)
    return np.asarray(counts.astype(np.uint8).reshape(cards.shape[:-1]))
