"""The roster's part of a gradebook: a row for each student, or a team's members side by side."""

import json
from collections import Counter
from typing import NamedTuple

from arena.competition.teams.people import kind_of_fact
from arena.records.store.rosters import Cells, KeptRow
from arena.records.store.tables import Team


class Column(NamedTuple):
    heading: str
    occurrence: int  # from 1, since a roster may use a heading twice


def by_column(cells: Cells) -> dict[Column, str]:
    seen: Counter[str] = Counter()
    found = {}
    for heading, cell in zip(cells.headings, cells.values, strict=True):
        seen[heading] += 1
        found[Column(heading, seen[heading])] = cell
    return found


def details_of(team: Team, rows: list[KeptRow]) -> dict[str, str]:
    """By heading. The members come in the same order in every column."""
    own = [row.cells for row in rows if row.team == team.id]
    if not own:
        return dict(json.loads(team.details))
    members = [_titled(cells) for cells in own if cells.text()] or [_titled(own[0])]
    return {title: _side_by_side(title, [member[title] for member in members]) for title in members[0]}


def _titled(cells: Cells) -> dict[str, str]:
    """All but the team's name, each under a title of its own."""
    titled = {}
    for place, (column, cell) in enumerate(by_column(cells).items()):
        if place == cells.team_column:
            continue
        if not column.heading:
            titled[f"column {place + 1}"] = cell
        elif column.heading in titled:
            titled[f"{column.heading} ({column.occurrence})"] = cell
        else:
            titled[column.heading] = cell
    return titled


def _side_by_side(title: str, cells: list[str]) -> str:
    """What all the members share, such as their class, stands once. Names never do."""
    is_shared = len(set(cells)) == 1 and kind_of_fact(title) is None
    if len(cells) == 1 or is_shared or not any(cells):
        return cells[0]
    return "; ".join(f'"{cell}"' if ";" in cell else cell for cell in cells)
