"""Commands about teams that sign up by themselves, and about moderators."""

from typing import Annotated

import typer

from arena.cli.commands.competition.common import Folder, carry_out
from arena.cli.commands.competition.teams import TeamName
from arena.cli.console import print_result, print_status, print_table
from arena.errors import ArenaError


def approve(folder: Folder, name: TeamName) -> None:
    """Let in a team that has signed up."""
    from arena.competition.teams import joining

    carry_out(folder, joining.approve, name)


def turn_away(
    folder: Folder,
    names: Annotated[list[str] | None, typer.Argument(metavar="[TEAM...]")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every team that waits for approval.")] = False,
) -> None:
    """Forget teams that have signed up and have sent no bot."""
    from arena.competition.teams import joining

    if bool(names) == everyone:
        raise ArenaError("either name the teams, or give --all for every team that waits for approval.")
    if names:
        carry_out(folder, joining.turn_away, names)
    else:
        carry_out(folder, joining.turn_away_all_waiting)


def moderator(
    folder: Folder,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Leave it out to list them.")] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="Stop this moderator's token working.")] = False,
) -> None:
    """Print a new token for a moderator, who can then look after teams and notices from a browser."""
    from arena.competition import moderators
    from arena.competition.folder import open_competition
    from arena.records.store.tables import ORGANISER

    if name is None and revoke:
        raise ArenaError("name the moderator whose token is to be revoked.")
    if name is None:
        _list_moderators(folder)
    elif revoke:
        carry_out(folder, moderators.dismiss, name)
    else:
        with open_competition(folder) as store:
            print_result(moderators.appoint(store, name, ORGANISER))
        print_status("It is for the server's page moderate.html, and ends any earlier token of theirs.")


def _list_moderators(folder: Folder) -> None:
    from arena.competition.folder import open_competition
    from arena.records.store.moderators import all_moderators

    with open_competition(folder, write=False) as store:
        rows = [[each.name, "works" if each.token_hash else "revoked"] for each in all_moderators(store)]
    if rows:
        print_table(["Moderator", "Token"], rows)
    else:
        print_status("There are no moderators. To add one, give a name.")
