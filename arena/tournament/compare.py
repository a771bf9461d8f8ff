"""Plays two bots in the same chair of the same boards, until one is shown the better or neither is."""

from dataclasses import replace
from pathlib import Path

from arena.analysis.comparison import comparison_of
from arena.analysis.sequential import FIRST_LOOK, Verdict
from arena.bots.locate import locate
from arena.errors import ArenaError
from arena.records.store import Kind, Store
from arena.tournament.conditions import Conditions
from arena.tournament.jobs import Pool
from arena.tournament.plan import Plan, Request, boards_for, conditions_for
from arena.tournament.runner import Observer, RoundRunner
from arena.tournament.schedule import MAX_POD

DEFAULT_FIELD = ("steady", "bold", "novice")


def comparison_plan(request: Request, margin: float) -> Plan:
    """The request's bots are NEW, OLD, and any companions."""
    new, old, *field = request.bots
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
    conditions = conditions_for(request.overridden_by(Request(limits={"disqualify_percent": 100})))
    return Plan(
        f"{names[0]} against {names[1]}",
        packages,
        boards_for(request, Path()),
        conditions.hiding(package.origin for package in packages),
        request.machines(),
        Kind.COMPARISON,
        {"margin": margin},
    )


def play_comparison(store: Store, conditions: Conditions, pool: Pool, observer: Observer) -> None:
    round_ = store.rounds()[0]
    runner = RoundRunner(store, round_, conditions, pool, observer)
    observer.begin(round_, store.boards_played())
    estimate = comparison_of(store).estimate
    if estimate.boards:
        observer.estimate(estimate)
    while estimate.verdict is Verdict.UNDECIDED and not runner.is_done:
        # Small blocks give an early answer, and each costs 32 process starts, so they grow.
        if runner.step(largest_block=max(FIRST_LOOK, estimate.boards // 2)):
            before, estimate = estimate, comparison_of(store).estimate
            if estimate != before:  # a block may come in ahead of its turn
                observer.estimate(estimate)
    store.reveal(round_)
