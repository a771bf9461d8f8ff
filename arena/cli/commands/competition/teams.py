"""Commands about teams and their tokens."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.commands.competition.common import WHEN, Folder
from arena.cli.console import print_result, print_status, print_table, warn

if TYPE_CHECKING:
    from arena.records.store import Store
    from arena.records.store.tables import Team

TeamName = Annotated[str, typer.Argument(metavar="TEAM")]


@contextmanager
def _team(folder: Path, name: str) -> Iterator["tuple[Store, Team]"]:
    from arena.competition.organiser import open_competition
    from arena.records.store.teams import Teams

    with open_competition(folder) as store, store.transaction():
        yield store, Teams(store).named(name)


def teams(folder: Folder) -> None:
    """List the teams."""
    from arena.competition.deadlines import time_words
    from arena.competition.organiser import open_competition
    from arena.competition.teams.status import team_statuses
    from arena.records.store.teams import Teams

    with open_competition(folder, write=False) as store:
        book, rows = Teams(store), []
        for status in team_statuses(store, book.all()):
            team, entry, sent = status.team, status.entry, book.submissions(status.team)
            remarks = [status.state] if status.state in ("withdrawn", "disqualified") else []
            remarks += [] if team.has_token else ["no token"]
            if status.is_extended and status.deadline:
                remarks.append(
                    f"{'extended to' if status.closure else 'may submit until'} {time_words(status.deadline)}"
                )
            last = f"{time_words(sent[-1].received)}, {sent[-1].status}" if sent else "-"
            rows.append([team.name, str(entry.version) if entry else "-", last, ", ".join(remarks)])
    print_table(["Team", ">Version", "Last upload", ""], rows)


def token(folder: Folder, name: TeamName) -> None:
    """Print a new token for a team. Its old one stops working."""
    from arena.records.store.teams import Teams

    with _team(folder, name) as (store, team):
        print_result(Teams(store).issue_token(team))


def revoke(folder: Folder, name: TeamName) -> None:
    """Stop a team's token working. Its bot plays on."""
    from arena.records.store.teams import Teams

    with _team(folder, name) as (store, team):
        if team.has_token:
            Teams(store).revoke_token(team)
    print_status(
        f"{team.name} has no token now."
        if team.has_token
        else f"{team.name} had no token, so nothing changed."
    )


def extend(
    folder: Folder, name: TeamName, until: Annotated[str, typer.Argument(metavar="TIME", help=WHEN)]
) -> None:
    """Give one team a later deadline."""
    from arena.competition.deadlines import ambiguity_in, parse_deadline
    from arena.competition.teams import changes

    with _team(folder, name) as (store, team):
        outcome, is_as_wanted, news = changes.extend(store, team, parse_deadline(until))
    (print_status if is_as_wanted else warn)(outcome)
    if ambiguity := ambiguity_in(until):
        warn(ambiguity)
    if news:
        warn(news)


def withdraw(
    folder: Folder,
    name: TeamName,
    undo: Annotated[bool, typer.Option("--undo", help="Bring it back.")] = False,
) -> None:
    """Stop a team's checks and play, and take it off the leaderboard. Its games stay, to rate others."""
    from arena.competition.play.final import is_out_of_final
    from arena.competition.play.phases import closing_time, has_closed
    from arena.competition.play.voiding import follow_deadlines
    from arena.records.store.teams import Teams

    with _team(folder, name) as (store, team):
        closed_at = closing_time(store)
        if is_change := bool(team.is_withdrawn) == undo:
            Teams(store).set_withdrawn(team, not undo)
        news = follow_deadlines(store, closed_at)  # a team's extension comes and goes with it
        stays_out = undo and has_closed(store) and is_out_of_final(store, team)
    if is_change and stays_out:
        warn(
            f"{team.name} is no longer withdrawn, but it stays out of this final and will have no rank. To "
            f"play a new final with it: arena competition final {quote(str(folder))} --again"
        )
    elif is_change:
        print_status(f"{team.name} is {'back in' if undo else 'withdrawn'}.")
    else:
        warn(f"{team.name} was {'not withdrawn' if undo else 'withdrawn already'}, so nothing changed.")
    if news:
        warn(news)


def rename(folder: Folder, name: TeamName, new_name: Annotated[str, typer.Argument(metavar="NEW")]) -> None:
    """Give a team another name. It keeps its token, its versions and its results."""
    from arena.competition.teams import changes

    with _team(folder, name) as (store, team):
        changes.rename(store, team, new_name.strip())
    print_status(f"{team.name} is now called {new_name.strip()}.")


def remove(folder: Folder, name: TeamName) -> None:
    """Remove a team that has never played. Only its history stays."""
    from arena.competition.teams import changes

    with _team(folder, name) as (store, team):
        changes.remove(store, team)
    print_status(f"{team.name} is removed. Take it out of your roster too, or that would enrol it again.")
