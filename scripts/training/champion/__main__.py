"""Trains `champion`, and writes its weights. Run it again with the same folder to go on after a stop."""

import argparse
import time
from pathlib import Path

import numpy as np

from arena.records.formats.export import replacing
from sample_bots.champion.styles import WEIGHTS_FILE, empty_weights
from training.champion.edges import count_games, edges_of
from training.champion.stages import copy_calls, copy_cards, practise
from training.checkpoints import State, keep, resumed

_BOARDS_BETWEEN_CHECKPOINTS = 200


def main() -> None:
    parser = argparse.ArgumentParser("scripts/train-champion", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("runs/champion"), help="for checkpoints")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--watch", type=int, default=2_000_000, metavar="MOVES", help="of each kind, to copy")
    parser.add_argument("--practice", type=int, default=36_000, metavar="STEPS")
    parser.add_argument(
        "--boards", type=int, default=2_000, help="to measure its edges on, from all four seats"
    )
    parser.add_argument("--checkpoint-every", type=int, default=1_000, metavar="STEPS")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    if options.boards < 1:
        parser.error("--boards must be at least 1")
    state: State = {"cpu_seconds": 0.0, "weights": empty_weights()}

    plan = {"seed": options.seed, "watch": options.watch}
    for stage, copy in (("calls", copy_calls), ("cards", copy_cards)):
        checkpoint = options.folder / f"{stage}.pickle"
        state = resumed(checkpoint, plan, state)
        if state["step"] == 0:
            began = time.process_time()
            agreement = copy(state["weights"], options.watch, options.seed)
            shares = ", ".join(f"{share:.1%} with {bot}" for bot, share in agreement.items())
            _record(state, checkpoint, 1, began, f"{stage}: the copies agree in {shares}")

    checkpoint = options.folder / "practice.pickle"
    plan = plan | {"practice": options.practice}
    state = resumed(checkpoint, plan, state)
    while state["step"] < options.practice:
        began, last = time.process_time(), min(state["step"] + options.checkpoint_every, options.practice)
        practise(state, range(state["step"], last), options.practice, options.seed)
        _record(state, checkpoint, last, began, f"practice: {last:,} of {options.practice:,}")

    checkpoint = options.folder / "edges.pickle"
    state = resumed(checkpoint, plan | {"boards": options.boards}, state)
    while state["step"] < options.boards:
        began, last = time.process_time(), min(state["step"] + _BOARDS_BETWEEN_CHECKPOINTS, options.boards)
        count_games(state, range(state["step"] + 1, last + 1), options.seed)
        _record(state, checkpoint, last, began, f"edges: {last:,} of {options.boards:,}")

    with replacing(options.out) as draft, draft.open("wb") as file:
        np.savez_compressed(file, weights=state["weights"], edges=edges_of(state))
    print(f"Wrote {options.out}, after {state['cpu_seconds'] / 3600:.2f} hours of CPU time.")


def _record(state: State, checkpoint: Path, step: int, began: float, progress: str) -> None:
    state["step"] = step
    state["cpu_seconds"] += time.process_time() - began
    keep(state, checkpoint)
    print(f"{progress}, {state['cpu_seconds']:,.0f} s of CPU time", flush=True)


main()
