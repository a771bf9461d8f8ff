"""The first stage: the scholar plays, and learns to give each move the worth that its coach gives."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from sample_bots.champion.styles import shipped_weights
from sample_bots.scholar.features import features_of
from sample_bots.scholar.network import worths
from training.scholar.coach import coached
from training.scholar.learning import Tree, drawn, log_policy, new_weights, padded
from training.scholar.tables import Tables
from training.worths import CALL_PENCE

_LEARNING_RATE = 1.5e-3
# The moves that it would make matter most, but it must not forget the others.
_ATTENTION_TO_ANY = 0.06
# How far the coach trusts the expert's opinion, as the stage goes on. That is quick to learn, but is a limit.
_TRUST = (0.0, 0.3, 0.7), (0.9, 0.9, 0.5)


def imitate(state: dict[str, Tree], tables: Tables, steps: int, rng: np.random.Generator) -> Iterator[None]:
    """Yields after each step, with `state` up to date."""
    optimiser, learn = _learner(steps)
    if "weights" not in state:
        state["weights"] = new_weights(rng)
        state["optimiser"] = optimiser.init(state["weights"])
    while True:
        now, games = tables.now, padded(tables.choosing)
        trust = float(np.interp(state["step"] / steps, *_TRUST))
        advice = coached(shipped_weights(), tables.games, games, trust)
        batch = (*features_of(now.observations[games]), now.legal[games], *advice)
        state["weights"], state["optimiser"], log_chances = learn(state["weights"], state["optimiser"], batch)
        tables.step(drawn(np.asarray(log_chances)[: len(tables.choosing)], rng))
        yield


@cache
def _learner(steps: int) -> tuple[Any, Any]:
    rate = optax.warmup_cosine_decay_schedule(
        0, _LEARNING_RATE, min(300, steps // 2), steps, _LEARNING_RATE / 100
    )
    optimiser = optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(rate, b2=0.99, weight_decay=0.02))

    def learn(weights: Tree, moments: Tree, batch: Tree) -> tuple[Tree, Tree, Any]:
        gradients, log_chances = jax.grad(_loss, has_aux=True)(weights, *batch)
        updates, moments = optimiser.update(gradients, moments, weights)
        return optax.apply_updates(weights, updates), moments, log_chances

    return optimiser, jax.jit(learn)


def _loss(weights: Tree, features: Any, slots: Any, legal: Any, wanted: Any, stakes: Any) -> tuple[Any, Any]:
    """The luck of the deal is common to all the moves, so only their differences are fitted."""
    judged = worths(jnp, weights, features, slots, jax.nn.relu)
    log_chances = jax.lax.stop_gradient(log_policy(judged, legal))
    attention = legal * (jnp.exp(jax.nn.log_softmax(log_chances / 5)) + _ATTENTION_TO_ANY)
    attention /= attention.sum(1, keepdims=True)
    errors = judged - wanted
    errors -= (attention * errors).sum(1, keepdims=True)
    return (jnp.sqrt(stakes / CALL_PENCE) * (attention * errors**2).sum(1)).mean(), log_chances
