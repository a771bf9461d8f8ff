"""What a blank cell means in a roster's column of teams."""

from typing import Literal

from arena.competition.teams.headings import Layout, is_course_export
from arena.errors import ArenaError
from arena.inputs.sheets import Row
from arena.records.store.teams import name_key

Blank = Literal["above", "none"]


def teams_of_rows(layout: Layout, blocks: list[list[Row]], blank: Blank | None) -> list[str | None]:
    """The team of each row in turn. No team continues from one block into the next."""
    means_no_team = blank is None and _shows_that_blank_is_no_team(layout, blocks)
    teams: list[str | None] = []
    rows_of: dict[str, list[Row]] = {}
    last_team_rows: list[Row] = []
    for block in blocks:
        above = None
        for row in block:
            team = row.cell(layout.team_column) or None
            if team is None and blank != "none" and _continues(layout, row, last_team_rows, means_no_team):
                team = above
            if team:
                last_team_rows = rows_of.setdefault(name_key(team), [])
                last_team_rows.append(row)
            teams.append(team)
            above = team
    return teams


def _shows_that_blank_is_no_team(layout: Layout, blocks: list[list[Row]]) -> bool:
    cells = [row.cell(layout.team_column) for block in blocks for row in block]
    names = [name_key(cell) for cell in cells if cell]
    repeats_a_name = len(set(names)) < len(names)
    return repeats_a_name or is_course_export(layout.header)


def _continues(layout: Layout, row: Row, rows_above: list[Row], means_no_team: bool) -> bool:
    """Another column, such as 'Team #', may show that the row is of the team above, or of a new one."""
    columns = layout.team_number_columns if means_no_team else layout.other_team_columns
    filled = [column for column in columns if row.cell(column)]
    for column in filled:
        if all(earlier.cell(column) != row.cell(column) for earlier in rows_above):
            raise ArenaError(
                f"{layout.where(row)}the column '{layout.team_heading}' has nothing in it, but "
                f"'{layout.header.cells[column]}' has a new value. Type a team's name there, or choose "
                "another column with --column. If the row is in no team, say --blank none."
            )
    return bool(filled) or not means_no_team
