"""`arena compare`."""

from typing import Annotated

import typer

from arena.cli.console import print_json
from arena.cli.options import (
    BuildNetwork,
    Field,
    Json,
    LimitSettings,
    MoreField,
    Out,
    Params,
    Rules,
    SandboxChoice,
    Scheduler,
    Seed,
    Workers,
    free_folder,
    param_changes,
    settings,
)
from arena.errors import ArenaError, CheckFailed


def compare(
    new: Annotated[str, typer.Argument(metavar="NEW", help="The bot to be judged.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to judge it against.")],
    more_field: MoreField = None,
    field: Field = None,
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
    param: Params = None,
) -> None:
    """Find out whether NEW is stronger than OLD, and why, in as few boards as will do."""
    from arena.cli.display.comparison_text import show_comparison
    from arena.cli.display.watch import watching
    from arena.records.store import Store
    from arena.tournament.head_start import compare_from_gauntlet
    from arena.tournament.kinds.comparison import ComparisonRun, comparison_plan
    from arena.tournament.lifecycle import run_tournament
    from arena.tournament.plan import RunOptions

    if more_field and not field:
        raise ArenaError("compare takes two bots. Put their companions after --field.")
    options = RunOptions(
        bots=[new, old, *(field or []), *(more_field or [])],
        boards=max_boards,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        sandbox=sandbox,
        build_network=build_network,
        params=param_changes(param),
    )
    plan = comparison_plan(options, margin)
    out = out or free_folder("compare")
    with watching(out, " at most") as watcher:  # it seldom needs every board, so no time left is given
        if not compare_from_gauntlet(plan, options, out, watcher):
            run_tournament(plan, out, watcher)
    with Store.open(out) as store:
        found = ComparisonRun(store).comparison()
        if as_json:
            print_json(found.as_json())
        else:
            show_comparison(found, out)
    if found.estimate.verdict == "worse" and fail_if_worse:
        raise CheckFailed(f"{new} is worse than {old}.")
