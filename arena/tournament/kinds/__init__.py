"""One class for each kind of run. All that differs between the kinds is a method of `Run`."""

from arena.errors import ArenaError
from arena.records.store import RunKind, Store
from arena.tournament.kinds.comparison import ComparisonRun
from arena.tournament.kinds.gauntlet import GauntletRun
from arena.tournament.kinds.run import Run
from arena.tournament.kinds.tournament import TournamentRun

__all__ = ["Run", "playable_run"]

_CLASSES: dict[RunKind, type[Run]] = {
    RunKind.TOURNAMENT: TournamentRun,
    RunKind.GAUNTLET: GauntletRun,
    RunKind.COMPARISON: ComparisonRun,
}


def playable_run(store: Store) -> Run:
    """A run that `arena resume` and `arena extend` can go on with. `arena.results` opens every kind."""
    if store.kind not in _CLASSES:
        raise ArenaError(
            f"{store.folder} is a {store.kind}, which cannot be resumed or extended. "
            f"It goes on when it is served: arena serve {store.folder}"
        )
    return _CLASSES[store.kind](store)
