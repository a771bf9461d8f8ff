"""`arena competition ...`: the organiser's commands. They work while the competition is being served."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.console import say, show, show_table
from arena.cli.options import BuildNetwork, LimitSettings, Rules, settings
from arena.errors import ArenaError
from arena.records.wording import counted

if TYPE_CHECKING:
    from arena.records.teams import Team, Teams

competition = typer.Typer(help="Teams, tokens, rules and deadlines for `arena serve`.", no_args_is_help=True)

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The competition's folder.")]
TeamName = Annotated[str, typer.Argument(metavar="TEAM")]
_WHEN = "Such as '2031-03-28 17:00', in local time unless it has a zone. Or none."


@contextmanager
def _team(folder: Path, name: str) -> Iterator["tuple[Teams, Team]"]:
    from arena.competition.setup import open_competition
    from arena.records.teams import Teams

    with open_competition(folder) as store:
        yield Teams(store), Teams(store).named(name)


def _print_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from arena.records.tabular import write_csv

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
    say(f"Enrolled {counted(len(tokens), 'team')}" + (f"; {known} had a place already." if known else "."))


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
    from arena.competition.regulations import Regulations, time_words
    from arena.tournament.plan import Request

    request = Request(
        name=name,
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        build_network=build_network,
    )
    with setup.open_competition(folder, create=True) as store:
        setup.amend(store, request, deadline, settings(setting, "--setting"))
        regulations = Regulations.of(store)
    show(store.name, "bold")
    show(f"Deadline: {time_words(regulations.deadline) if regulations.deadline else 'none'}")
    show(f"Builds have {'the' if store.settings['build_network'] else 'no'} network")
    for title, table in (
        ("Rules", store.rules._asdict()),
        ("Limits", store.settings["limits"]),
        ("Settings", regulations.model_dump(exclude={"deadline"})),
    ):
        show(f"{title}: " + " ".join(f"{key}={value}" for key, value in table.items()))


@competition.command()
def teams(folder: Folder) -> None:
    """List the teams."""
    from arena.competition.regulations import time_words
    from arena.competition.setup import open_competition
    from arena.records.teams import Teams

    with open_competition(folder) as store:
        book, entrants, rows = Teams(store), store.entrants(), []
        for team in book.all():
            sent, versions = book.submissions(team), book.versions().get(team.id, [])
            remarks = ["withdrawn"] * team.is_withdrawn + ["no token"] * (not team.has_token)
            remarks += ["disqualified"] if versions and entrants[versions[-1]].disqualified else []
            remarks += [f"may submit until {time_words(team.deadline)}"] if team.deadline else []
            last = f"{time_words(sent[-1].received)}, {sent[-1].status}" if sent else "-"
            rows.append([team.name, str(len(versions) or "-"), last, ", ".join(remarks)])
    show_table(["Team", ">Version", "Last upload", ""], rows)


@competition.command()
def token(folder: Folder, name: TeamName) -> None:
    """Print a new token for a team. Its old one stops working."""
    with _team(folder, name) as (book, team):
        show(book.issue_token(team))


@competition.command()
def revoke(folder: Folder, name: TeamName) -> None:
    """Stop a team's token working. Its bot plays on."""
    with _team(folder, name) as (book, team):
        book.revoke_token(team)
    say(f"{team.name} has no token now.")


@competition.command()
def extend(
    folder: Folder, name: TeamName, until: Annotated[str, typer.Argument(metavar="TIME", help=_WHEN)]
) -> None:
    """Give one team a later deadline."""
    from arena.competition.regulations import parse_deadline, time_words

    with _team(folder, name) as (book, team):
        book.set_deadline(team, deadline := parse_deadline(until))
    say(f"{team.name} may submit until {time_words(deadline) if deadline else 'the common deadline'}.")


@competition.command()
def withdraw(
    folder: Folder,
    name: TeamName,
    undo: Annotated[bool, typer.Option("--undo", help="Bring it back.")] = False,
) -> None:
    """Take a team off the leaderboard and out of later rounds. Its games stay, as evidence about others."""
    with _team(folder, name) as (book, team):
        book.set_withdrawn(team, not undo)
    say(f"{team.name} is {'back in' if undo else 'withdrawn'}.")


@competition.command()
def table(folder: Folder) -> None:
    """Print the table as CSV, with a row for every team."""
    from arena.competition.setup import open_competition
    from arena.competition.steward import is_final
    from arena.competition.table import COLUMNS, table_rows

    with open_competition(folder, write=False) as store:
        _print_csv(COLUMNS, table_rows(store))
        if not is_final(store):
            say("This table is not final: that comes with the first round after entries close.", "yellow")
