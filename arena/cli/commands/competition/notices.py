"""The command that posts, lists and takes down notices."""

from typing import Annotated

import typer

from arena.cli.commands.competition.common import Folder, carry_out
from arena.cli.console import print_status, print_table
from arena.errors import ArenaError


def announce(
    folder: Folder,
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="Without it, the notices are listed.")
    ] = None,
    take_down: Annotated[int | None, typer.Option(metavar="NUMBER", help="Take this notice down.")] = None,
) -> None:
    """Put a dated notice on the front page and every team's page, or take one down."""
    from arena.competition import notices

    if text is not None and take_down is not None:
        raise ArenaError("give either a notice's text or --take-down, and not both. Nothing was changed.")
    if text is not None:
        carry_out(folder, notices.announce, text)
    elif take_down is not None:
        carry_out(folder, notices.take_down, take_down)
    else:
        _list_notices(folder)


def _list_notices(folder: Folder) -> None:
    from arena.competition.folder import open_competition
    from arena.competition.notices import notices_of

    with open_competition(folder, write=False) as store:
        rows = [[str(each["number"]), each["time_words"], each["text"]] for each in notices_of(store)]
    if rows:
        print_table([">Number", "Posted", "Notice"], rows)
    else:
        print_status("No notice is up.")
