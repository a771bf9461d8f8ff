"""Opens results of any kind for reading: a tournament, a comparison, a competition or a log."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.competition.play.run import competition_run
from arena.records.source import open_source
from arena.records.store import RunKind, Store
from arena.records.store.database import is_store
from arena.results.log import open_log
from arena.tournament.kinds import Run, playable_run


def run_of(store: Store) -> Run:
    return competition_run(store) if store.kind is RunKind.COMPETITION else playable_run(store)


@contextmanager
def open_run(path: Path) -> Iterator[Run]:
    """For reading the results of a run, from its folder or its log."""
    if is_store(path) or not (path.exists() or ".jsonl" in path.suffixes):
        with Store.open(path) as store:
            yield run_of(store)
    else:
        with open_source(path) as source, open_log(source.path, path.name) as run:
            yield run
