"""A very short run, which is nearly all starting and stopping, against the same in the release."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.clones import RELEASE, ROOT, Times, clone, time_arena
from benchmarks.measure import Bench, Row

TRIES = 9


def rows(bench: Bench) -> Iterator[Row]:
    bench.release = bench.release or clone(bench, RELEASE)
    caches = {bench.release: bench.new_path(), ROOT: bench.new_path()}

    def play(checkout: Path) -> Times:
        run = ["run", "steady", "bold", "novice", "random", "--boards", 10, "--out", bench.new_path()]
        return time_arena(checkout, caches[checkout], *run)

    for checkout in caches:
        play(checkout)  # sets it up, and builds the bots
    pairs = [(play(bench.release), play(ROOT)) for _ in range(TRIES)]
    theirs, ours = zip(*pairs, strict=True)
    ratio = median(now.seconds / before.seconds for before, now in pairs)
    yield Row(f"ten boards at {RELEASE}, median of {TRIES}", str(_median(theirs)))
    yield Row(f"ten boards, median of {TRIES}", str(_median(ours)))
    yield Row(f"against {RELEASE}, median of the pairs", f"{ratio:.0%}", "at most 75%", ratio <= 0.75)
    yield Row("the machine's load", f"{os.getloadavg()[0]:.1f}")


def _median(tries: Sequence[Times]) -> Times:
    return Times(median(one.seconds for one in tries), median(one.cpu_seconds for one in tries))
