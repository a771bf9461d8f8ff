"""`scripts/arena demo` in a fresh clone of the last commit, against the same in a clone of the release."""

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.clones import RELEASE, clone
from benchmarks.measure import Bench, Row, measure


def rows(bench: Bench) -> Iterator[Row]:
    # Ours goes first, so that it is the release that finds pip's cache warm.
    ours = _demo_seconds(bench, clone(bench, "HEAD"))
    released = clone(bench, RELEASE)
    theirs = _demo_seconds(bench, released)
    bench.release = bench.release or released
    yield Row(f"the demo from a fresh clone, at {RELEASE}", f"{theirs:.0f} s")
    yield Row("the demo from a fresh clone", f"{ours:.0f} s")
    yield Row(f"against {RELEASE}", f"{ours / theirs:.0%}", "at most 60%", ours / theirs <= 0.6)
    yield Row("the machine's load", f"{os.getloadavg()[0]:.1f}")


def _demo_seconds(bench: Bench, checkout: Path) -> float:
    command = [checkout / "scripts" / "arena", "demo", "--out", bench.new_path()]
    return measure(["env", f"ARENA_CACHE={bench.new_path()}", *command]).seconds
