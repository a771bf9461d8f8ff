"""Time and memory of the commands that read a store of a million games."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence

from benchmarks.measure import ARENA, MB, Bench, Cost, Row, measure
from benchmarks.tiling import tile

BOARDS = 250_000
MOST_MB = 300
MOST_SECONDS = {"standings": 3, "stats": 15}
# Five, so that stats has every kind of synergy to test.
FIELD = ("steady", "bold", "novice", "random", "twin=steady")
COMMANDS = {
    "standings": ["standings"],
    "stats": ["stats"],
    "show, filtered": ["show", "--bot", "bold", "--contract", "misere", "--result", "failed"],
    "show --swing": ["show", "--swing", "30"],
    "query": ["query", "SELECT contract, count(*) FROM games GROUP BY 1"],
    **{f"export {kind}": ["export", "--format", kind] for kind in ("jsonl", "csv", "parquet", "pbn")},
}
# A process inherits its parent's peak, so the command is started from a small one.
_PRINT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def rows(bench: Bench) -> Iterator[Row]:
    folder = bench.new_path()
    measure([*ARENA, "run", *FIELD, "--boards", 600, "--seed", "analysis", "--out", folder])
    tile(folder, BOARDS)
    for name, (command, *options) in COMMANDS.items():
        seconds, peak, *_ = cost_of([*ARENA, command, str(folder), *options])
        limit = MOST_SECONDS.get(name)
        yield Row(
            f"{name}, {4 * BOARDS:,} games",
            f"{seconds:.1f} s, {peak / MB:.0f} MB",
            (f"{limit} s, " if limit else "") + f"{MOST_MB} MB",
            peak <= MOST_MB * MB and (limit is None or seconds < limit),
        )


def cost_of(command: Sequence[str]) -> Cost:
    """For a command of one process, whose peak the kernel knows without being watched."""
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-S", "-c", _PRINT_PEAK, *command], stdout=subprocess.PIPE)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return Cost(time.perf_counter() - began, 1024 * int(done.stdout))
