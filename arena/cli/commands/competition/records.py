"""Commands that give the organiser the grades, and the evidence for them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.cli.commands.competition.common import Folder, print_csv, print_outcome, refuse_workbook_name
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
    from arena.competition.folder import open_competition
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
    from arena.competition.look_alikes.prober import pending_probes

    is_probing = any(pending_probes(store))
    if is_probing:
        warn("The search for look-alikes is not finished. It goes on while `arena serve` runs.")
    return is_probing


def history(
    folder: Folder,
    name: Annotated[str | None, typer.Argument(metavar="[TEAM]", help="Only this team.")] = None,
    as_json: Json = False,
) -> None:
    """List every upload and every change, with its time."""
    from arena.competition.deadlines import time_words
    from arena.competition.folder import open_competition
    from arena.competition.history import as_entries, history_of

    with open_competition(folder, write=False) as store:
        events = history_of(store, name)
        entries = as_entries(store, events)
    if as_json:
        return print_json(entries)
    rows = [
        [
            time_words(event.time, to_the_second=True),
            entry["team"] or "",
            event.what,
            event.actor or "",
            event.detail,
        ]
        for event, entry in zip(events, entries, strict=True)
    ]
    return print_table(["Time", "Team", "What", "By", "Detail"], rows)


def look_alikes(folder: Folder, as_json: Json = False) -> None:
    """List the versions that play like another team's, a sample bot or a starter."""
    from arena.competition.folder import open_competition
    from arena.competition.look_alikes.groups import in_groups
    from arena.competition.look_alikes.leads import find_leads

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
    for group in in_groups(leads):
        print_result(group.sentence)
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
    from arena.competition.folder import open_competition
    from arena.competition.teams.sources import write_sources

    with open_competition(folder, write=False) as store:
        print_outcome(write_sources(store, out, every))
