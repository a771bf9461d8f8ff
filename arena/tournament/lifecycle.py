"""Starting a tournament, and finishing one."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.bots.usage import cores
from arena.records.database import run_lock, store_path
from arena.records.store import Kind, Store
from arena.tournament.conditions import Conditions
from arena.tournament.folder import claim_new, enter, package_of
from arena.tournament.jobs import Pool
from arena.tournament.local_pool import LocalPool
from arena.tournament.opening import require_ready
from arena.tournament.plan import Plan
from arena.tournament.runner import Observer, RoundRunner


def new_secret() -> str:
    return secrets.token_hex(32)


@contextmanager
def open_pool(workers: int | None) -> Iterator[Pool]:
    with LocalPool(workers or cores()) as pool:
        yield pool


def run_tournament(plan: Plan, folder: Path, observer: Observer) -> None:
    def fill(store: Store) -> None:
        store.add_round(plan.boards, [enter(store, bot) for bot in plan.packages], plan.seed or new_secret())

    conditions = plan.conditions.hiding([folder]).settled(observer.notice)
    with claim_new(folder), open_pool(plan.workers) as pool:
        require_ready(plan.packages, conditions, pool)
        Store.create(folder, plan.name, Kind.TOURNAMENT, conditions.rules, conditions.as_settings(), fill)
        with Store.open(folder, write=True) as store:
            RoundRunner(store, store.rounds()[-1], conditions, pool, observer).run()


def resume_tournament(
    folder: Path, workers: int | None, observer: Observer, sandbox: str | None = None
) -> bool:
    """Plays whatever boards are missing. Returns false if the tournament was already finished."""
    with Store.open(folder) as store:
        if store.rounds()[-1].is_revealed:
            return False
    with (
        run_lock(store_path(folder).parent),
        Store.open(folder, write=True) as store,
        open_pool(workers) as pool,
    ):
        conditions = Conditions.of(store)
        conditions = replace(conditions, sandbox=sandbox or conditions.sandbox).settled(observer.notice)
        playing = [package_of(store, bot) for bot in store.entrants().values() if not bot.disqualified]
        # They have passed the opening check, so from here on a failed start is a fault.
        require_ready(playing, conditions, pool, start=False)
        RoundRunner(store, store.rounds()[-1], conditions, pool, observer).run()
    return True
