"""`scripts/arena demo` in a fresh clone of the last commit, against the same in a clone of the release."""

import os
from collections.abc import Iterator

from benchmarks.clones import RELEASE, clone, time_arena
from benchmarks.measure import Bench, Row


def rows(bench: Bench) -> Iterator[Row]:
    # Ours goes first, so that it is the release that finds pip's cache warm.
    ours = time_arena(clone(bench, "HEAD"), bench.new_path(), "demo", "--out", bench.new_path())
    released = clone(bench, RELEASE)
    theirs = time_arena(released, bench.new_path(), "demo", "--out", bench.new_path())
    bench.release = bench.release or released
    ratio = ours.seconds / theirs.seconds
    yield Row(f"the demo from a fresh clone, at {RELEASE}", str(theirs))
    yield Row("the demo from a fresh clone", str(ours))
    yield Row(f"against {RELEASE}", f"{ratio:.0%}", "at most 60%", ratio <= 0.6)
    yield Row("the machine's load", f"{os.getloadavg()[0]:.1f}")
