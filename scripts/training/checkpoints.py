"""What a training has done so far, kept so that a run that was stopped goes on exactly as it would have."""

import pickle
from pathlib import Path
from typing import Any

from arena.records.formats.export import replacing

State = dict[str, Any]


def resumed(checkpoint: Path, plan: dict[str, int], start: State) -> State:
    """The state in a checkpoint, or else `start` at step 0. `plan` has the options that it depends on."""
    if not checkpoint.exists():
        return start | {"plan": plan, "step": 0}
    state: State = pickle.loads(checkpoint.read_bytes())
    if state["plan"] != plan:
        raise SystemExit(
            f"error: {checkpoint} is from a run with {state['plan']}. Give those, or another folder."
        )
    return state


def keep(state: State, checkpoint: Path) -> None:
    with replacing(checkpoint) as draft:
        draft.write_bytes(pickle.dumps(state))
