"""`arena competition enrol`, and the parts of it that `arena serve` shares."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.cli.commands.competition.common import Folder, open_or_make
from arena.cli.commands.competition.token_file import hand_out_tokens, require_token_file
from arena.cli.console import print_status
from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.competition.teams.roster import Roster

Column = Annotated[str | None, typer.Option(metavar="HEADING", help="The roster's column of team names.")]
Tokens = Annotated[
    Path | None, typer.Option(metavar="FILE.csv", help="Add new tokens to this file, and keep those in it.")
]
Blank = Annotated[
    Literal["above", "none"] | None,
    typer.Option(metavar="above|none", help="What a blank team cell means: the team above, or no team."),
]


def enrol(
    folder: Folder,
    roster: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A roster, in CSV or .xlsx.")
    ] = None,
    team: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A team that is in no file.")] = None,
    column: Column = None,
    tokens: Tokens = None,
    blank: Blank = None,
) -> None:
    """Add teams, and give their tokens as CSV. A token is given only this once."""
    from arena.cli.display.enrolment import print_enrolment
    from arena.competition.teams import enrolment
    from arena.competition.teams.roster import Roster, RosterTeam

    if not roster and not team:
        raise ArenaError("give a roster in CSV or .xlsx, or --team NAME.")
    if tokens:
        require_token_file(tokens)
    read = read_and_show(roster, column, blank) if roster else Roster()
    listed = read.teams + [RosterTeam(name.strip()) for name in team or []]
    enrolment.check_before_making(folder, listed)
    with open_or_make(folder) as store:
        done = enrolment.enrol(store, listed, read.rows, partial(hand_out_tokens, tokens))
    print_enrolment(done, folder, tokens)


def read_and_show(path: Path, column: str | None, blank: Blank) -> "Roster":
    """At a terminal, it asks which column has the teams if that is not clear."""
    from arena.cli.display.enrolment import print_roster
    from arena.competition.teams.headings import UnclearColumn
    from arena.competition.teams.roster import read_roster

    try:
        roster = read_roster(path, column, blank)
    except UnclearColumn as unclear:
        if column or not (unclear.headings and os.isatty(0) and sys.stderr.isatty()):
            raise
        print_status(unclear.question)
        roster = read_roster(path, typer.prompt("Type the heading of the one to use", err=True), blank)
    print_roster(roster)
    return roster
