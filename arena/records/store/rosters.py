"""The rows of a competition's rosters. Only the organiser sees any of it."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from arena.records.store.store import Store
from arena.records.store.tables import ROSTER_LINES, TEAMS


class Cells(NamedTuple):
    """One row of a roster, whole."""

    headings: list[str]
    values: list[str]
    team_column: int | None

    def beside_team(self) -> list[tuple[str, str]]:
        """Each heading and its cell, but for the team's name."""
        pairs = zip(self.headings, self.values, strict=True)
        return [pair for place, pair in enumerate(pairs) if place != self.team_column]

    def text(self) -> str:
        """Empty if the row has nothing but a team's name."""
        return ", ".join(cell for _, cell in self.beside_team() if cell)


class KeptRow(NamedTuple):
    roster: int  # the same for the rows of one file, and of the files that revise it
    team: int | None
    cells: Cells


def kept_rows(store: Store) -> list[KeptRow]:
    """The members of a team that has been removed are in no team."""
    teams = {team.id for team in TEAMS.select(store.db)}
    return [
        KeptRow(row.roster, row.team if row.team in teams else None, Cells(**json.loads(row.cells)))
        for row in ROSTER_LINES.select(store.db)
    ]


def keep_rows(store: Store, rows: Iterable[KeptRow]) -> None:
    """These take the place of all that were kept."""
    with store.transaction():
        store.db.execute("DELETE FROM roster_line")
        ROSTER_LINES.insert(
            store.db, [(row.roster, row.team, json.dumps(row.cells._asdict())) for row in rows]
        )
