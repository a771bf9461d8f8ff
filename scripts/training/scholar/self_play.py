"""The second stage: it learns from the pence that it really wins, with a critic that sees all the cards.

The coach assumes that the scholar will go on as the expert would. This stage has no such blind spot.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from sample_bots.champion.styles import STYLES
from sample_bots.scholar.features import OUT, features_of
from sample_bots.scholar.network import inputs, trunk, worths
from training.scholar.learning import Tree, drawn, log_policy, new_weights, padded
from training.scholar.tables import Tables
from training.worths import CALL_PENCE

_ACTOR_RATE, _CRITIC_RATE = 2e-5, 1e-3
_CRITIC_KINDS = OUT + 2
_CRITIC_ALONE = 0.15  # the share of the stage in which only the critic learns
_STEPS_IN_A_ROUND, _BATCH = 96, 4096
# Proximal policy optimisation, with generalised advantages and a pull towards the policy that
# played the round.
_CLIP, _TRACE, _PULL = 0.2, 0.8, 0.01
_OPTIMISER = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam(b2=0.99))


def self_play(state: dict[str, Tree], tables: Tables, steps: int, rng: np.random.Generator) -> Iterator[None]:
    """Yields after each round, with `state` up to date. `steps` counts rounds."""
    if "critic" not in state:
        state["critic"] = new_weights(rng, _CRITIC_KINDS, 3 * len(STYLES))
        state |= {f"{name}_moments": _OPTIMISER.init(state[name]) for name in ("weights", "critic")}

    losses = {"weights": _actor_loss, "critic": _critic_loss}
    while True:
        progress, played = state["step"] / steps, _play(state, tables, rng)
        rates = {"critic": _CRITIC_RATE, "weights": _ACTOR_RATE * (progress >= _CRITIC_ALONE)}
        order = rng.permutation(len(played["action"]))
        size = min(_BATCH, 1 << len(order).bit_length() - 1)
        for start in range(0, len(order) - size + 1, size):
            batch = jax.tree.map(lambda values, rows=order[start : start + size]: values[rows], played)
            for name in filter(rates.get, rates):
                rate = rates[name] * min(1, 2 * (1 - progress))
                state[name], state[f"{name}_moments"] = _learn(
                    losses[name], state[name], state[f"{name}_moments"], rate, batch
                )
        yield


@partial(jax.jit, static_argnums=0)
def _learn(loss: Any, weights: Tree, moments: Tree, rate: float, batch: Tree) -> tuple[Tree, Tree]:
    updates, moments = _OPTIMISER.update(jax.grad(loss)(weights, batch), moments)
    return jax.tree.map(lambda weight, update: weight - rate * update, weights, updates), moments


def _play(state: dict[str, Tree], tables: Tables, rng: np.random.Generator) -> Tree:
    """The learner's choices in one round, each with its advantage."""
    history = []
    for _ in range(_STEPS_IN_A_ROUND):
        now, games, count = tables.now, padded(tables.choosing), len(tables.choosing)
        features, slots = features_of(now.observations[games])
        all_seen = features_of(now.observations[games], tables.hidden[games])[0]
        rivals = (tables.by_place[games, 1:, None] == np.arange(len(STYLES))).reshape(len(games), -1)
        batch = {
            "features": features,
            "slots": slots,
            "legal": now.legal[games],
            "all_seen": all_seen,
            "rivals": rivals,
        }
        batch["before"], batch["value"] = _judge(state["weights"], state["critic"], batch)
        batch = jax.tree.map(lambda values, count=count: np.asarray(values)[:count], batch)
        batch["action"] = drawn(batch["before"], rng)
        tables.step(batch["action"])
        history.append((batch, games[:count], now.seats[games[:count]], tables.now.done, tables.now.payoffs))
    following = np.full(
        (tables.count, 4), np.nan, np.float32
    )  # by game and seat: what comes of its next choice
    for batch, games, seats, done, payoffs in reversed(history):
        following[done] = payoffs[done] / CALL_PENCE
        batch["return"] = ahead = following[games, seats]
        following[games, seats] = np.where(
            np.isnan(ahead), batch["value"], _TRACE * ahead + (1 - _TRACE) * batch["value"]
        )
    played = jax.tree.map(lambda *parts: np.concatenate(parts), *(batch for batch, *_ in history))
    is_known = ~np.isnan(played["return"])
    return jax.tree.map(lambda values: values[is_known], played)


def _value(critic: Tree, batch: Tree) -> Any:
    suits, game = inputs(jnp, batch["all_seen"], _CRITIC_KINDS)
    _, whole = trunk(jnp, critic, suits, jnp.concatenate([game, batch["rivals"]], 1), jax.nn.relu)
    return whole @ critic["calls"][:, 0] + critic["calls_bias"][0]


def _log_chances(weights: Tree, batch: Tree) -> Any:
    return log_policy(worths(jnp, weights, batch["features"], batch["slots"], jax.nn.relu), batch["legal"])


@jax.jit
def _judge(weights: Tree, critic: Tree, batch: Tree) -> tuple[Any, Any]:
    return _log_chances(weights, batch), _value(critic, batch)


def _critic_loss(critic: Tree, batch: Tree) -> Any:
    return ((_value(critic, batch) - batch["return"]) ** 2).mean()


def _actor_loss(weights: Tree, batch: Tree) -> Any:
    log_chances, advantage = _log_chances(weights, batch), batch["return"] - batch["value"]
    change = jnp.where(batch["legal"], log_chances - batch["before"], 0)
    ratio = jnp.exp(jnp.take_along_axis(change, batch["action"][:, None], 1)[:, 0])
    gain = jnp.minimum(ratio * advantage, ratio.clip(1 - _CLIP, 1 + _CLIP) * advantage)
    return (_PULL * (jnp.exp(log_chances) * change).sum(1) - gain).mean()
