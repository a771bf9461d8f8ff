"""A very short run, which is nearly all starting and stopping, against the same in the release."""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.clones import RELEASE, ROOT, clone
from benchmarks.measure import Bench, Row, measure

TRIES = 9


def rows(bench: Bench) -> Iterator[Row]:
    bench.release = bench.release or clone(bench, RELEASE)
    caches = {bench.release: bench.new_path(), ROOT: bench.new_path()}

    def seconds(checkout: Path) -> float:
        run = ["run", "steady", "bold", "novice", "random", "--boards", 10, "--out", bench.new_path()]
        return measure(["env", f"ARENA_CACHE={caches[checkout]}", checkout / "scripts/arena", *run]).seconds

    for checkout in caches:
        seconds(checkout)  # sets it up, and builds the bots
    pairs = [(seconds(bench.release), seconds(ROOT)) for _ in range(TRIES)]
    theirs, ours = zip(*pairs, strict=True)
    ratio = median(now / before for before, now in pairs)
    yield Row(f"ten boards at {RELEASE}, median of {TRIES}", f"{median(theirs):.2f} s")
    yield Row(f"ten boards, median of {TRIES}", f"{median(ours):.2f} s")
    yield Row(f"against {RELEASE}, median of the pairs", f"{ratio:.0%}", "at most 75%", ratio <= 0.75)
    yield Row("the machine's load", f"{os.getloadavg()[0]:.1f}")
