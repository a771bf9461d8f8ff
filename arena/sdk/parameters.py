"""A Python bot's parameters."""

import os
import sys
from typing import Any

from arena.protocol import PARAMS_VARIABLE


def params(**defaults: float | str) -> dict[str, Any]:
    """The bot's parameters, by name.

    They are declared under `[params]` in `bot.toml`. A bot that has no `bot.toml` declares them here, with
    plain values: `PARAMS = params(solo_tricks=5.5)`.
    """
    import json  # most bots have none, and every start would pay for it

    if PARAMS_VARIABLE in os.environ:
        return defaults | dict(json.loads(os.environ[PARAMS_VARIABLE]))
    return defaults | _declared_beside(sys._getframe(1).f_globals.get("__file__", ""))


def _declared_beside(source: str) -> dict[str, Any]:
    """For a bot that the arena did not start: one in a unit test, or under a debugger."""
    import tomllib
    from pathlib import Path

    manifests = (folder / "bot.toml" for folder in Path(source).absolute().parents)
    text = next((path.read_text("utf-8-sig") for path in manifests if path.is_file()), "")
    return dict(tomllib.loads(text).get("params", {}))
