"""One class for each kind of run. All that differs between the kinds is a method of `Run`."""

from arena.records.store import RunKind, Store
from arena.tournament.kinds.comparison import ComparisonRun
from arena.tournament.kinds.competition import CompetitionRun
from arena.tournament.kinds.run import Run
from arena.tournament.kinds.tournament import TournamentRun

__all__ = ["Run", "run_of"]

_CLASSES: dict[RunKind, type[Run]] = {
    RunKind.TOURNAMENT: TournamentRun,
    RunKind.COMPARISON: ComparisonRun,
    RunKind.COMPETITION: CompetitionRun,
}


def run_of(store: Store) -> Run:
    return _CLASSES[store.kind](store)
