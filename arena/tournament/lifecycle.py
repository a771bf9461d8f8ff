"""Starting a tournament or a comparison, finishing one, and adding boards to one."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError
from arena.records.record import EntrantRole
from arena.records.store import Store
from arena.records.store.database import run_lock, store_path
from arena.records.store.games import stored_deals
from arena.referee.conditions import PlayConditions, SandboxMode
from arena.tournament.folder import claim_new, enter, package_of
from arena.tournament.kinds import Run, playable_run
from arena.tournament.plan import Boards, Plan, RunOptions, boards_for
from arena.tournament.runner import Observer
from arena.tournament.settings import Settings
from arena.tournament.stages import Series, all_series, boards_for_each, first_stage_each
from arena.workers.jobs import Pool
from arena.workers.pools import Machines, open_pool
from arena.workers.startup_check import require_ready


def new_secret() -> str:
    return secrets.token_hex(32)


def run_tournament(plan: Plan, folder: Path, observer: Observer) -> None:
    for warning in plan.boards.warnings:
        observer.notice(warning)
    spare_chairs = 4 - len(plan.packages)
    fillers = [plan.filler] if plan.filler and spare_chairs > 0 else []
    if plan.filler and not fillers:
        observer.notice("There are enough entrants to fill a table, so --fill is not used.")

    def fill(store: Store) -> None:
        field = [enter(store, bot) for bot in plan.packages]
        field += [enter(store, bot, EntrantRole.COMPANION) for bot in plan.companions]
        field += [enter(store, bot, EntrantRole.SUBSTITUTE) for bot in fillers] * spare_chairs
        if not plan.places:
            _add_round(store, plan.boards, field)
            return
        each = first_stage_each(4 * plan.boards.count / max(len(field), 4))
        first = replace(plan.boards, count=boards_for_each(each, len(field)))
        _add_round(store, first, field, stage=1, places=plan.places, budget_end=plan.boards.count)

    with claim_new(folder), open_pool(plan.machines, observer.notice) as pool:
        conditions = plan.machines.settle(plan.settings.conditions.hiding([folder]), observer.notice)
        require_ready([*plan.packages, *plan.companions, *fillers], conditions, pool)
        settings = plan.settings.model_copy(update={"conditions": conditions}).as_json()
        Store.create(folder, plan.name, plan.kind, conditions.rules, settings, fill)
        with Store.open(folder, write=True) as store:
            playable_run(store).play(conditions, pool, observer)


def resume_tournament(
    folder: Path, machines: Machines, observer: Observer, sandbox: SandboxMode | None
) -> bool:
    """Plays whatever boards are missing. Returns false if the tournament was already finished."""
    with Store.open(folder) as store:
        if playable_run(store).is_over():
            return False
    with _reopened(folder, machines, observer, sandbox) as (store, conditions, pool):
        playable_run(store).play(conditions, pool, observer)
    return True


def extend_tournament(folder: Path, options: RunOptions, observer: Observer) -> None:
    with Store.open(folder) as store:
        playable_run(store).require_extendable()
        boards = boards_for(options, Path(), stored_deals(store))
        for warning in boards.warnings:
            observer.notice(warning)
        if boards.seed in [round_.secret for round_ in store.rounds()]:
            raise ArenaError("that seed has been revealed, so it can deal no more boards. Choose another.")
    with _reopened(folder, options.machines(), observer, options.sandbox) as (store, conditions, pool):
        series = all_series(store.rounds())
        if series:
            _add_budget(playable_run(store), series[0], boards)
        else:
            _add_round(store, boards, store.rounds()[-1].entrants)
        playable_run(store).play(conditions.hiding([boards.file]), pool, observer)


@contextmanager
def _reopened(
    folder: Path, machines: Machines, observer: Observer, sandbox: SandboxMode | None
) -> Iterator[tuple[Store, PlayConditions, Pool]]:
    with (
        run_lock(store_path(folder).parent),
        Store.open(folder, write=True) as store,
        open_pool(machines, observer.notice) as pool,
    ):
        conditions = Settings.of(store).conditions
        conditions = machines.settle(
            replace(conditions, sandbox=sandbox or conditions.sandbox), observer.notice
        )
        playing = [package_of(store, bot) for bot in store.entrants().values() if not bot.disqualified]
        # They have passed the opening check, so from here on a failed start is a fault.
        require_ready(playing, conditions, pool, is_opening=False)
        yield store, conditions, pool


def _add_budget(run: Run, series: Series, boards: Boards) -> None:
    budget_end = series.last.last_board + boards.count
    stage = run.next_stage(series, budget_end)
    if stage is None:
        raise ArenaError(
            "the places that this tournament was to settle are settled, so it needs no more boards."
        )
    staging = {"stage": len(series.stages) + 1, "places": series.last.places, "budget_end": budget_end}
    _add_round(run.store, replace(boards, count=stage.boards), run.field_of(stage), **staging)


def _add_round(store: Store, boards: Boards, entrants: Sequence[int], **staging: int) -> None:
    file_name = boards.file.name if boards.file else None
    store.add_round(boards.count, entrants, boards.seed or new_secret(), file_name, boards.deals, **staging)
