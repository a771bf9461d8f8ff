"""Starting a tournament or a comparison, finishing one, and adding boards to one."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError
from arena.records.database import run_lock, store_path
from arena.records.store import Kind, Store
from arena.tournament.conditions import Conditions
from arena.tournament.folder import claim_new, enter, package_of
from arena.tournament.jobs import Pool
from arena.tournament.opening import require_ready
from arena.tournament.plan import Boards, Plan, Request, boards_for
from arena.tournament.pools import Machines, open_pool
from arena.tournament.runner import Observer, RoundRunner


def new_secret() -> str:
    return secrets.token_hex(32)


def run_tournament(plan: Plan, folder: Path, observer: Observer) -> None:
    def fill(store: Store) -> None:
        _add_round(store, plan.boards, [enter(store, bot) for bot in plan.packages])

    with claim_new(folder), open_pool(plan.machines, observer.notice) as pool:
        conditions = plan.machines.settle(plan.conditions.hiding([folder]), observer.notice)
        require_ready(plan.packages, conditions, pool)
        settings = conditions.as_settings() | plan.settings
        Store.create(folder, plan.name, plan.kind, conditions.rules, settings, fill)
        with Store.open(folder, write=True) as store:
            _play(store, conditions, pool, observer)


def resume_tournament(folder: Path, machines: Machines, observer: Observer, sandbox: str | None) -> bool:
    """Plays whatever boards are missing. Returns false if the tournament was already finished."""
    with Store.open(folder) as store:
        if store.kind is Kind.COMPETITION:
            raise ArenaError(
                f"{folder} is a competition, which goes on when it is served: arena serve {folder}"
            )
        if store.rounds()[-1].is_revealed:
            return False
    with _reopened(folder, machines, observer, sandbox) as (store, conditions, pool):
        _play(store, conditions, pool, observer)
    return True


def extend_tournament(folder: Path, request: Request, observer: Observer) -> None:
    with Store.open(folder) as store:
        if store.kind is not Kind.TOURNAMENT:
            raise ArenaError(f"{folder} is a {store.kind}, and only a tournament can be extended.")
        if not store.rounds()[-1].is_revealed:
            raise ArenaError(f"the tournament is not finished. Finish it first, with: arena resume {folder}")
        boards = boards_for(request, Path(), store.deals())
        if boards.seed in [round_.secret for round_ in store.rounds()]:
            raise ArenaError("that seed has been revealed, so it can deal no more boards. Choose another.")
    with _reopened(folder, request.machines(), observer, request.sandbox) as (store, conditions, pool):
        _add_round(store, boards, store.rounds()[-1].entrants)
        _play(store, conditions.hiding([boards.file]), pool, observer)


@contextmanager
def _reopened(
    folder: Path, machines: Machines, observer: Observer, sandbox: str | None
) -> Iterator[tuple[Store, Conditions, Pool]]:
    with (
        run_lock(store_path(folder).parent),
        Store.open(folder, write=True) as store,
        open_pool(machines, observer.notice) as pool,
    ):
        conditions = Conditions.of(store)
        conditions = machines.settle(
            replace(conditions, sandbox=sandbox or conditions.sandbox), observer.notice
        )
        playing = [package_of(store, bot) for bot in store.entrants().values() if not bot.disqualified]
        # They have passed the opening check, so from here on a failed start is a fault.
        require_ready(playing, conditions, pool, start=False)
        yield store, conditions, pool


def _add_round(store: Store, boards: Boards, entrants: Sequence[int]) -> None:
    file_name = boards.file.name if boards.file else None
    store.add_round(boards.count, entrants, boards.seed or new_secret(), file_name, boards.deals)


def _play(store: Store, conditions: Conditions, pool: Pool, observer: Observer) -> None:
    if store.kind is Kind.COMPARISON:
        from arena.tournament.compare import play_comparison  # slow to load

        play_comparison(store, conditions, pool, observer)
    else:
        RoundRunner(store, store.rounds()[-1], conditions, pool, observer).run()
