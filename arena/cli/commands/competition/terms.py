"""Commands that set a competition's terms, and steer its rounds and its final."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.commands.competition.common import WHEN, Folder, carry_out, open_or_make
from arena.cli.console import print_result, print_status, warn
from arena.cli.options import BuildNetwork, LimitSettings, Params, Rules, param_changes, settings
from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.bots.packaging.package import Package
    from arena.records.store import Store


def amend(
    folder: Folder,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The title.")] = None,
    deadline: Annotated[str | None, typer.Option(metavar="TIME", help=WHEN)] = None,
    rule: Rules = None,
    limit: LimitSettings = None,
    setting: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Such as boards_each=400 or upload_mib=50.")
    ] = None,
    build_network: BuildNetwork = None,
    field: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BOT...", help="Private companions for a gauntlet final. Or none, for the house bots."
        ),
    ] = None,
    param: Params = None,
) -> None:
    """Change the rules, limits or deadline, and print what has changed and what is now in force."""
    from arena.competition import organiser
    from arena.competition.play.forecast import outlook
    from arena.records.store.tables import ORGANISER
    from arena.tournament.plan import RunOptions

    options = RunOptions(
        name=name,
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        build_network=build_network,
    )
    amendment = organiser.Amendment(
        options, deadline, settings(setting, "--setting"), _companions(field, param)
    )
    amendment.check()
    with open_or_make(folder) as store:
        outcome = organiser.amend(store, amendment, ORGANISER)
        if outcome.done:
            print_result(f"{outcome.done}\n")
        _print_terms(store)
        for warning in outcome.warnings:
            warn(warning)
        forecast = outlook(store)
    if forecast:
        print_status(forecast)


def _companions(field: list[str] | None, param: list[str] | None) -> "list[Package] | None":
    from arena.bots.packaging.parameters import with_params
    from arena.tournament.company import find_companions

    if param and field in (None, ["none"]):
        raise ArenaError("--param is for private companions. Name them after --field, in the same command.")
    if field is None:
        return None
    if field == ["none"]:
        return []
    return with_params(find_companions(field, entrants=()), param_changes(param))


def _print_terms(store: "Store") -> None:
    from arena.competition.deadlines import time_words
    from arena.competition.play.companions import private_companions_in_words
    from arena.competition.play.regulations import Regulations
    from arena.tournament.settings import Settings

    regulations, conditions = Regulations.of(store), Settings.of(store).conditions
    print_result(store.name, "bold")
    print_result(f"Deadline: {time_words(regulations.deadline) if regulations.deadline else 'none'}")
    print_result(f"Builds have {'the' if conditions.build_network else 'no'} network")
    if regulations.private_companions:
        print_result(f"Private companions: {private_companions_in_words(store)}")
    for title, table in (
        ("Rules", store.rules._asdict()),
        ("Limits", asdict(conditions.limits)),
        ("Settings", regulations.in_force()),
    ):
        print_result(f"{title}: " + " ".join(f"{key}={value}" for key, value in table.items()))


def abandon(folder: Folder) -> None:
    """End the round in play, and keep its finished boards."""
    from arena.competition.organiser import abandon_round

    carry_out(folder, abandon_round)


def final(
    folder: Folder,
    again: Annotated[
        bool, typer.Option("--again", help="Void the final, as after an appeal, and play another.")
    ] = False,
) -> None:
    """Say how long the final will take, or how it went and what the tests of fair play found in it."""
    from arena.competition.folder import open_competition
    from arena.competition.organiser import replay_final
    from arena.competition.play.final import account_of_finals

    if again:
        carry_out(folder, replay_final)
    with open_competition(folder, write=False) as store:
        for line in account_of_finals(store):
            print_result(line)
