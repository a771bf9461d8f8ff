"""Trains `scholar`, and writes its weights. Run it again with the same folder to go on after a stop."""

import argparse
import time
from pathlib import Path
from typing import Any

import jax
import numpy as np

from arena.env import save_weights
from arena.records.formats.export import replacing
from sample_bots.scholar.bot import WEIGHT_STEP, WEIGHTS_FILE
from training.checkpoints import keep, resumed
from training.scholar.imitation import imitate
from training.scholar.self_play import self_play
from training.scholar.tables import Tables

# A stage's games are dealt afresh at each of its checkpoints, so a run that was stopped goes on exactly.
_STAGES = {"imitation": (imitate, 2_000), "self_play": (self_play, 12)}


def main() -> None:
    parser = argparse.ArgumentParser("scripts/train-scholar", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("runs/scholar"), help="for checkpoints")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=3_400, help="played side by side")
    parser.add_argument("--imitation", type=int, default=24_000, metavar="STEPS")
    parser.add_argument("--self-play", type=int, default=60, metavar="ROUNDS")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    state: dict[str, Any] = {"cpu_seconds": 0.0}
    for number, stage in enumerate(_STAGES):
        plan = {key: getattr(options, key) for key in ("seed", "games", *list(_STAGES)[: number + 1])}
        checkpoint = options.folder / f"{stage}.pickle"
        state = resumed(checkpoint, plan, state)
        _train(stage, number, state, checkpoint)
    _write(state, options.out)
    print(f"Wrote {options.out}, after {state['cpu_seconds'] / 3600:.2f} hours of CPU time.")


def _train(stage: str, number: int, state: dict[str, Any], checkpoint: Path) -> None:
    (learn, between_checkpoints), plan = _STAGES[stage], state["plan"]
    while (first := state["step"]) < plan[stage]:
        began, rng = time.process_time(), np.random.default_rng([plan["seed"], number, first])
        tables = Tables(plan["games"], f"training {plan['seed']} {stage} {first}", rng)
        steps = learn(state, tables, plan[stage], rng)
        while state["step"] < min(first + between_checkpoints, plan[stage]):
            next(steps)
            state["step"] += 1
        state["cpu_seconds"] += time.process_time() - began
        keep(jax.device_get(state), checkpoint)
        _write(state, checkpoint.with_suffix(".npz"))
        print(
            f"{stage}: {state['step']:,} of {plan[stage]:,}, {state['cpu_seconds']:,.0f} s of CPU time",
            flush=True,
        )


def _write(state: dict[str, Any], path: Path) -> None:
    with replacing(path) as draft:
        save_weights(
            draft,
            {
                name: np.rint(np.asarray(w) / WEIGHT_STEP).astype(np.int32)
                for name, w in state["weights"].items()
            },
        )


main()
