"""Fresh clones of this repository, to measure against the last release."""

import subprocess
from pathlib import Path

from benchmarks.measure import Bench

RELEASE = "36d29a7"
ROOT = Path(__file__).resolve().parents[2]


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
