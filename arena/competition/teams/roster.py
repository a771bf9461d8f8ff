"""Reads the teams and the students in a roster, as teachers have it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.competition.teams.blanks import Blank, teams_of_rows
from arena.competition.teams.headings import Layout, find_layout, headings_of, is_course_export, words_of
from arena.competition.teams.people import describe, person_in
from arena.errors import ArenaError
from arena.inputs.sheets import UNCALCULATED, Row
from arena.records.store.rosters import Cells
from arena.records.store.teams import name_key
from arena.records.wording import counted, listed

_COUNTED = "(?:team|group|squad|student|pupil)s"
_TOTALS = re.compile(
    rf"(grand |sub ?)?totals?( \d+)?( {_COUNTED}( \d+)?)?|sum|count|(total )?number of {_COUNTED}( \d+)?"
    rf"|\d+ teams( in total)?"
)
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")
_RULED_LINE = re.compile(r"[-:| ]+")


class RosterTeam(NamedTuple):
    name: str
    where: str = ""  # the file and line, to put before a message


class RosterRow(NamedTuple):
    team: str | None
    cells: Cells


@dataclass
class Roster:
    teams: list[RosterTeam] = field(default_factory=list)
    rows: list[RosterRow] = field(default_factory=list)
    summary: str = ""  # how it was read
    doubts: list[str] = field(default_factory=list)


def read_roster(path: Path, column: str | None = None, blank: Blank | None = None) -> Roster:
    """`column` is the heading of the teams' names, and `blank` is what an empty cell there means."""
    layout = find_layout(path, column)
    roster = Roster()
    blocks = _blocks(layout, roster.doubts)
    rows = [row for block in blocks for row in block]
    names = teams_of_rows(layout, blocks, blank)

    teams: dict[str, RosterTeam] = {}
    for row, name, cells in zip(rows, names, _whole_rows(layout, rows), strict=True):
        if name is None:
            roster.rows.append(RosterRow(None, cells))
        else:
            team = teams.setdefault(name_key(name), RosterTeam(name, layout.where(row)))
            roster.rows.append(RosterRow(team.name, cells))
    if not teams:
        raise ArenaError(f"{path} has no teams below its header, in the column '{layout.team_heading}'.")
    roster.teams = list(teams.values())

    of_sheet = "" if layout.sheet.name is None else f" of the sheet '{layout.sheet.name}'"
    roster.summary = (
        f"{path}: read {counted(len(teams), 'team')} from the column '{layout.team_heading}'{of_sheet}."
    )
    _name_the_blanks(roster, layout, rows, blank)
    _doubt_lists_of_groups(roster, layout)
    _doubt_people_listed_twice(roster, layout, rows)
    roster.doubts += layout.doubts
    return roster


def _blocks(layout: Layout, doubts: list[str]) -> list[list[Row]]:
    """The rows of teams and students, in the runs into which gaps part them."""
    blocks: list[list[Row]] = [[]]
    for row in _without_spare_formulas(layout, doubts):
        if _is_gap(layout, row):
            if blocks[-1]:
                blocks.append([])
            continue
        if len(layout.header.cells) == 1 and row.width > 1 and row.whole:
            row = row._replace(cells=[row.whole])  # with one column, a spreadsheet may quote nothing
        _refuse_second_header(layout, row)
        name = row.cell(layout.team_column)
        first_cell = next(cell for cell in row.cells if cell)
        if _TOTALS.fullmatch(words_of(name or first_cell)):
            doubts.append(
                f"{layout.where(row)}skipped, as a row of totals. If it is a team, enrol it with --team."
            )
            continue
        _refuse_failed_formula(layout, row)
        follows_gap = len(blocks) > 1 and not blocks[-1]
        if follows_gap and name and row.width == 1 and layout.header.width > 1:
            doubts.append(
                f"{layout.where(row)}'{name}' was taken as a team. If it is a note, use "
                "`arena competition remove`."
            )
        blocks[-1].append(row)
    return blocks


def _without_spare_formulas(layout: Layout, doubts: list[str]) -> list[Row]:
    """Formulas are often filled down past the last student."""
    typed = [row for row in layout.rows if set(row.cells) - {"", UNCALCULATED}]
    if not typed:
        return layout.rows
    last_line = typed[-1].line
    spare = [row for row in layout.rows if row.line > last_line and row.width]
    if spare:
        doubts.append(
            f"{layout.where(spare[0])}from here on there are only formulas with no results, which were "
            "skipped. If they list students, open the workbook in a spreadsheet, save it, and enrol it again."
        )
    return [row for row in layout.rows if row.line <= last_line]


def _has_team_heading(layout: Layout, row: Row) -> bool:
    return words_of(row.cell(layout.team_column)) == words_of(layout.team_heading)


def _is_gap(layout: Layout, row: Row) -> bool:
    repeats_header = _has_team_heading(layout, row) and headings_of(row) == headings_of(layout.header)
    return not row.width or repeats_header or bool(_RULED_LINE.fullmatch(" ".join(row.cells)))


def _refuse_second_header(layout: Layout, row: Row) -> None:
    shared = set(headings_of(layout.header)) & set(headings_of(row)) - {""}
    if words_of(layout.team_heading) in shared and (len(shared) > 1 or _has_team_heading(layout, row)):
        raise ArenaError(
            f"{layout.where(row)}this looks like a second header, with other columns. Put all the teams "
            "under one header, or save each part by itself."
        )


def _refuse_failed_formula(layout: Layout, row: Row) -> None:
    name = row.cell(layout.team_column)
    if not _FORMULA_ERROR.fullmatch(name):
        return
    remedy = "Type a team's name there."
    if name == UNCALCULATED:
        remedy = "That is a formula with no result. Open the workbook in a spreadsheet, and save it."
    raise ArenaError(f"{layout.where(row)}the column '{layout.team_heading}' has {name} in it. {remedy}")


def _whole_rows(layout: Layout, rows: list[Row]) -> list[Cells]:
    """With every column that has a heading, or anything in it."""
    used: set[int] = set()
    for row in [layout.header, *rows]:
        used.update(place for place, cell in enumerate(row.cells) if cell)
    columns = sorted(used)
    headings = [layout.header.cell(place) for place in columns]
    team_column = columns.index(layout.team_column)
    return [Cells(headings, [row.cell(place) for place in columns], team_column) for row in rows]


def _name_the_blanks(roster: Roster, layout: Layout, rows: list[Row], blank: Blank | None) -> None:
    in_no_team: dict[int, str] = {}
    continued: dict[int, str] = {}
    for row, (team, cells) in zip(rows, roster.rows, strict=True):
        if team is None:
            in_no_team[row.line] = describe(cells)
        elif not row.cell(layout.team_column):
            continued[row.line] = f"{describe(cells)} in {team}"
    if continued and blank is None:
        roster.doubts.append(
            f"{layout.where_lines(list(continued))}a blank '{layout.team_heading}' was taken to continue the "
            f"team above, which puts {listed(list(continued.values()))}. If that is right, say "
            "--blank above. If a blank means no team, enrol the roster again with --blank none."
        )
    if in_no_team:
        verb = "is" if len(in_no_team) == 1 else "are"
        remedy = "To put a student in a team, type its name there, and enrol the roster again."
        if blank is None:
            remedy += " If a blank continues the team just above it, add --blank above."
        roster.doubts.append(
            f"{layout.where_lines(list(in_no_team))}{listed(list(in_no_team.values()))} {verb} in no team, "
            f"since '{layout.team_heading}' is blank. {remedy}"
        )


def _doubt_lists_of_groups(roster: Roster, layout: Layout) -> None:
    """Moodle puts all of a student's groups in one cell, so that 'Lab 1, Owls' may be two of them."""
    parts = {team: {name_key(part) for part in re.split("[,;]", team.name)} - {""} for team in roster.teams}
    uses = Counter(part for of_team in parts.values() for part in of_team)
    lists = []
    for team, of_team in parts.items():
        shares_a_part = any(uses[part] > 1 for part in of_team)
        if len(of_team) > 1 and (shares_a_part or is_course_export(layout.header)):
            lists.append(team)
    if lists:
        names = listed([f"'{team.name}'" for team in lists])
        roster.doubts.append(
            f"{lists[0].where}a cell may list several groups, but was taken as one team's name: {names}. If "
            "that is wrong, leave only the team in each cell, enrol the roster again, and take out the wrong "
            "teams with `arena competition remove`."
        )


def _doubt_people_listed_twice(roster: Roster, layout: Layout, rows: list[Row]) -> None:
    first_seen: dict[frozenset[tuple[str, str]], tuple[Row, str | None]] = {}
    for row, (team, cells) in zip(rows, roster.rows, strict=True):
        person = person_in(cells)
        if person is None:
            continue
        first_row, first_team = first_seen.setdefault(frozenset(person.facts.items()), (row, team))
        if first_team != team:
            roster.doubts.append(
                f"{layout.where_lines([first_row.line, row.line])}{person} is listed in "
                f"{first_team or 'no team'} and in {team or 'no team'}. If that is one person, take out the "
                "wrong row, and enrol the roster again."
            )
