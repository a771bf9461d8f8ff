"""What the environments for PettingZoo and Gymnasium share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from arena.env.layout import OBSERVATION_SIZE, STAKES, TRICK_NUMBER, TRICKS_WON
from arena.records.wording import position_lines
from arena.sdk.practice import Table

RENDER_MODES = ["ansi", "human"]


def observation_box(count: int = 1) -> spaces.Space[Any]:
    """The space of this many observations, one after another."""
    highest = np.ones(OBSERVATION_SIZE, np.uint8)
    highest[TRICK_NUMBER : TRICK_NUMBER + 52] = 13
    highest[TRICKS_WON : TRICKS_WON + 4] = 13
    highest[STAKES:] = 255
    return spaces.Box(0, np.tile(highest, count), dtype=np.uint8)


def checked_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
    return render_mode


def render_table(table: Table, render_mode: str | None) -> str | None:
    text = f"Pence: {table.payoffs}" if table.is_over else "\n".join(position_lines(table.view()))
    if render_mode == "human":
        print(text)
    return text if render_mode == "ansi" else None
