"""An author's league: a gauntlet that is given more bots, more versions and fresh boards."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from shlex import quote

from arena.bots.packaging.locate import locate_all, stored_entrant
from arena.bots.packaging.package import Package
from arena.bots.packaging.parameters import with_params
from arena.errors import ArenaError
from arena.records.record import EntrantRole
from arena.records.store import Entrant, RunKind, Store
from arena.tournament.company import free_name
from arena.tournament.folder import enter
from arena.tournament.kinds.gauntlet import GauntletRun
from arena.tournament.lifecycle import (
    Staging,
    add_round,
    extend_tournament,
    fresh_boards,
    reopened,
    require_fit,
    unfit_entrants,
)
from arena.tournament.plan import MAX_ENTRANTS, Boards, RunOptions, check_settle
from arena.tournament.runner import Observer
from arena.tournament.settings import Settings
from arena.tournament.stages import FEWEST_EACH


def extend(folder: Path, options: RunOptions, observer: Observer) -> None:
    """Extends a run of any kind. The bots in the options are those to add."""
    if options.params and not options.bots:
        raise ArenaError("--param is for a bot that is being added. Name it with --add.")
    with Store.open(folder) as store:
        kind = store.kind
    if kind is RunKind.GAUNTLET:
        _extend_gauntlet(folder, options, observer)
    elif options.bots or options.settle is not None:
        raise ArenaError(
            f"{'--add' if options.bots else '--settle'} extends only a gauntlet, and {folder} is a "
            f"{kind}. To begin a gauntlet: arena run BOT... --field steady bold novice"
        )
    else:
        extend_tournament(folder, options, observer)


def _extend_gauntlet(folder: Path, options: RunOptions, observer: Observer) -> None:
    with reopened(folder, options.machines(), observer, options.sandbox) as (store, conditions, pool):
        run = GauntletRun(store)
        run.require_extendable()
        newcomers = _newcomers(store, options)
        boards = _boards_asked_for(run, options, len(newcomers), observer)
        private = [boards.file if boards else None, *(bot.origin for bot in newcomers)]
        conditions = conditions.hiding(private)
        require_fit(store, store.rounds()[0].companions, conditions, pool)
        if newcomers:
            unfit = unfit_entrants(newcomers, conditions, pool, observer)
            _keep_hiding(store, private)
            admit(store, [bot for bot in newcomers if bot.name not in unfit], observer)
            run.play(conditions, pool, observer)
        if boards:
            field, first, staging = _next_round(run, boards, options.settle)
            if not field:
                observer.notice(
                    "Those places are settled already, so no boards are added. "
                    "For fresh ones all the same, leave out --settle."
                )
                return
            require_fit(store, field, conditions, pool)
            add_round(store, first, field, store.rounds()[0].companions, staging)
            run.play(conditions, pool, observer)


def _keep_hiding(store: Store, paths: Sequence[Path | None]) -> None:
    """So that the bots of a later `resume` or `extend` cannot read them either."""
    settings = Settings.of(store)
    known = settings.conditions.private
    conditions = settings.conditions.hiding({path for path in paths if path not in known})
    store.amend(store.name, store.rules, settings.model_copy(update={"conditions": conditions}).as_json())


def _boards_asked_for(
    run: GauntletRun, options: RunOptions, joining: int, observer: Observer
) -> Boards | None:
    about_boards = (options.boards, options.deals, options.seed, options.settle)
    if joining and all(option is None for option in about_boards):
        return None
    boards = fresh_boards(run.store, options, observer)
    entrants = joining + len(run.still_in(run.store.rounds()[-1]))
    if not entrants:
        raise ArenaError("every entrant of this gauntlet is out. Enter another with --add BOT.")
    if options.settle is not None:
        check_settle(options.settle, entrants, FEWEST_EACH, boards)
    return boards


def _next_round(
    run: GauntletRun, boards: Boards, places: int | None
) -> tuple[list[int], Boards, Staging | None]:
    """Everyone plays all the boards or, to settle places, the leaders begin a series on them."""
    still_in = run.still_in(run.store.rounds()[-1])
    if places is None:
        return still_in, boards, None
    stage = run.stage_for_leaders(still_in, places, boards.count)
    if stage is None:
        return [], boards, None
    return stage.entrants, replace(boards, count=stage.boards), Staging(1, places, boards.count)


def _newcomers(store: Store, options: RunOptions) -> list[Package]:
    packages = with_params(locate_all([_without_version(text) for text in options.bots]), options.params)
    entrants = store.entrants()
    ranked = [entrants[id_] for id_ in store.with_role(EntrantRole.RANKED)]
    if len(ranked) + len(packages) > MAX_ENTRANTS:
        raise ArenaError(
            f"a gauntlet takes up to {MAX_ENTRANTS} bots, and this has {len(ranked)}. Begin another."
        )
    for package in packages:
        for entrant in ranked:
            if entrant.name == package.name and is_same_bot(package, entrant) and not entrant.disqualified:
                stored = quote(f"{store.folder}:{entrant.name}@{entrant.version}")
                raise ArenaError(
                    f"'{package.name}' is already in this gauntlet, unchanged, as {stored}. "
                    "Change its files, or set a parameter with --param."
                )
    _require_clear_names([entrant.name for entrant in ranked] + [package.name for package in packages])
    return packages


def _without_version(text: str) -> str:
    """`DIR:mine@2` joins as the next version of `mine`, and not as a bot called `mine v2`."""
    stored = stored_entrant(text)
    if stored is None or stored.is_renamed:
        return text
    return f"{stored.name}={text}"


def is_same_bot(package: Package, entrant: Entrant) -> bool:
    return package.content_hash == entrant.content_hash and package.params == json.loads(entrant.params)


def _require_clear_names(names: list[str]) -> None:
    """A name is there once for each version."""
    for name in names:
        line, _, number = name.rpartition(" v")
        if number.isdecimal() and names.count(line) > 1:
            raise ArenaError(
                f"a bot called '{name}' could be taken for a version of '{line}'. "
                "Give the new bot another name, with --add NAME=BOT."
            )


def admit(store: Store, packages: Sequence[Package], observer: Observer) -> None:
    """Enters bots in every round. They have still to play."""
    with store.transaction():
        for package in packages:
            for companion in store.with_role(EntrantRole.COMPANION):
                if store.entrants()[companion].name == package.name:
                    store.rename_entrant(companion, free_name(package.name, store.names().values()))
            entrant = enter(store, package)
            store.add_latecomer(entrant)
            observer.added(store.names()[entrant])
