"""A store in format 2 or earlier kept no rows: a team has its members' cells joined, column by column."""

import json

from arena.records.store.rosters import Cells, KeptRow
from arena.records.store.tables import Team

JOINED = 0  # in place of a roster's number, for rows that were made from such details
_SEPARATOR = "; "


def rows_from_details(team: Team) -> list[KeptRow]:
    """Enough to tell its members. Short columns have lost blank or repeated cells, and are left out."""
    details: dict[str, str] = json.loads(team.details)
    columns = {heading: joined.split(_SEPARATOR) for heading, joined in details.items() if joined}
    members = max((len(cells) for cells in columns.values()), default=0)
    headings = [heading for heading, cells in columns.items() if len(cells) == members]
    rows = []
    for member in range(members):
        values = [columns[heading][member] for heading in headings]
        rows.append(KeptRow(JOINED, team.id, Cells(headings, values, team_column=None)))
    return rows


def details_with_only(team: Team, rows: list[KeptRow]) -> dict[str, str]:
    """The team's details, when these are all that is left of `rows_from_details`."""
    if not rows:
        return {}
    details: dict[str, str] = json.loads(team.details)
    for place, heading in enumerate(rows[0].cells.headings):
        details[heading] = _SEPARATOR.join(row.cells.values[place] for row in rows)
    return details
