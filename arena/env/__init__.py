"""Solo Whist as arrays, for training bots. See `docs/training.md`."""

from importlib.util import find_spec
from typing import Any

from arena.env import layout
from arena.env.encoding import Encoded, action_of, decode, encode, load_weights, save_weights
from arena.env.layout import ACTIONS, OBSERVATION_SIZE, VERSION
from arena.env.vector import Step, VectorEnv
from arena.errors import missing_extra
from arena.rules import HouseRules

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
