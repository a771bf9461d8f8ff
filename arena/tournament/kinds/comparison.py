"""A comparison: two bots in the same chair of the same boards, until there is a verdict."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from arena.bots.packaging.locate import locate
from arena.errors import ArenaError
from arena.records.store import Round, RunKind
from arena.referee.conditions import PlayConditions
from arena.tournament.kinds.run import Run
from arena.tournament.plan import Plan, RunOptions, boards_for
from arena.tournament.runner import Observer, RoundRunner
from arena.tournament.schedule import MAX_POD
from arena.tournament.seating import ComparisonSeating, Seating
from arena.tournament.settings import Settings
from arena.workers.jobs import Pool

if TYPE_CHECKING:
    from arena.analysis.ratings.comparison import Comparison

DEFAULT_FIELD = ("steady", "bold", "novice")


def comparison_plan(options: RunOptions, margin: float) -> Plan:
    """Plans a comparison. The bots in the options are NEW, OLD, and any companions."""
    new, old, *field = options.bots
    if len(field) > MAX_POD:
        raise ArenaError(f"a comparison takes up to {MAX_POD} companions, not {len(field)}.")
    if not margin >= 0:
        raise ArenaError(f"the margin must be a number of pence, not {margin}.")
    packages = [locate(text) for text in (new, old, *(field or DEFAULT_FIELD))]
    names = [package.name for package in packages]
    for place, package in enumerate(packages):
        rivals, label = (names, ("new", "old")[place]) if place < 2 else (names[2:], str(place - 1))
        if rivals.count(package.name) > 1:
            packages[place] = replace(package, name=f"{package.name} ({label})")
    # A substitute in either chair would be compared in its place, so faults are only paid for.
    conditions = options.overridden_by(RunOptions(limits={"disqualify_percent": 100})).conditions()
    return Plan(
        f"{names[0]} against {names[1]}",
        packages,
        boards_for(options, Path()),
        Settings(conditions=conditions.hiding(package.origin for package in packages), margin=margin),
        options.machines(),
        RunKind.COMPARISON,
    )


class ComparisonRun(Run):
    """The run that `arena compare` makes."""

    may_stop_early = True

    def seating(self, round_: Round) -> Seating:
        return ComparisonSeating(round_)

    def comparison(self) -> "Comparison":
        from arena.analysis.ratings.comparison import comparison_of

        return comparison_of(self.store, Settings.of(self.store).margin)

    def unfinished(self) -> str | None:
        return None if self.is_over() else "Unfinished: this comparison has not been played to its end."

    def caveats(self) -> list[str]:
        return ["Exploratory: this is a comparison, whose own interval allows for stopping early."]

    def play(self, conditions: PlayConditions, pool: Pool, observer: Observer) -> None:
        from arena.analysis.ratings.sequential import FIRST_LOOK, Verdict

        store, round_ = self.store, self.store.rounds()[0]
        runner = RoundRunner(store, self.seating(round_), conditions, pool, observer)
        observer.begin(round_, store.boards_played())
        estimate = self.comparison().estimate
        if estimate.boards:
            observer.estimate(estimate)
        while estimate.verdict is Verdict.UNDECIDED and not runner.is_done:
            # Small blocks give an early answer, and each costs 32 process starts, so they grow.
            if runner.step(largest_block=max(FIRST_LOOK, estimate.boards // 2)):
                before, estimate = estimate, self.comparison().estimate
                if estimate != before:  # a block may come in ahead of its turn
                    observer.estimate(estimate)
        store.reveal(round_)
