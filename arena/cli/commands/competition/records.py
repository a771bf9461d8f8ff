"""Commands that give the organiser the grades, and the evidence for them."""

import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.cli.commands.competition.common import Folder, print_csv, refuse_workbook_name
from arena.cli.commands.competition.token_file import holds_tokens
from arena.cli.console import print_json, print_result, print_status, print_table, warn
from arena.cli.options import Json
from arena.errors import ArenaError
from arena.records.wording import counted

if TYPE_CHECKING:
    from arena.records.store import Store


def table(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it for Excel, as .csv or .xlsx.")
    ] = None,
    by: Annotated[
        Literal["team", "student"], typer.Option(metavar="team|student", help="What each row is for.")
    ] = "team",
) -> None:
    """Print the gradebook as CSV, with a row for every team or for every student."""
    from arena.competition.organiser import open_competition
    from arena.competition.play.phases import results_are_final
    from arena.competition.teams.gradebook import by_student, by_team
    from arena.records.formats.export import replacing
    from arena.records.formats.tabular import write_for_excel

    if out:
        refuse_workbook_name(out, ".csv", ".xlsx")
        if holds_tokens(out):
            raise ArenaError(f"{out} holds teams' tokens, and will not be overwritten. Name another file.")
    with open_competition(folder, write=False) as store:
        headings, rows, doubts = by_student(store) if by == "student" else by_team(store)
        if out is None:
            print_csv(headings, rows)
        else:
            with replacing(out) as draft:
                write_for_excel(headings, rows, draft, out.suffix.lower() == ".xlsx")
            print_status(f"Wrote {counted(len(rows), by)} to {out}.")
        for doubt in doubts:
            warn(doubt)
        if not results_are_final(store):
            warn("This table is not final: that comes when the final is over, after entries close.")
        _warn_if_probing(store)


def _warn_if_probing(store: "Store") -> bool:
    from arena.competition.look_alikes.prober import still_owed

    if is_probing := any(still_owed(store)):
        warn("The search for look-alikes is not finished. It goes on while `arena serve` runs.")
    return is_probing


def history(
    folder: Folder,
    name: Annotated[str | None, typer.Argument(metavar="[TEAM]", help="Only this team.")] = None,
    as_json: Json = False,
) -> None:
    """List every upload and every change, with its time."""
    from arena.competition.deadlines import time_words
    from arena.competition.history import as_entries, history_of
    from arena.competition.organiser import open_competition

    with open_competition(folder, write=False) as store:
        entries = as_entries(store, events := history_of(store, name))
    if as_json:
        return print_json(entries)
    rows = [
        [time_words(event.time, to_the_second=True), entry["team"] or "", event.what, event.detail]
        for event, entry in zip(events, entries, strict=True)
    ]
    return print_table(["Time", "Team", "What", "Detail"], rows)


def look_alikes(folder: Folder, as_json: Json = False) -> None:
    """List the versions that play like another team's, a sample bot or a starter."""
    from arena.competition.look_alikes.leads import find_leads
    from arena.competition.organiser import open_competition

    with open_competition(folder, write=False) as store:
        leads, is_probing = find_leads(store), _warn_if_probing(store)
    if as_json:
        return print_json(
            [
                {
                    "team": lead.entrant.name,
                    "version": lead.entrant.version,
                    "plays_like": lead.other_name,
                    "other_version": None if isinstance(lead.other, str) else lead.other.version,
                    "source": lead.source,
                    "agreed": lead.agreed,
                    "choices": lead.choices,
                }
                for lead in leads
            ]
        )
    for lead in leads:
        print_result(lead.sentence)
    if leads:
        return print_status(
            "Each of these is a lead, and not a verdict. To read the code: arena competition sources"
        )
    return print_result("None has been found so far." if is_probing else "No version plays like another.")


def sources(
    folder: Folder,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new or empty folder.")],
    every: Annotated[
        bool, typer.Option("--all", help="Every accepted version, and not only the entry.")
    ] = False,
) -> None:
    """Write out each team's source, in a folder of its own."""
    from arena.competition.organiser import open_competition
    from arena.records.store.teams import Teams
    from arena.tournament.folder import package_of

    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ArenaError(f"{out} is in use, and nothing was written. Name a new or empty folder.")
    with open_competition(folder, write=False) as store:
        book, taken = Teams(store), set[str]()
        for team in book.all():
            name = re.sub(r"[^\w &()+,-]", "_", team.name).strip()
            name = f"{name} (team {team.id})" if name.casefold() in taken else name
            chosen = [version for version in book.versions_of(team) if every or version.id == team.entry]
            for version in chosen:
                shutil.copytree(
                    package_of(store, version).folder, out / name / (f"v{version.version}" if every else "")
                )
                taken.add(name.casefold())
            if not chosen:
                warn(f"{team.name} has no accepted bot.")
    print_status(
        f"Wrote the source of {counted(len(taken), 'team')} to {out}." if taken else "Nothing was written."
    )
