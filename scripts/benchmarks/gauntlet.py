"""What a game costs in a large gauntlet, and what it costs to join one."""

import resource
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from arena.records.store import Store
from arena.records.store.summaries import count_games, fault_totals
from benchmarks.measure import ARENA, Bench, Row, measure

ENTRANTS = 30
BOARDS = 1_000  # for each entrant: the default of `arena run`
TRIES = 5
FIELD = ("steady", "bold", "novice")


class Seconds(NamedTuple):
    clock: float
    cpu: float  # the arena's own, without the sandboxed bots. Other work on the machine moves it less


def rows(bench: Bench) -> Iterator[Row]:
    """Every table has the same four bots, in the tournament and in the gauntlet."""
    large, small = bench.new_path(), bench.new_path()
    tournament = _a_game(bench.new_path(), "entrant=steady", *FIELD, "--boards", ENTRANTS * BOARDS)
    gauntlet = _a_game(large, *_entrants(ENTRANTS), "--field", *FIELD, "--boards", BOARDS)
    for what, cost in (("a tournament of 4", tournament), (f"a gauntlet of {ENTRANTS}", gauntlet)):
        yield Row(f"a game in {what}", f"{1e6 * cost.clock:.0f} µs, and {1e6 * cost.cpu:.0f} µs of CPU")
    yield from _ratios("the gauntlet against the tournament", gauntlet, tournament, most=1.5)

    _a_game(small, *_entrants(1), "--field", *FIELD, "--boards", BOARDS)
    to_small, to_large = [], []
    for _ in range(TRIES):  # in turn, so that a machine's drift falls on both
        to_small.append(_adding(small, bench))
        to_large.append(_adding(large, bench))
    early, late = _median(to_small), _median(to_large)
    for count, cost in ((1, early), (ENTRANTS, late)):
        yield Row(
            f"adding an entrant to {count}, median of {TRIES}",
            f"{cost.clock:.2f} s, and {cost.cpu:.2f} s of CPU",
        )
    yield from _ratios("the later against the earlier", late, early, most=1)


def _ratios(what: str, cost: Seconds, baseline: Seconds, most: float) -> Iterator[Row]:
    ratio = cost.clock / baseline.clock
    yield Row(what, f"{ratio:.2f}×", f"at most {most}×", ratio <= most)
    yield Row("the same in the arena's own CPU, without the bots", f"{cost.cpu / baseline.cpu:.2f}×")


def _median(costs: Sequence[Seconds]) -> Seconds:
    return Seconds(median(cost.clock for cost in costs), median(cost.cpu for cost in costs))


def _entrants(count: int) -> list[str]:
    return [f"entrant-{number}=steady" for number in range(count)]


def _a_game(folder: Path, *arguments: object) -> Seconds:
    cost = _timed("run", *arguments, "--out", folder)
    with Store.open(folder) as store:
        if fault_totals(store):
            raise SystemExit("the workload had faults, so its speed would mean nothing")
        games = count_games(store)
    return Seconds(cost.clock / games, cost.cpu / games)


def _adding(gauntlet: Path, bench: Bench) -> Seconds:
    copy = shutil.copytree(gauntlet, bench.new_path())
    return _timed("extend", copy, "--add", "newcomer=steady")


def _timed(*arguments: object) -> Seconds:
    before = _cpu_of_children()
    clock = measure([*ARENA, *arguments]).seconds
    return Seconds(clock, _cpu_of_children() - before)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
