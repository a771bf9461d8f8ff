"""`arena competition enrol`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.commands.competition.common import Folder, open_or_make, print_csv
from arena.cli.commands.competition.token_file import TOKEN_COLUMNS, add_tokens, require_token_file
from arena.cli.console import print_status, warn
from arena.errors import ArenaError
from arena.records import wording

if TYPE_CHECKING:
    from arena.competition.teams.roster import Roster

Column = Annotated[str | None, typer.Option(metavar="HEADING", help="The roster's column of team names.")]
Tokens = Annotated[
    Path | None, typer.Option(metavar="FILE.csv", help="Add new tokens to this file, and keep those in it.")
]


def enrol(
    folder: Folder,
    roster: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A roster, in CSV or .xlsx.")
    ] = None,
    team: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A team that is in no file.")] = None,
    column: Column = None,
    tokens: Tokens = None,
) -> None:
    """Add teams, and give their tokens as CSV. A token is given only this once."""
    from arena.competition.teams import enrolment
    from arena.competition.teams.names import require_fit
    from arena.competition.teams.roster import Roster, RosterTeam

    read = _read_or_ask(roster, column) if roster else Roster()
    if not (listed := read.teams + [RosterTeam(name.strip()) for name in team or []]):
        raise ArenaError("give a roster in CSV or .xlsx, or --team NAME.")
    for each in listed:  # before a new competition is made for them
        require_fit(each.name, each.where)
    if tokens:
        require_token_file(tokens)
    if names := [f"'{each.name}'" for each in read.teams]:
        print_status(f"{read.remarks[0]} Check the names: {wording.listed(names)}.")
    for doubt in read.remarks[1:]:
        warn(doubt)
    # Given out before they are stored, so that no team gets a token that nobody has seen.
    with open_or_make(folder) as store, store.transaction():
        renamed = enrolment.under_first_names(store, listed)
        if (issued := enrolment.enrol(store, listed)) and tokens:
            for name in add_tokens(tokens, issued):
                warn(f"{tokens} has an earlier row for {name}. Only the token in its last row works here.")
        elif issued:
            print_csv(TOKEN_COLUMNS, issued)
    for first, now in renamed.items():
        warn(
            f"'{first}' was taken to mean {now.name}, which was enrolled under that name. To enrol a new "
            f"team called '{first}', list both names."
        )
    known = f"; {len(listed) - len(issued)} had a place already" if len(listed) > len(issued) else ""
    print_status(
        f"Enrolled {wording.counted(len(issued), 'team')}{known}."
        + (f" Their tokens are in {tokens}." if tokens and issued else "")
    )
    if len(listed) > len(issued) and not (tokens and tokens.exists()):
        warn(
            "The earlier tokens cannot be shown again, and `> FILE` empties the file that held them. Use "
            "--tokens FILE, which is safe to repeat. To replace a lost token: arena competition token DIR "
            "TEAM"
        )


def _read_or_ask(path: Path, column: str | None) -> "Roster":
    from arena.competition.teams.roster import UnclearColumn, read_roster

    try:
        return read_roster(path, column)
    except UnclearColumn as unclear:
        if column or not (unclear.headings and os.isatty(0) and sys.stderr.isatty()):
            raise
        print_status(unclear.question)
        return read_roster(path, typer.prompt("Type the heading of the one to use", err=True))
