"""Commands for making a bot."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from arena.check.report import Step, has_passed
from arena.cli.console import plain, print_json, print_result, print_status, warn
from arena.cli.options import (
    Bot,
    BuildNetwork,
    Json,
    LimitSettings,
    Params,
    Rules,
    SandboxChoice,
    located,
    settings,
)
from arena.errors import ArenaError, CheckFailed
from arena.systems import require_unix

if TYPE_CHECKING:
    from arena.bots.packaging.package import Package
    from arena.referee.conditions import PlayConditions
    from arena.tournament.plan import RunOptions

_MARKS = {"ok": ("ok  ", "green"), "warning": ("warn", "yellow"), "failed": ("FAIL", "bold red")}


def new(
    language: Annotated[
        str, typer.Argument(metavar="LANGUAGE", help="python, node, go, java, rust, cpp or shell.")
    ],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a working bot to start from."""
    from arena.bots.packaging.locate import SAMPLE_BOTS
    from arena.bots.packaging.starters import STRATEGY_FILES, language_named, write_starter

    language = language_named(language)
    write_starter(language, folder)
    bot = quote(f"./{folder}" if str(folder) in SAMPLE_BOTS else str(folder))
    print_result(f"Your strategy goes in {folder / STRATEGY_FILES[language]}\n")
    print_result(
        f"Check it:  arena check {bot}\nWatch it:  arena play {bot}\nRank it:   arena run {bot} steady novice"
    )


def check(
    bot: Bot,
    rule: Rules = None,
    limit: LimitSettings = None,
    sandbox: SandboxChoice = None,
    build_network: BuildNetwork = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Use this competition's rules and limits.")
    ] = None,
    as_json: Json = False,
    param: Params = None,
) -> None:
    """Build a bot, and put it through every kind of decision."""
    import trio

    from arena.check.conformance import Conformance
    from arena.tournament.plan import RunOptions

    options = RunOptions(
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        sandbox=sandbox,
        build_network=build_network,
    )
    require_unix()
    (package,), warnings = located([bot], param), list[Step]()
    if server:
        package, conditions, warnings = _as_on(server, package, options)
    else:
        conditions = options.conditions().settled(warn)
    if not as_json:
        print_result(
            f"Checking {package.name}, {'in' if conditions.host.is_isolated else 'without'} the sandbox\n",
            "bold",
        )
    report: Callable[[Step], None] = (lambda step: None) if as_json else show_step
    for warning in warnings:
        report(warning)
    steps = warnings + trio.run(Conformance(package, conditions, report, rules_are_fixed=bool(server)).run)
    if as_json:
        print_json({"name": package.name, "passed": has_passed(steps), "steps": list(map(asdict, steps))})
    elif has_passed(steps):
        print_result(f"\n{package.name} is ready to play.", "bold")
    if not has_passed(steps):
        raise CheckFailed(f"'{package.name}' failed the check at: {steps[-1].name}.")


def _as_on(
    server: str, package: "Package", options: "RunOptions"
) -> "tuple[Package, PlayConditions, list[Step]]":
    """The bot and the conditions as a server would have them, and warnings of what it lacks there."""
    from arena.bots.packaging.python_environment import environment_words, python_environment
    from arena.bots.packaging.wheels import with_wheels
    from arena.client import server_requirements
    from arena.client.server import Server

    facts = Server(server).competition()
    if "offers" in facts:
        print_status(environment_words(facts["offers"]))
    server_requirements.packed_for(package, facts)
    warnings = server_requirements.what_the_server_lacks(package, facts)
    conditions = server_requirements.options_of(facts).overridden_by(options).conditions().settled(warn)
    conditions = replace(conditions, hides_samples=bool(facts["regulations"].get("hide_sample_bots")))
    if not conditions.build_network:
        package = with_wheels(package, python_environment())
    return package, conditions, warnings


def submit(
    to: Annotated[str, typer.Option(metavar="URL", envvar="ARENA_SERVER", help="The competition.")],
    bot: Annotated[str | None, typer.Argument(metavar="[BOT]", help="A folder or a .py file.")] = None,
    version: Annotated[
        int | None, typer.Option(metavar="N", help="In place of BOT: go back to this accepted version.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(metavar="TEXT", envvar="ARENA_TEAM_TOKEN", help="Your team's token.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Upload a bot to a competition, and print the server's check of it. Or choose an earlier version."""
    from arena.bots.packaging.locate import locate
    from arena.client.server import Server

    if not token:
        raise ArenaError("give your team's token with --token, or in ARENA_TEAM_TOKEN. The organiser has it.")
    if (bot is None) == (version is None):
        raise ArenaError("give either a BOT to upload, or --version N to go back to an earlier one.")
    if bot is None:
        team = Server(to, token, warn).choose(version or 0)
        if as_json:
            print_json(team)
        else:
            print_result(f"Version {team['version']} is your entry. It plays from the next round.", "bold")
        return
    package = locate(bot)
    submission = Server(to, token, warn).submit(package, print_status)
    if as_json:
        print_json(submission)
    else:
        for step in submission["report"]:
            show_step(Step(**step))
    if submission["status"] != "accepted":
        raise CheckFailed(f"the server refused '{package.name}'. Your previous version, if any, plays on.")
    if not as_json:
        print_result(f"\nAccepted as version {submission['version']}. It plays from the next round.", "bold")


def show_step(step: Step) -> None:
    print_result(Text.assemble(_MARKS[step.mark], f"  {step.name:24}", plain(step.detail)))
    if step.evidence:
        print_result("".join(f"\n      {line}" for line in step.evidence) + "\n")


def bridge(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="The bot's own command.")],
    whole_game: Annotated[
        bool, typer.Option("--whole-game", help="As whole_game = true in bot.toml does.")
    ] = False,
) -> None:
    """Run a JSON-lines bot yourself, to attach it to `arena play --attach`."""
    from arena.sdk import stdio

    raise typer.Exit(stdio.bridge(command, whole_game))
