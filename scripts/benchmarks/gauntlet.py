"""What a game costs in a large gauntlet, and what it costs to join one."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from arena.records.store import Store
from arena.records.store.summaries import count_games, fault_totals
from benchmarks.measure import ARENA, Bench, Row, measure

ENTRANTS = 30
BOARDS = 1_000  # for each entrant: the default of `arena run`
TRIES = 3
FIELD = ("steady", "bold", "novice")
# The medians of a few short runs differ by this much when nothing does.
NOISE = 1.1


def rows(bench: Bench) -> Iterator[Row]:
    """Every table has the same four bots, in the tournament and in the gauntlet."""
    large, small = bench.new_path(), bench.new_path()
    tournament = _seconds_a_game(bench.new_path(), "entrant=steady", *FIELD, "--boards", ENTRANTS * BOARDS)
    gauntlet = _seconds_a_game(large, *_entrants(ENTRANTS), "--field", *FIELD, "--boards", BOARDS)
    yield Row(f"a game in a tournament of 4, {ENTRANTS * BOARDS:,} boards", f"{1e6 * tournament:.0f} µs")
    yield Row(f"a game in a gauntlet of {ENTRANTS}, {BOARDS:,} boards each", f"{1e6 * gauntlet:.0f} µs")
    ratio = gauntlet / tournament
    yield Row("the gauntlet against the tournament", f"{ratio:.2f}×", "at most 1.5×", ratio <= 1.5)

    _seconds_a_game(small, *_entrants(1), "--field", *FIELD, "--boards", BOARDS)
    to_small, to_large = [], []
    for _ in range(TRIES):  # in turn, so that a machine's drift falls on both
        to_small.append(_seconds_to_add(small, bench))
        to_large.append(_seconds_to_add(large, bench))
    yield Row(f"adding a second entrant, median of {TRIES}", f"{median(to_small):.2f} s")
    yield Row(f"adding one to {ENTRANTS}, median of {TRIES}", f"{median(to_large):.2f} s")
    ratio = median(to_large) / median(to_small)
    yield Row("the later against the earlier", f"{ratio:.2f}×", f"1×, within {NOISE - 1:.0%}", ratio <= NOISE)


def _entrants(count: int) -> list[str]:
    return [f"entrant-{number}=steady" for number in range(count)]


def _seconds_a_game(folder: Path, *arguments: object) -> float:
    cost = measure([*ARENA, "run", *arguments, "--out", folder])
    with Store.open(folder) as store:
        if fault_totals(store):
            raise SystemExit("the workload had faults, so its speed would mean nothing")
        return cost.seconds / count_games(store)


def _seconds_to_add(gauntlet: Path, bench: Bench) -> float:
    copy = shutil.copytree(gauntlet, bench.new_path())
    return measure([*ARENA, "extend", copy, "--add", "newcomer=steady"]).seconds
