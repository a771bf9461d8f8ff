"""`arena competition ...`: the organiser's commands. They work while the competition is being served."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.console import print_result, print_status, print_table, warn
from arena.cli.options import BuildNetwork, LimitSettings, Rules, settings
from arena.errors import ArenaError
from arena.records.wording import counted

if TYPE_CHECKING:
    from arena.records.store import Store
    from arena.records.store.tables import Team
    from arena.records.store.teams import Teams

competition = typer.Typer(
    name="competition", help="Teams, tokens, rules and deadlines for `arena serve`.", no_args_is_help=True
)

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The competition's folder.")]
TeamName = Annotated[str, typer.Argument(metavar="TEAM")]
_REOPENED = "Entries are open again, so the final is void. Another is played after the last deadline."
_WHEN = "Such as '2031-03-28 17:00', in local time unless it has a zone. Or none."


@contextmanager
def _team(folder: Path, name: str) -> Iterator["tuple[Teams, Team]"]:
    from arena.competition.final import void_if_reopened
    from arena.competition.setup import open_competition
    from arena.records.store.teams import Teams

    with open_competition(folder) as store, store.transaction():
        yield Teams(store), Teams(store).named(name)
        has_voided = void_if_reopened(store)
    if has_voided:
        warn(_REOPENED)


def _print_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from arena.records.formats.tabular import write_csv

    write_csv(columns, rows, sys.stdout)
    sys.stdout.flush()


@competition.command()
def enrol(
    folder: Folder,
    roster: Annotated[
        Path | None, typer.Argument(metavar="[FILE.csv]", help="It needs a column 'team'.")
    ] = None,
    team: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A team that is in no file.")] = None,
) -> None:
    """Add teams, and print their tokens as CSV. A token is shown only this once."""
    from arena.competition import setup
    from arena.competition.roster import read_roster

    names = [(f"{roster}, line {line}: ", name) for line, name in (read_roster(roster) if roster else [])]
    names += [("", name.strip()) for name in team or []]
    if not names:
        raise ArenaError("give a roster in CSV, or --team NAME.")
    # Printed before they are stored, so that no team gets a token that nobody has seen.
    with setup.open_competition(folder, create=True) as store, store.transaction():
        if tokens := setup.enrol(store, names):
            _print_csv(["team", "token"], tokens)
    known = len(names) - len(tokens)
    print_status(
        f"Enrolled {counted(len(tokens), 'team')}" + (f"; {known} had a place already." if known else ".")
    )


@competition.command("set")
def amend(
    folder: Folder,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The title.")] = None,
    deadline: Annotated[str | None, typer.Option(metavar="TIME", help=_WHEN)] = None,
    rule: Rules = None,
    limit: LimitSettings = None,
    setting: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Such as boards_each=400 or upload_mib=50.")
    ] = None,
    build_network: BuildNetwork = None,
) -> None:
    """Change the rules, limits or deadline, and print what is now in force."""
    from arena.competition import setup
    from arena.competition.deadlines import time_words
    from arena.tournament.plan import RunOptions
    from arena.tournament.settings import Settings

    options = RunOptions(
        name=name,
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        build_network=build_network,
    )
    with setup.open_competition(folder, create=True) as store:
        has_voided = setup.amend(store, options, deadline, settings(setting, "--setting"))
        in_force, outlook = Settings.of(store), _forecast(store)
    regulations, conditions = in_force.competition, in_force.conditions
    print_result(store.name, "bold")
    print_result(f"Deadline: {time_words(regulations.deadline) if regulations.deadline else 'none'}")
    print_result(f"Builds have {'the' if conditions.build_network else 'no'} network")
    for title, table in (
        ("Rules", store.rules._asdict()),
        ("Limits", asdict(conditions.limits)),
        ("Settings", regulations.in_force()),
    ):
        print_result(f"{title}: " + " ".join(f"{key}={value}" for key, value in table.items()))
    if has_voided:
        warn(_REOPENED)
    if outlook:
        print_status(outlook)


def _forecast(store: "Store") -> str | None:
    from arena.bots.running.threads import cores
    from arena.competition.final import forecast
    from arena.records.store.teams import Teams
    from arena.tournament.phases import is_final, standing_final

    is_to_come = not (standing_final(store) or is_final(store))
    return forecast(store, entries, cores()) if is_to_come and (entries := Teams(store).entries()) else None


@competition.command()
def teams(folder: Folder) -> None:
    """List the teams."""
    from arena.competition.deadlines import time_words
    from arena.competition.setup import open_competition
    from arena.records.store.teams import Teams

    with open_competition(folder, write=False) as store:
        book, entrants, rows = Teams(store), store.entrants(), []
        for team in book.all():
            sent, entry = book.submissions(team), entrants.get(team.entry or 0)
            remarks = ["withdrawn"] * team.is_withdrawn + ["no token"] * (not team.has_token)
            remarks += ["disqualified"] if entry and entry.disqualified else []
            remarks += [f"may submit until {time_words(team.deadline)}"] if team.deadline else []
            last = f"{time_words(sent[-1].received)}, {sent[-1].status}" if sent else "-"
            rows.append([team.name, str(entry.version) if entry else "-", last, ", ".join(remarks)])
    print_table(["Team", ">Version", "Last upload", ""], rows)


@competition.command()
def token(folder: Folder, name: TeamName) -> None:
    """Print a new token for a team. Its old one stops working."""
    with _team(folder, name) as (book, team):
        print_result(book.issue_token(team))


@competition.command()
def revoke(folder: Folder, name: TeamName) -> None:
    """Stop a team's token working. Its bot plays on."""
    with _team(folder, name) as (book, team):
        book.revoke_token(team)
    print_status(f"{team.name} has no token now.")


@competition.command()
def extend(
    folder: Folder, name: TeamName, until: Annotated[str, typer.Argument(metavar="TIME", help=_WHEN)]
) -> None:
    """Give one team a later deadline."""
    from arena.competition.deadlines import parse_deadline, time_words

    with _team(folder, name) as (book, team):
        book.set_deadline(team, deadline := parse_deadline(until))
    print_status(
        f"{team.name} may submit until {time_words(deadline) if deadline else 'the common deadline'}."
    )


@competition.command()
def withdraw(
    folder: Folder,
    name: TeamName,
    undo: Annotated[bool, typer.Option("--undo", help="Bring it back.")] = False,
) -> None:
    """Stop a team's checks and play, and take it off the leaderboard. Its games stay, to rate others."""
    with _team(folder, name) as (book, team):
        book.set_withdrawn(team, not undo)
    print_status(f"{team.name} is {'back in' if undo else 'withdrawn'}.")


@competition.command()
def abandon(folder: Folder) -> None:
    """End the round in play, and keep its finished boards."""
    from arena.competition.setup import abandon_round, open_competition
    from arena.tournament.settings import Settings

    with open_competition(folder) as store:
        round_ = abandon_round(store)
        kept = f"{store.boards_played(round_):,} of its {counted(len(round_.boards), 'board')}"
        pause = Settings.of(store).competition.pause_minutes
    print_status(f"Round {round_.id} is abandoned. It keeps {kept}.")
    if round_.stage:
        warn(f"It was a stage of the final, which is now void. Another final begins in {pause:g} minutes.")


@competition.command()
def final(
    folder: Folder,
    again: Annotated[
        bool, typer.Option("--again", help="Void the final, as after an appeal, and play another.")
    ] = False,
) -> None:
    """Say how long the final will take, or how it went and what the tests of fair play found in it."""
    from arena.competition.deadlines import time_words
    from arena.competition.final import findings
    from arena.competition.setup import open_competition, replay_final
    from arena.tournament.kinds import run_of
    from arena.tournament.phases import is_final, standing_final
    from arena.tournament.stages import all_series

    with open_competition(folder, write=again) as store:
        if again:
            replay_final(store, "the organiser had it played again")
            print_status(
                "The last final stays on record, and no longer counts. The server will play another."
            )
        for number, series in enumerate(all_series(store.rounds()), start=1):
            last, boards = series.last, sum(map(store.boards_played, series.stages))
            state = f"void, since {last.voided}" if last.voided else "over" if last.is_revealed else "in play"
            size = f"{counted(len(series.stages), 'stage')} and {counted(boards, 'board')}"
            print_result(
                f"Final {number} began at {time_words(series.stages[0].began)}, has {size}, and is {state}."
            )
        if standing := standing_final(store):
            for line in filter(None, [run_of(store).standings().places_in_words, *findings(store, standing)]):
                print_result(line)
        else:
            without = (
                "The competition ended without a final." if is_final(store) else "No team has an entry yet."
            )
            print_result(_forecast(store) or without)


@competition.command()
def table(folder: Folder) -> None:
    """Print the table as CSV, with a row for every team."""
    from arena.competition.setup import open_competition
    from arena.competition.team_results import COLUMNS, table_rows
    from arena.tournament.phases import is_final

    with open_competition(folder, write=False) as store:
        _print_csv(COLUMNS, table_rows(store))
        if not is_final(store):
            print_status(
                "This table is not final: that comes when the final is over, after entries close.", "yellow"
            )
