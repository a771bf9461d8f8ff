"""Starting a run, finishing one, and adding boards to one. `league.py` adds bots to a gauntlet."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.bots.packaging.package import Package
from arena.errors import ArenaError
from arena.records.record import EntrantRole
from arena.records.run_lock import run_lock
from arena.records.store import Round, RunKind, Store
from arena.records.store.database import store_path
from arena.records.store.games import stored_deals
from arena.records.store.tables import Absence
from arena.referee.conditions import PlayConditions, SandboxMode
from arena.tournament.folder import claim_new, enter, package_of
from arena.tournament.kinds import Run, playable_run
from arena.tournament.plan import Boards, Plan, RunOptions, boards_for
from arena.tournament.runner import Observer
from arena.tournament.settings import Settings
from arena.tournament.stages import Series, all_series, boards_for_each, first_stage_each
from arena.workers.jobs import Pool
from arena.workers.pools import Machines, open_pool
from arena.workers.startup_check import require_ready, startup_problems

_WOULD_NOT_START = "it would not start"

# Puts the first entrants and round into a new store.
Fill = Callable[[Store], None]


class Staging(NamedTuple):
    """What makes a round a stage. `budget` is how many boards the series may play, from this stage on."""

    stage: int
    places: int
    budget: int


def new_secret() -> str:
    return secrets.token_hex(32)


def run_tournament(plan: Plan, folder: Path, observer: Observer) -> None:
    for warning in plan.boards.warnings:
        observer.notice(warning)
    with claim_new(folder), open_pool(plan.machines, observer.notice) as pool:
        conditions = plan.machines.settle(plan.settings.conditions.hiding([folder]), observer.notice)
        begin = _begin_gauntlet if plan.kind is RunKind.GAUNTLET else _begin_tournament
        fill = begin(plan, conditions, pool, observer)
        settings = plan.settings.model_copy(update={"conditions": conditions}).as_json()
        Store.create(folder, plan.name, plan.kind, conditions.rules, settings, fill)
        with Store.open(folder, write=True) as store:
            playable_run(store).play(conditions, pool, observer)


def _begin_tournament(plan: Plan, conditions: PlayConditions, pool: Pool, observer: Observer) -> Fill:
    spare_chairs = 4 - len(plan.packages)
    fillers = [plan.filler] if plan.filler and spare_chairs > 0 else []
    if plan.filler and not fillers:
        observer.notice("There are enough entrants to fill a table, so --fill is not used.")
    require_ready([*plan.packages, *plan.companions, *fillers], conditions, pool)

    def fill(store: Store) -> None:
        field = [enter(store, bot) for bot in plan.packages]
        field += [enter(store, bot, EntrantRole.COMPANION) for bot in plan.companions]
        field += [enter(store, bot, EntrantRole.SUBSTITUTE) for bot in fillers] * spare_chairs
        if not plan.places:
            add_round(store, plan.boards, field)
            return
        each = first_stage_each(4 * plan.boards.count / max(len(field), 4))
        first = replace(plan.boards, count=boards_for_each(each, len(field)))
        add_round(store, first, field, staging=Staging(1, plan.places, plan.boards.count))

    return fill


def _begin_gauntlet(plan: Plan, conditions: PlayConditions, pool: Pool, observer: Observer) -> Fill:
    """It goes on without an entrant that will not start, since no other's games depend on it."""
    require_ready(plan.companions, conditions, pool)
    unfit = unfit_entrants(plan.packages, conditions, pool, observer)

    def fill(store: Store) -> None:
        ids = {bot.name: enter(store, bot) for bot in plan.packages}
        companions = [enter(store, bot, EntrantRole.COMPANION) for bot in plan.companions]
        boards, staging = plan.boards, None
        if plan.places:
            staging = Staging(1, plan.places, boards.count)
            boards = replace(boards, count=first_stage_each(boards.count))
        round_ = add_round(store, boards, list(ids.values()), companions, staging)
        for name in unfit:
            store.disqualify(ids[name], _WOULD_NOT_START)
            store.record_absence(Absence(round_.id, ids[name], _WOULD_NOT_START, is_replaced=True))

    return fill


def unfit_entrants(
    packages: Sequence[Package], conditions: PlayConditions, pool: Pool, observer: Observer
) -> list[str]:
    """Reports the bots that will not start, and returns their names. It is an error if none starts."""
    problems = startup_problems(packages, conditions, pool)
    hashes = [package.content_hash for package in packages]
    unfit = {}
    for package in packages:
        problem = problems.get(package.content_hash)
        if problem and hashes.count(package.content_hash) > 1:  # other parameters may have been the cause
            problem = startup_problems([package], conditions, pool).get(package.content_hash)
        if problem:
            unfit[package.name] = problem
    if len(unfit) == len(packages):
        raise ArenaError("\n".join(unfit.values()))
    for name, problem in unfit.items():
        observer.notice(f"{problem}\nThe gauntlet goes on without '{name}'.")
    return list(unfit)


def resume_tournament(
    folder: Path, machines: Machines, observer: Observer, sandbox: SandboxMode | None
) -> bool:
    """Plays whatever boards are missing. Returns false if the run was already finished."""
    with Store.open(folder) as store:
        if playable_run(store).is_over():
            return False
    with reopened(folder, machines, observer, sandbox) as (store, conditions, pool):
        run = playable_run(store)
        require_fit(store, run.needed(), conditions, pool)
        run.play(conditions, pool, observer)
    return True


def extend_tournament(folder: Path, options: RunOptions, observer: Observer) -> None:
    """For a tournament or a comparison."""
    with Store.open(folder) as store:
        playable_run(store).require_extendable()
        boards = fresh_boards(store, options, observer)
    with reopened(folder, options.machines(), observer, options.sandbox) as (store, conditions, pool):
        run = playable_run(store)
        require_fit(store, run.needed(), conditions, pool)
        series = all_series(store.rounds())
        if series:
            _add_budget(run, series[0], boards)
        else:
            add_round(store, boards, store.rounds()[-1].entrants)
        run.play(conditions.hiding([boards.file]), pool, observer)


def fresh_boards(store: Store, options: RunOptions, observer: Observer) -> Boards:
    boards = boards_for(options, Path(), stored_deals(store))
    for warning in boards.warnings:
        observer.notice(warning)
    if boards.seed in [round_.secret for round_ in store.rounds()]:
        raise ArenaError("that seed has been revealed, so it can deal no more boards. Choose another.")
    return boards


@contextmanager
def reopened(
    folder: Path, machines: Machines, observer: Observer, sandbox: SandboxMode | None
) -> Iterator[tuple[Store, PlayConditions, Pool]]:
    with (
        run_lock(store_path(folder).parent),
        Store.open(folder, write=True) as store,
        open_pool(machines, observer.notice) as pool,
    ):
        conditions = Settings.of(store).conditions
        conditions = replace(conditions, sandbox=sandbox or conditions.sandbox)
        yield store, machines.settle(conditions, observer.notice), pool


def require_fit(store: Store, entrants: Sequence[int], conditions: PlayConditions, pool: Pool) -> None:
    """They have passed the opening check, so they need only build. A failed start is a fault."""
    known = store.entrants()
    require_ready(
        [package_of(store, known[entrant]) for entrant in entrants], conditions, pool, is_opening=False
    )


def _add_budget(run: Run, series: Series, boards: Boards) -> None:
    stage = run.next_stage(series, series.last.last_board + boards.count)
    if stage is None:
        raise ArenaError(
            "the places that this tournament was to settle are settled, so it needs no more boards."
        )
    staging = Staging(len(series.stages) + 1, series.last.places, boards.count)
    add_round(run.store, replace(boards, count=stage.boards), run.field_of(stage, series), staging=staging)


def add_round(
    store: Store,
    boards: Boards,
    entrants: Sequence[int],
    companions: Sequence[int] = (),
    staging: Staging | None = None,
) -> Round:
    first_board = boards.first or store.boards_planned() + 1
    return store.add_round(
        boards.count,
        entrants,
        boards.seed or new_secret(),
        boards.file.name if boards.file else None,
        boards.deals,
        companions=companions,
        first_board=first_board,
        stage=staging.stage if staging else None,
        places=staging.places if staging else 0,
        budget_end=first_board + staging.budget - 1 if staging else 0,
    )
