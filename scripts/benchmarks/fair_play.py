"""How often the test of legs suspects a sample bot, none of which can remember a board."""

from collections.abc import Iterator

from arena.analysis.game_arrays import game_arrays
from arena.analysis.integrity.later_legs import LegTally
from arena.records.store import Store
from benchmarks.measure import ARENA, Bench, Row, measure

BOARDS = 50_000
SIZES = (50, 400, 5_000, BOARDS)
STATED_RATE = 0.025
FOUR = ("steady", "bold", "novice", "random")
FIELDS = (FOUR, (*FOUR, *(f"second {name}={name}" for name in FOUR)))


def rows(bench: Bench) -> Iterator[Row]:
    for field in FIELDS:
        folder = bench.new_path()
        options = ["--boards", BOARDS, "--seed", "a secret for the test of legs", "--out", folder]
        measure([*ARENA, "run", *field, *options])
        with Store.open(folder) as store:
            for size in SIZES:
                alarms = sum(_has_lead(store, range(first, first + size)) for first in range(1, BOARDS, size))
                runs = BOARDS // size
                label = f"{len(field)} bots, {size:,} boards: runs with a false lead on later legs"
                yield Row(label, f"{alarms} of {runs:,}", f"{STATED_RATE:.1%}", alarms <= STATED_RATE * runs)


def _has_lead(store: Store, boards: range) -> bool:
    tally = LegTally(max(store.names()) + 1)
    for games in game_arrays(store, boards):
        tally.add(games)
    return bool(tally.judge(store.names(), store.rules.unit).leads)
