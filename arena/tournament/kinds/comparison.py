"""A comparison: a gauntlet of two, which stops as soon as there is a verdict."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from arena.bots.packaging.locate import locate
from arena.bots.packaging.parameters import changed
from arena.errors import ArenaError, suggest
from arena.records.store import Round, RunKind
from arena.referee.conditions import PlayConditions
from arena.tournament.kinds.run import Run
from arena.tournament.plan import Plan, RunOptions, boards_for
from arena.tournament.runner import Observer, RoundRunner
from arena.tournament.schedule import MAX_POD
from arena.tournament.seating import GauntletSeating, Seating
from arena.tournament.settings import Settings
from arena.workers.jobs import Pool

if TYPE_CHECKING:
    from arena.analysis.ratings.comparison import Comparison
    from arena.analysis.ratings.sequential import Estimate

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
    for name, values in options.params.items():
        for place in _places_called(name, names, [package.name for package in packages]):
            packages[place] = changed(packages[place], values)
    # A substitute in either chair would be compared in its place, so faults are only paid for.
    conditions = options.overridden_by(RunOptions(limits={"disqualify_percent": 100})).conditions()
    return Plan(
        f"{names[0]} against {names[1]}",
        packages[:2],
        boards_for(options, Path()),
        Settings(conditions=conditions.hiding(package.origin for package in packages), margin=margin),
        options.machines(),
        RunKind.COMPARISON,
        companions=packages[2:],
    )


def _places_called(name: str, names: list[str], labels: list[str]) -> list[int]:
    """NEW or OLD comes before a companion of the same name."""
    places = [place for place, known in enumerate(names) if known == name]
    if places[:2] == [0, 1]:
        raise ArenaError(
            f"NEW and OLD are both called '{name}'. Write --param new.KEY=VALUE, or old.KEY=VALUE."
        )
    others = {"new": 0, "old": 1} | {label: place for place, label in enumerate(labels)}
    if not places and name not in others:
        advice = suggest(name, dict.fromkeys([*names, "new", "old"]))
        raise ArenaError(f"a parameter is set for '{name}', but no bot here is called that. {advice}")
    return [place for place in places if place < 2] or places or [others[name]]


class ComparisonRun(Run):
    """The run that `arena compare` makes. As it was released, its `field` is NEW, OLD and the companions."""

    may_stop_early = True
    may_skip_boards = True  # those of a gauntlet that its two bots did not both play
    names_winners = False
    arms_in_a_block = 2
    beyond_audit = ("the comparison's verdict, and the board at which it stopped",)

    def seating(self, round_: Round) -> Seating:
        """Both arms share a block, so that every board that comes in is a pair that the test can use."""
        return GauntletSeating(round_, round_.entrants[:2], round_.entrants[2:], self.arms_in_a_block)

    def comparison(self) -> "Comparison":
        from arena.analysis.ratings.comparison import comparison_of

        return comparison_of(self.store, Settings.of(self.store).margin, self._first_look())

    def estimate(self) -> "Estimate":
        from arena.analysis.ratings.comparison import estimate_of

        return estimate_of(self.store, Settings.of(self.store).margin, self._first_look())

    def _first_look(self) -> int:
        """Boards that came from a gauntlet are there already, so all of them count."""
        from arena.analysis.ratings.sequential import FIRST_LOOK

        return max(Settings.of(self.store).head_start, min(FIRST_LOOK, self.store.boards_in_rounds()))

    def require_extendable(self) -> None:
        """Its interval holds at every board, so it may go on for as long as it has no verdict."""
        if not self.is_over():
            raise ArenaError(
                f"the comparison is not finished. Finish it with: arena resume {self.store.folder}"
            )
        verdict = self.estimate().verdict
        if verdict != "undecided":
            raise ArenaError(
                f"this comparison has its verdict, which is '{verdict}'. "
                f"Only an undecided one can be extended. "
                "To measure again, start a new one."
            )

    def unfinished(self) -> str | None:
        return None if self.is_over() else "Unfinished: this comparison has not been played to its end."

    def caveats(self) -> list[str]:
        return ["Exploratory: this is a comparison, whose own interval allows for stopping early."]

    def play(self, conditions: PlayConditions, pool: Pool, observer: Observer) -> None:
        from arena.analysis.ratings.sequential import FIRST_LOOK, Verdict

        store, round_ = self.store, self.store.rounds()[-1]
        runner = RoundRunner(store, self.seating(round_), conditions, pool, observer)
        observer.begin(round_, store.boards_played(round_))
        estimate = self.estimate()
        if estimate.boards:
            observer.estimate(estimate)
        while estimate.verdict is Verdict.UNDECIDED and not runner.is_done:
            # Small blocks give an early answer, and each costs 32 process starts, so they grow.
            if runner.step(largest_block=max(FIRST_LOOK, estimate.boards // 2)):
                before, estimate = estimate, self.estimate()
                if estimate != before:  # a block may come in ahead of its turn
                    observer.estimate(estimate)
        store.reveal(round_)
