"""The network. One set of weights reads every suit, so what it learns of spades holds for clubs.

`xp` is NumPy in the bot, and JAX's NumPy in training.
"""

from collections.abc import Callable, Mapping
from typing import Any

from sample_bots.scholar.features import LOW_SLOTS, OUT, Features

Weights = Mapping[str, Any]
# Where `Features.of_game` has the declarers, and the tricks won.
_DECLARERS, _WON = slice(70, 74), slice(74, 78)


def inputs(xp: Any, features: Features, kinds: int = OUT) -> tuple[Any, Any]:
    """Those for each suit, and those for the game. All are multiples of a quarter."""

    def each_of(values: Any, choices: Any) -> Any:
        return (values[..., None] == choices).reshape(*values.shape[:-1], -1)

    kind, counts, game = xp.arange(1, kinds + 1), features.of_suits[..., 5:], features.of_game
    suits = [
        features.of_suits[..., :5],
        each_of(features.from_top, kind),
        each_of(features.from_bottom, kind),
    ]
    suits += [counts[..., :1] > xp.arange(8), counts[..., 1:2] > xp.arange(11), counts[..., 2:] * 0.25]
    won = game[:, _WON]
    theirs = (won * game[:, _DECLARERS]).sum(1, keepdims=True)
    sides = xp.concatenate([theirs, won.sum(1, keepdims=True) - theirs], 1)
    whole = [game[:, : _WON.start], won * 0.25, game[:, _WON.stop :], each_of(sides, xp.arange(10))]
    return xp.concatenate(suits, 2), xp.concatenate(whole, 1)


def trunk(xp: Any, weights: Weights, suits: Any, game: Any, fire: Callable[[Any], Any]) -> tuple[Any, Any]:
    """What it makes of each suit, and of the whole position. `fire` is applied to each layer."""
    each = fire(_by_suit(suits, weights["suit"]) + (game @ weights["game"] + weights["suit_bias"])[:, None])
    pooled = [each.sum(1) * 0.5, *((each * suits[:, :, mark, None]).sum(1) for mark in (0, 1)), game]
    whole = fire(xp.concatenate(pooled, 1) @ weights["pool"] + weights["pool_bias"])
    return each, whole + fire(whole @ weights["think"] + weights["think_bias"])


def worths(xp: Any, weights: Weights, features: Features, slots: Any, fire: Callable[[Any], Any]) -> Any:
    """How good each action is. Only the differences between the legal ones mean anything."""
    each, whole = trunk(xp, weights, *inputs(xp, features), fire)
    each = fire(
        _by_suit(each, weights["choose"]) + (whole @ weights["guide"] + weights["choose_bias"])[:, None]
    )
    by_slot = _by_suit(each, weights["cards"])
    slots = slots.reshape(-1, 2, 4, 13)
    from_top = xp.take_along_axis(by_slot[..., :13], xp.minimum(slots[:, 0], 12), 2)
    from_bottom = xp.take_along_axis(by_slot[..., 13:-1], xp.minimum(slots[:, 1], LOW_SLOTS), 2)
    calls = whole @ weights["calls"] + weights["calls_bias"]
    return xp.concatenate([(from_top + from_bottom).reshape(-1, 52), calls, by_slot[..., -1]], 1)


def _by_suit(values: Any, weights: Any) -> Any:
    return (values.reshape(-1, values.shape[2]) @ weights).reshape(len(values), 4, -1)
