"""`arena compare`."""

from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from arena.cli.console import interval, pence, show, show_json, show_table, warn
from arena.cli.options import (
    BuildNetwork,
    Json,
    LimitSettings,
    Out,
    Rules,
    SandboxChoice,
    Scheduler,
    Seed,
    Workers,
    free_folder,
    settings,
)
from arena.errors import ArenaError, CheckFailed
from arena.records.wording import counted


def compare(
    new: Annotated[str, typer.Argument(metavar="NEW", help="The bot to be judged.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to judge it against.")],
    more_field: Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)] = None,
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT...", help="Their companions. steady, bold and novice by default."),
    ] = None,
    max_boards: Annotated[
        int, typer.Option(metavar="N", help="Give up, undecided, after this many.")
    ] = 10_000,
    margin: Annotated[
        float,
        typer.Option(metavar="PENCE", min=0, max=1e9, help="A smaller difference a game counts as equal."),
    ] = 0.25,
    fail_if_worse: Annotated[
        bool, typer.Option("--fail-if-worse", help="Exit with status 1 if NEW is worse.")
    ] = False,
    as_json: Json = False,
    out: Out = None,
    seed: Seed = None,
    workers: Workers = None,
    rule: Rules = None,
    limit: LimitSettings = None,
    sandbox: SandboxChoice = None,
    build_network: BuildNetwork = None,
    scheduler: Scheduler = None,
) -> None:
    """Find out whether NEW is stronger than OLD, in as few boards as will do."""
    from arena.cli.watch import watching
    from arena.tournament.compare import comparison_plan
    from arena.tournament.lifecycle import run_tournament
    from arena.tournament.plan import Request

    if more_field and not field:
        raise ArenaError("compare takes two bots. Put their companions after --field.")
    request = Request(
        bots=[new, old, *(field or []), *(more_field or [])],
        boards=max_boards,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        sandbox=sandbox,
        build_network=build_network,
    )
    plan = comparison_plan(request, margin)
    out = out or free_folder("compare")
    with watching(out, " at most") as watcher:  # it seldom needs every board, so no time left is given
        run_tournament(plan, out, watcher)
    if show_comparison(out, as_json) == "worse" and fail_if_worse:
        raise CheckFailed(f"{new} is worse than {old}.")


def show_comparison(folder: Path, as_json: bool = False) -> str:
    """Returns the verdict."""
    from arena.analysis.comparison import comparison_of
    from arena.records.store import Store

    with Store.open(folder) as store:
        found = comparison_of(store)
    estimate = found.estimate
    if as_json:
        show_json(found.as_json())
        return estimate.verdict
    meaning = {
        "better": f"{found.new} is stronger than {found.old}",
        "worse": f"{found.new} is weaker than {found.old}",
        "equal": f"{found.new} and {found.old} are within {found.margin:g} pence a game of each other",
        "undecided": f"more boards are needed to tell {found.new} from {found.old}",
    }
    show(f"{estimate.verdict.title()}: {meaning[estimate.verdict]}.", "bold")
    evidence = counted(estimate.boards, "board")
    within = (
        "too few for an interval" if estimate.low is None else f"95%: {interval(estimate.low, estimate.high)}"
    )
    show(f"The difference is {pence(estimate.difference)} pence a game over {evidence} ({within}).")
    for name, faults in zip((found.new, found.old), found.faults, strict=True):
        if faults:
            warn(f"{name} had {counted(faults, 'fault')}, whose penalties are counted.")
    if found.differed_most:
        show("\nWhere they differed most:\n")
        show_table(
            [">Board", ">Pence/game"], [[str(board), pence(gap)] for board, gap in found.differed_most]
        )
        show(f"\nSee one: arena show {quote(str(folder))} --board {found.differed_most[0][0]}")
    return estimate.verdict
