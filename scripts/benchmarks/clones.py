"""Fresh clones of this repository, to measure against the last release."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Bench, measure

RELEASE = "36d29a7"
ROOT = Path(__file__).resolve().parents[2]


class Times(NamedTuple):
    seconds: float
    cpu_seconds: float  # which other work on the machine changes far less

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, and {self.cpu_seconds:.3g} s of CPU"


def time_arena(checkout: Path, cache: Path, *arguments: object) -> Times:
    """Runs a checkout's `scripts/arena`, with any set-up that it then does."""
    before = os.times()
    cost = measure(["env", f"ARENA_CACHE={cache}", checkout / "scripts" / "arena", *arguments])
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Times(cost.seconds, cpu)


def clone(bench: Bench, commit: str) -> Path:
    folder = bench.new_path()
    bench.scratch.chmod(0o755)  # the sandbox's user must be able to reach the clone's Python
    wanted = _git("-C", ROOT, "rev-parse", "--verify", f"{commit}^{{commit}}")
    _git("clone", "--no-checkout", ROOT, folder)
    _git("-C", folder, "checkout", "--detach", wanted)
    return folder


def _git(*arguments: str | Path) -> str:
    done = subprocess.run(["git", *arguments], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"this needs the repository's whole history, and git said:\n{done.stderr}")
    return done.stdout.strip()
