"""One class for each kind of run. All that differs between the kinds is a method of `Run`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.records.source import open_source
from arena.records.store import RunKind, Store
from arena.records.store.database import is_store
from arena.tournament.kinds.comparison import ComparisonRun
from arena.tournament.kinds.competition import competition_run
from arena.tournament.kinds.log import open_log
from arena.tournament.kinds.run import Run
from arena.tournament.kinds.tournament import TournamentRun

__all__ = ["Run", "open_run", "run_of"]

_CLASSES: dict[RunKind, Callable[[Store], Run]] = {
    RunKind.TOURNAMENT: TournamentRun,
    RunKind.COMPARISON: ComparisonRun,
    RunKind.COMPETITION: competition_run,
}


def run_of(store: Store) -> Run:
    return _CLASSES[store.kind](store)


@contextmanager
def open_run(path: Path) -> Iterator[Run]:
    """For reading the results of a run, from its folder or its log."""
    if is_store(path) or not (path.exists() or ".jsonl" in path.suffixes):
        with Store.open(path) as store:
            yield run_of(store)
    else:
        with open_source(path) as source, open_log(source.path, path.name) as run:
            yield run
