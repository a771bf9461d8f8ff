"""`arena tune`."""

import re
from functools import partial
from typing import Annotated

import typer

from arena.cli.options import (
    Bot,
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
from arena.errors import ArenaError

# An option takes one word, so the words after the first come in as arguments. These are the ranges.
_RANGE = re.compile(r"[^=/]+=([-+.\deE_ ]*|true|false):([-+.\deE_ ]*|true|false)", re.IGNORECASE)


def tune(
    bot: Bot,
    more: MoreField = None,
    ranges: Annotated[
        list[str] | None,
        typer.Option("--range", metavar="KEY=LOW:HIGH...", help="A parameter to search, and its limits."),
    ] = None,
    field: Field = None,
    boards: Annotated[
        int | None,
        typer.Option(
            "--boards",
            "--budget",
            metavar="N",
            help="The budget: from 30,000 to 70,000 by default, by the ranges.",
        ),
    ] = None,
    param: Params = None,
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
    """Search for the best values of a bot's parameters, and measure the gain on fresh deals."""
    from arena.cli.display.tuning_text import watch_tuning
    from arena.tournament.plan import RunOptions
    from arena.tuning.tuning import start_tuning

    more_ranges = [word for word in more or [] if not field or _RANGE.fullmatch(word)]
    if stray := [word for word in more_ranges if "=" not in word]:
        raise ArenaError(f"tune takes one bot. If '{stray[0]}' is a companion, put it after --field.")
    options = RunOptions(
        bots=[bot, *(field or []), *(word for word in more or [] if word not in more_ranges)],
        boards=boards,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        sandbox=sandbox,
        build_network=build_network,
        params=param_changes(param),
    )
    out = out or free_folder("tune")
    watch_tuning(out, partial(start_tuning, options, [*(ranges or []), *more_ranges], out), as_json)
