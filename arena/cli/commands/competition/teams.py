"""Commands about teams and their tokens."""

import sys
from typing import Annotated

import typer

from arena.cli.commands.competition.common import WHEN, Folder, carry_out
from arena.cli.console import print_result, print_status, print_table
from arena.errors import ArenaError

TeamName = Annotated[str, typer.Argument(metavar="TEAM")]


def teams(folder: Folder) -> None:
    """List the teams."""
    from arena.competition.deadlines import time_words
    from arena.competition.folder import open_competition
    from arena.competition.teams.status import team_statuses
    from arena.records.store.teams import Teams

    with open_competition(folder, write=False) as store:
        book, rows = Teams(store), []
        for status in team_statuses(store, book.all()):
            team, entry, sent = status.team, status.entry, book.submissions(status.team)
            remarks = (
                [status.state] if status.state in ("withdrawn", "erased", "waiting", "disqualified") else []
            )
            if not team.has_token:
                remarks.append("no token")
            if status.is_extended and status.deadline:
                remarks.append(
                    f"{'extended to' if status.closure else 'may submit until'} {time_words(status.deadline)}"
                )
            if team.contact:
                remarks.append(f"contact: {team.contact}")
            last = f"{time_words(sent[-1].received)}, {sent[-1].status}" if sent else "-"
            rows.append([team.name, str(entry.version) if entry else "-", last, ", ".join(remarks)])
    print_table(["Team", ">Version", "Last upload", ""], rows)


def token(folder: Folder, name: TeamName) -> None:
    """Print a new token for a team. Its old one stops working."""
    from arena.competition.folder import open_competition
    from arena.competition.teams import changes
    from arena.records.store.tables import ORGANISER

    with open_competition(folder) as store:
        print_result(changes.replace_token(store, name, ORGANISER))


def revoke(folder: Folder, name: TeamName) -> None:
    """Stop a team's token working. Its bot plays on."""
    from arena.competition.teams import changes

    carry_out(folder, changes.revoke_token, name)


def extend(
    folder: Folder, name: TeamName, until: Annotated[str, typer.Argument(metavar="TIME", help=WHEN)]
) -> None:
    """Give one team a later deadline."""
    from arena.competition.teams import changes

    carry_out(folder, changes.extend, name, until)


def withdraw(
    folder: Folder,
    name: TeamName,
    undo: Annotated[bool, typer.Option("--undo", help="Bring it back.")] = False,
) -> None:
    """Stop a team's checks and play, and take it off the leaderboard. Its games stay, to rate others."""
    from arena.competition.teams import changes

    carry_out(folder, changes.bring_back if undo else changes.withdraw, name)


def rename(folder: Folder, name: TeamName, new_name: Annotated[str, typer.Argument(metavar="NEW")]) -> None:
    """Give a team another name. It keeps its token, its versions and its results."""
    from arena.competition.teams import changes

    carry_out(folder, changes.rename, name, new_name)


def remove(folder: Folder, name: TeamName) -> None:
    """Remove a team that has never played. Only its history stays."""
    from arena.competition.teams import changes

    carry_out(folder, changes.remove, name)


def erase(
    folder: Folder,
    name: TeamName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a team's names, details, files, builds, logs and notes. Its games stay, under a neutral name."""
    from arena.competition.folder import open_competition
    from arena.competition.teams import erasure

    if not yes:
        with open_competition(folder, write=False) as store:
            team = erasure.who_would_be_erased(store, name)
        print_status(f"Erase {team} and all that it has sent? This cannot be undone. Type yes or no:")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise ArenaError("nothing was erased. To erase it without being asked, add --yes.")
    carry_out(folder, erasure.erase, name)
