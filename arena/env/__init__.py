"""Solo Whist as arrays, for training bots. See `docs/training.md`."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from arena.env import layout
from arena.env.encoding import Encoded, action_of, decode, encode, load_weights, save_weights
from arena.env.layout import ACTIONS, OBSERVATION_SIZE, VERSION
from arena.env.vector import Step, VectorEnv
from arena.errors import missing_extra
from arena.rules import HouseRules, Seat
from arena.sdk.bot import Bot

__all__ = [
    "ACTIONS",
    "OBSERVATION_SIZE",
    "VERSION",
    "Encoded",
    "Step",
    "VectorEnv",
    "action_of",
    "decode",
    "encode",
    "env",
    "gym_env",
    "layout",
    "load_weights",
    "save_weights",
]


def env(rules: HouseRules | None = None, render_mode: str | None = None) -> Any:
    """A PettingZoo environment, in which the agents take turns."""
    if find_spec("pettingzoo") is None:
        raise missing_extra("arena.env.env()", "env")
    from pettingzoo.utils import OrderEnforcingWrapper

    from arena.env.petting_zoo import SoloWhist

    return OrderEnforcingWrapper(SoloWhist(rules or HouseRules(), render_mode))


def gym_env(
    bots: Mapping[Seat, Bot] | Sequence[Bot | None] | None = None,
    rules: HouseRules | None = None,
    render_mode: str | None = None,
) -> Any:
    """A Gymnasium environment for one seat, by default among the house bots.

    Three bots change places from game to game. To fix the seats, list four, with `None` for yours.
    """
    if find_spec("gymnasium") is None:
        raise missing_extra("arena.env.gym_env()", "env")
    from arena.env.one_seat import OneSeat
    from sample_bots.bold import Bold
    from sample_bots.novice import Novice
    from sample_bots.steady import Steady

    if bots is None:
        bots = [Steady(), Bold(), Novice()]
    return OneSeat(bots, rules or HouseRules(), render_mode)
