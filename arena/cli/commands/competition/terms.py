"""Commands that set a competition's terms, and steer its rounds and its final."""

import time
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.commands.competition.common import WHEN, Folder, open_or_make
from arena.cli.console import print_result, print_status, warn
from arena.cli.options import BuildNetwork, LimitSettings, Rules, settings
from arena.records.wording import counted

if TYPE_CHECKING:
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
) -> None:
    """Change the rules, limits or deadline, and print what is now in force."""
    from arena.competition import organiser
    from arena.competition.deadlines import ambiguity_in, time_words
    from arena.competition.play.phases import closing_time, current_final
    from arena.competition.play.regulations import Regulations
    from arena.tournament.plan import RunOptions
    from arena.tournament.settings import Settings

    options = RunOptions(
        name=name,
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        build_network=build_network,
    )
    organiser.check_terms(options, deadline, changes := settings(setting, "--setting"))
    with open_or_make(folder) as store:
        news = organiser.amend(store, options, deadline, changes)
        in_force, outlook = Settings.of(store), _forecast(store)
        closes, has_final = closing_time(store), current_final(store) is not None
    regulations, conditions = Regulations.of(store), in_force.conditions
    print_result(store.name, "bold")
    print_result(f"Deadline: {time_words(regulations.deadline) if regulations.deadline else 'none'}")
    print_result(f"Builds have {'the' if conditions.build_network else 'no'} network")
    for title, table in (
        ("Rules", store.rules._asdict()),
        ("Limits", asdict(conditions.limits)),
        ("Settings", regulations.in_force()),
    ):
        print_result(f"{title}: " + " ".join(f"{key}={value}" for key, value in table.items()))
    if deadline and (ambiguity := ambiguity_in(deadline)):
        warn(ambiguity)
    if news:
        warn(news)
    if deadline and regulations.deadline and regulations.deadline < time.time() and not has_final:
        warn(
            "That deadline has passed, so entries are now closed"
            + (
                ", except for teams with an extension."
                if (closes or 0) > time.time()
                else ", and the final is due at once."
            )
            + " If that is a mistake, set a later one."
        )
    if outlook:
        print_status(outlook)


def _forecast(store: "Store") -> str | None:
    from arena.competition.play.final import forecast
    from arena.competition.play.phases import current_final, results_are_final
    from arena.records.store.teams import Teams

    is_to_come = not (current_final(store) or results_are_final(store))
    return forecast(store, entries) if is_to_come and (entries := Teams(store).entries()) else None


def abandon(folder: Folder) -> None:
    """End the round in play, and keep its finished boards."""
    from arena.competition.organiser import abandon_round, open_competition
    from arena.competition.play.regulations import Regulations

    with open_competition(folder) as store:
        round_ = abandon_round(store)
        kept = f"{store.boards_played(round_):,} of its {counted(len(round_.boards), 'board')}"
        pause = Regulations.of(store).pause_minutes
        name = f"Stage {round_.stage}" if round_.stage else store.round_name(round_.id).capitalize()
    print_status(f"{name} is abandoned. It keeps {kept}.")
    if round_.stage:
        warn(f"It was a stage of the final, which is now void. Another final begins in {pause:g} minutes.")


def final(
    folder: Folder,
    again: Annotated[
        bool, typer.Option("--again", help="Void the final, as after an appeal, and play another.")
    ] = False,
) -> None:
    """Say how long the final will take, or how it went and what the tests of fair play found in it."""
    from arena.competition.deadlines import time_words
    from arena.competition.organiser import open_competition, replay_final
    from arena.competition.play.final import findings
    from arena.competition.play.phases import current_final, results_are_final
    from arena.results import run_of
    from arena.tournament.stages import all_series

    with open_competition(folder, write=again) as store:
        if again:
            replay_final(store, "the organiser had it played again")
            print_status("The last final is void. It stays on record, and the server will play another.")
        for number, series in enumerate(all_series(store.rounds()), start=1):
            last, boards = series.last, sum(map(store.boards_played, series.stages))
            state = f"void, since {last.voided}" if last.voided else "over" if last.is_revealed else "in play"
            size = f"{counted(len(series.stages), 'stage')} and {counted(boards, 'board')}"
            print_result(
                f"Final {number} began at {time_words(series.stages[0].began)}, has {size}, and is {state}."
            )
        if standing := current_final(store):
            for line in filter(None, [run_of(store).standings().places_in_words, *findings(store, standing)]):
                print_result(line)
        else:
            without = (
                "The competition ended without a final."
                if results_are_final(store)
                else "No team has an entry yet."
            )
            print_result(_forecast(store) or without)
