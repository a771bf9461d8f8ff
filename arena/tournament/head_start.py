"""A comparison between two entrants of one gauntlet, which begins with the games that they have played."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.bots.packaging.locate import stored_entrant
from arena.records.record import EntrantRole
from arena.records.store import Round, RunKind, Store
from arena.records.store.copying import CopiedArm, copy_arms
from arena.referee.conditions import PlayConditions
from arena.tournament.company import free_name
from arena.tournament.folder import claim_new, enter, package_of
from arena.tournament.kinds.comparison import ComparisonRun
from arena.tournament.league import is_same_bot
from arena.tournament.lifecycle import new_secret, resume_tournament
from arena.tournament.plan import Plan, RunOptions
from arena.tournament.runner import Observer
from arena.tournament.settings import Settings


def compare_from_gauntlet(plan: Plan, options: RunOptions, folder: Path, observer: Observer) -> bool:
    """Returns false, having done nothing, if no stored games answer the question that was asked."""
    new, old = stored_entrant(options.bots[0]), stored_entrant(options.bots[1])
    if new is None or old is None or not new.folder.samefile(old.folder):
        return False
    pair = [new.id, old.id]
    with Store.open(new.folder) as gauntlet:
        shared = _shared_rounds(gauntlet, pair)
        if not shared or not _asks_the_same(gauntlet, pair, plan, options):
            return False
        with claim_new(folder):
            copied = _create(gauntlet, pair, shared, plan, folder)
    observer.notice(
        f"This starts from {copied:,} boards stored in {new.folder}. They flatter a bot that was picked by "
        "them. For fresh boards only, give a new --seed."
    )
    resume_tournament(folder, plan.machines, observer, options.sandbox)
    return True


def _shared_rounds(gauntlet: Store, pair: Sequence[int]) -> list[Round]:
    """The gauntlet's rounds that both have played to the end."""
    if gauntlet.kind is not RunKind.GAUNTLET:
        return []
    shared = []
    for round_ in gauntlet.rounds():
        played = gauntlet.boards_by_arm(round_)
        finishers = [e for arm, e in enumerate(round_.entrants) if played.get(arm) == len(round_.boards)]
        if round_.is_revealed and set(pair) <= set(finishers):
            shared.append(round_)
    return shared


def _asks_the_same(gauntlet: Store, pair: Sequence[int], plan: Plan, options: RunOptions) -> bool:
    entrants, first = gauntlet.entrants(), gauntlet.rounds()[0]
    asked, stored = list(plan.packages), list(pair)
    names_a_field = len(options.bots) > 2
    sets_a_companions_parameter = not names_a_field and any(bot.changes for bot in plan.companions)
    if names_a_field or sets_a_companions_parameter:
        asked += plan.companions
        stored += first.companions
    if len(asked) != len(stored):
        return False
    conditions = Settings.of(gauntlet).conditions
    return (
        all(is_same_bot(package, entrants[id_]) for package, id_ in zip(asked, stored, strict=True))
        and options.seed in (None, first.secret)
        and (not options.rules or plan.settings.conditions.rules == conditions.rules)
        and conditions.limits.changed(options.limits) == conditions.limits
    )


def _create(gauntlet: Store, pair: Sequence[int], shared: Sequence[Round], plan: Plan, folder: Path) -> int:
    """Returns how many boards were copied. A round of fresh ones follows, if they give no verdict."""
    copied = min(plan.boards.count, sum(len(round_.boards) for round_ in shared))
    conditions = _conditions(gauntlet, plan, folder)
    settings = Settings(conditions=conditions, margin=plan.settings.margin, head_start=copied)

    def fill(store: Store) -> None:
        chairs = [enter(store, package) for package in plan.packages]
        company = {}
        for id_ in shared[0].companions:
            package = package_of(gauntlet, gauntlet.entrants()[id_])
            package = replace(package, name=free_name(package.name, store.names().values()))
            company[id_] = enter(store, package, EntrantRole.COMPANION)
        field = [*chairs, *company.values()]
        for original in shared:
            boards = original.boards[: copied - store.boards_in_rounds()]
            if not boards:
                break
            round_ = store.add_round(
                len(boards), field, original.secret, original.deals_file, first_board=boards.start
            )
            arms = [
                CopiedArm(original.entrants.index(entrant), company | {entrant: chair})
                for entrant, chair in zip(pair, chairs, strict=True)
            ]
            copy_arms(gauntlet, store, round_, arms)
            store.reveal(round_)
        if copied < plan.boards.count and ComparisonRun(store).estimate().verdict == "undecided":
            store.add_round(plan.boards.count - copied, field, plan.boards.seed or new_secret())

    Store.create(folder, plan.name, plan.kind, conditions.rules, settings.as_json(), fill)
    return copied


def _conditions(gauntlet: Store, plan: Plan, folder: Path) -> PlayConditions:
    """The gauntlet's, so that fresh games are like the stored ones. How far bots are trusted is not."""
    stored, asked = Settings.of(gauntlet).conditions, plan.settings.conditions
    conditions = replace(
        stored,
        limits=stored.limits.changed({"disqualify_percent": 100}),  # a comparison disqualifies nobody
        sandbox=asked.sandbox,
        build_network=stored.build_network and asked.build_network,
    )
    return conditions.hiding([folder, gauntlet.folder])
