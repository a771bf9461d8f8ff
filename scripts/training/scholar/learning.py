"""What both stages of training share: new weights, the policy, and batches of a few fixed sizes."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from arena.env import encode
from arena.env.layout import FIRST_CALL, FIRST_SUIT
from arena.sdk.practice import Table
from sample_bots.scholar.features import LOW_SLOTS, OUT, features_of
from sample_bots.scholar.network import inputs

Tree = Any
_EACH, _WHOLE = 128, 256
_BATCH_STEP = 128
# An action that is this much worse is tried about a third as often.
_CARD_TEMPERATURE, _CALL_TEMPERATURE = 0.02, 0.04


def new_weights(rng: np.random.Generator, kinds: int = OUT, more_facts: int = 0) -> dict[str, Any]:
    suits, game = inputs(np, features_of(encode([Table.from_seed().view()]).observations)[0], kinds)
    facts = game.shape[1] + more_facts
    shapes = {"suit": (suits.shape[2], _EACH), "game": (facts, _EACH), "pool": (3 * _EACH + facts, _WHOLE)}
    shapes |= {"think": (_WHOLE, _WHOLE), "choose": (_EACH, _EACH), "guide": (_WHOLE, _EACH)}
    weights = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {"cards": np.zeros((_EACH, 13 + LOW_SLOTS + 2)), "calls": np.zeros((_WHOLE, 10))}
    weights |= {
        f"{name}_bias": np.zeros(weights[name].shape[1])
        for name in ("suit", "pool", "think", "choose", "calls")
    }
    return {name: jnp.asarray(values, jnp.float32) for name, values in weights.items()}


def log_policy(worths: Any, legal: Any) -> Any:
    temperature = jnp.where(
        legal[:, FIRST_CALL:FIRST_SUIT].any(1, keepdims=True), _CALL_TEMPERATURE, _CARD_TEMPERATURE
    )
    return jax.nn.log_softmax(jnp.where(legal, worths / temperature, -1e9))


def drawn(log_chances: Any, rng: np.random.Generator) -> Any:
    totals = np.exp(np.asarray(log_chances)).cumsum(1)
    return (totals <= rng.random((len(totals), 1)) * totals[:, -1:]).sum(1)


def padded(games: Any) -> Any:
    """JAX compiles again for each size of batch, so some games are repeated to make a round number."""
    return np.resize(games, len(games) + -len(games) % _BATCH_STEP)
