"""Commands that play tournaments."""

from functools import partial
from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from arena.cli.commands.results import standings
from arena.cli.commands.web import publish
from arena.cli.console import print_result, print_status
from arena.cli.options import (
    BuildNetwork,
    Deals,
    Folder,
    Json,
    LimitSettings,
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

DEMO_BOARDS = 1_000


def demo(out: Out = None, sandbox: SandboxChoice = None) -> None:
    """Play a short tournament between the sample bots."""
    out = out or free_folder("demo")
    run(["steady", "bold", "novice", "random"], DEMO_BOARDS, out, name="The sample bots", sandbox=sandbox)
    print_result(f"\nCheck every game: arena verify {quote(str(out))}\nPlay them:        arena sit\n")
    publish(out)


def run(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...",
            help="Sample bots, folders or .py files, each as BOT or NAME=BOT. Or one FILE.toml.",
        ),
    ],
    boards: Annotated[
        int | None,
        typer.Option(metavar="N", help="Distinct deals, each played four times. 1,000 by default."),
    ] = None,
    out: Out = None,
    deals: Deals = None,
    seed: Seed = None,
    workers: Workers = None,
    rule: Rules = None,
    limit: LimitSettings = None,
    in_flight: Annotated[
        int | None, typer.Option(metavar="N", help="The most games that a worker plays at once.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="A title for the results.")] = None,
    sandbox: SandboxChoice = None,
    build_network: BuildNetwork = None,
    scheduler: Scheduler = None,
    settle: Annotated[
        int | None,
        typer.Option(metavar="K", help="Play in stages, and stop once the first K places are settled."),
    ] = None,
    fill: Annotated[
        str | None,
        typer.Option(
            metavar="BOT", help="With two or three entrants, an unranked bot to sit in place of copies."
        ),
    ] = None,
    param: Params = None,
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT...", help="Play a gauntlet: each entrant in turn among these companions."),
    ] = None,
    first_board: Annotated[
        int | None, typer.Option(metavar="N", help="In a gauntlet, the number of the first board.")
    ] = None,
) -> None:
    """Play a duplicate tournament or a gauntlet, and print the standings."""
    from arena.cli.display.watch import watching
    from arena.tournament.lifecycle import run_tournament
    from arena.tournament.plan import RunOptions, make_plan

    file = Path(bots[0]) if len(bots) == 1 and bots[0].lower().endswith(".toml") else None
    options = RunOptions(
        name=name,
        bots=[] if file else bots,
        field=field or [],
        first_board=first_board,
        boards=boards,
        deals=deals,
        fill=fill,
        settle=settle,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        in_flight=in_flight,
        sandbox=sandbox,
        build_network=build_network,
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        params=param_changes(param),
    )
    plan = make_plan(options, file)
    out = out or free_folder("run")
    with watching(out) as watcher:
        run_tournament(plan, out, watcher)
    standings(out)
    print_status(f"The results are in {out}", style="dim")


def resume(
    folder: Folder,
    workers: Workers = None,
    sandbox: SandboxChoice = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Finish a tournament, a gauntlet, a comparison or a tuning that was interrupted."""
    from arena.cli.display.watch import watching
    from arena.records.results_folder import Holds, what_is_in
    from arena.tournament.lifecycle import resume_tournament
    from arena.tournament.plan import check_count
    from arena.workers.pools import Machines

    check_count("workers", workers)
    if what_is_in(folder) is Holds.TUNING:
        from arena.cli.display.tuning_text import watch_tuning
        from arena.tuning.tuning import resume_tuning

        watch_tuning(
            folder, partial(resume_tuning, folder, Machines(workers, scheduler), sandbox=sandbox), as_json
        )
        return
    with watching(folder) as watcher:
        has_played = resume_tournament(folder, Machines(workers, scheduler), watcher, sandbox)
    if has_played or as_json:
        standings(folder, as_json)
    else:
        print_status(f"The tournament in {folder} is already finished.")


def extend(
    folder: Folder,
    boards: Annotated[
        int | None, typer.Option(metavar="N", help="How many more. 1,000 by default, or none with --add.")
    ] = None,
    deals: Deals = None,
    seed: Seed = None,
    workers: Workers = None,
    sandbox: SandboxChoice = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    add: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]BOT", help="Enter a bot in a gauntlet, or the next version of one."),
    ] = None,
    param: Params = None,
    settle: Annotated[
        int | None,
        typer.Option(
            metavar="K", help="In a gauntlet, give the boards only to rivals for the first K places."
        ),
    ] = None,
) -> None:
    """Play more boards of a finished run, from a new secret, or add a bot to a gauntlet."""
    from arena.cli.display.watch import watching
    from arena.tournament import league
    from arena.tournament.plan import RunOptions, check_count

    check_count("workers", workers)
    options = RunOptions(
        bots=add or [],
        params=param_changes(param),
        boards=boards,
        settle=settle,
        deals=deals,
        seed=seed,
        workers=workers,
        sandbox=sandbox,
        scheduler=scheduler,
    )
    with watching(folder) as watcher:
        league.extend(folder, options, watcher)
    standings(folder, as_json)
