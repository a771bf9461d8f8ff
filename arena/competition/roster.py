"""Finds the teams in a roster, as teachers have it. Where it cannot be sure, it asks."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import ArenaError
from arena.inputs.sheets import Row, Sheet, read_sheets
from arena.records.wording import counted, listed

_TEAM = "(?:team|group|squad)"
# What a heading may say, from the surest sign of a team's name to the least sure.
_EXACT_NAME, _ASKS_NAME, _TEAMS, _NUMBERS, _ANY_NAME = _HEADINGS = [
    re.compile(pattern)
    for pattern in (
        f"^{_TEAM}s? ?names?$",
        f"\\b{_TEAM}(?: s)? name$|^{_TEAM} name |\\bname of (?:the |your )?{_TEAM}$",
        f"^(?:your )?{_TEAM}s?$",
        f"^{_TEAM} ?(?:#|no|nr|number|id)$",
        "^names?$",
    )
]
_OF_A_PERSON = re.compile(
    r"mail|student|pupil|surname|(first|last|given|family|user) ?name|\bid\b|timestamp|login"
)
_OF_MEMBERS = re.compile(r"members|students|pupils|players|people|member ?\d")
_SUMMARY = re.compile(r"(grand )?totals?( teams| students)?|sum|count|number of teams")
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")
_HEADER_WITHIN = 30


class UnclearColumn(ArenaError):
    def __init__(self, path: Path, why: str, headings: list[str]) -> None:
        self.headings = [heading for heading in headings if heading]
        choices = listed([f"'{heading}'" for heading in self.headings[:20]] or ["none"])
        self.question = (
            f"{path}: cannot tell which column has the teams' names, since {why}. Its columns are {choices}."
        )
        super().__init__(f"{self.question} Choose one with --column, or head it 'team'.")


@dataclass
class RosterTeam:
    name: str
    where: str = ""  # the file and line, to put before a message
    details: dict[str, str] | None = None


@dataclass
class Roster:
    teams: list[RosterTeam] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # how it was read, for the organiser to check


def read_roster(path: Path, column: str | None = None) -> Roster:
    """`column` is a heading. A team may have a row for each member, in which its name may be left blank."""
    sheets = read_sheets(path)
    headers = sorted(
        (rank, number, index)
        for number, sheet in enumerate(sheets)
        for index, row in enumerate(sheet.rows[:_HEADER_WITHIN])
        if (rank := _rank_as_header(row, column)) is not None
    )
    if not headers:
        rows = [row for sheet in sheets for row in sheet.rows[:_HEADER_WITHIN]]
        why = f"it has no column headed '{column or 'team'}'"
        raise UnclearColumn(path, why, max(rows, key=lambda row: row.width).cells if rows else [])
    _, number, index = headers[0]
    sheet = sheets[number]
    header, rows = sheet.rows[index], sheet.rows[index + 1 :]
    place = _named_column(header, column) if column else _team_column(path, header, rows)
    roster = _read_teams(path, sheet, header, rows, place)
    if others := sorted({sheets[n].name or "" for _, n, _ in headers if sheets[n].name != sheet.name}):
        roster.remarks.append(
            f"Not read: {listed([repr(name) for name in others])}. To add a sheet's teams, save it by itself."
        )
    return roster


def _words(cell: str) -> str:
    return " ".join(re.findall(r"#|[^\W_]+", cell.casefold()))


def _rank_as_header(row: Row, column: str | None) -> tuple[bool, bool, int] | None:
    """The lowest is the header. A row of one cell may be a title, so any wider header comes before it."""
    headings = list(map(_words, row.cells))
    if column:
        return (row.width == 1, False, -row.width) if _words(column) in filter(None, headings) else None
    kinds = [kind for kind in _HEADINGS if any(map(kind.search, headings))]
    return (row.width == 1, kinds == [_ANY_NAME], -row.width) if kinds else None


def _named_column(header: Row, column: str) -> int:
    return (
        header.cells.index(column)
        if column in header.cells
        else list(map(_words, header.cells)).index(_words(column))
    )


def _team_column(path: Path, header: Row, rows: list[Row]) -> int:
    headings, filled = list(map(_words, header.cells)), [row for row in rows if row.width]
    kind = next(kind for kind in _HEADINGS if any(map(kind.search, headings)))
    place, *rivals = [place for place, heading in enumerate(headings) if kind.search(heading)]
    chosen, others = header.cells[place], headings[:place] + headings[place + 1 :]
    is_numbered = all(re.fullmatch(r"[\d#.]*", "".join(row.cells[place : place + 1])) for row in filled)
    if rivals:
        raise UnclearColumn(path, f"'{chosen}' and '{header.cells[rivals[0]]}' both might", header.cells)
    if header.width == 1 and len(filled) > 1 and all(row.width > 1 for row in filled):
        raise UnclearColumn(path, f"'{chosen}' looks like a title", filled[0].cells)
    if kind is _ANY_NAME:
        is_of_people = any(map(_OF_A_PERSON.search, others)) and not any(map(_OF_MEMBERS.search, others))
        if is_of_people or any(re.search(f"{_TEAM}(?! members)", heading) for heading in others):
            raise UnclearColumn(path, f"'{chosen}' may hold people's own names", header.cells)
    elif is_numbered and any(re.search(r"^name|(bot|project) name", heading) for heading in others):
        raise UnclearColumn(path, f"'{chosen}' has only numbers, and another column has names", header.cells)
    return place


def _read_teams(path: Path, sheet: Sheet, header: Row, rows: list[Row], place: int) -> Roster:
    teams: dict[str, RosterTeam] = {}
    details = defaultdict[str, dict[str, list[str]]](dict)
    heading, remarks, name, follows_gap = header.cells[place], [], "", False
    for row in rows:
        if not row.width or row.cells == header.cells or re.fullmatch(r"[-:| ]+", " ".join(row.cells)):
            follows_gap = bool(name)
            continue
        where = f"{path}, {'line' if sheet.name is None else 'row'} {row.line}: "
        # With one column, a spreadsheet may quote nothing.
        cells = [row.whole] if len(header.cells) == 1 and row.width > 1 and row.whole else row.cells
        own = "".join(cells[place : place + 1])
        if _SUMMARY.fullmatch(_words(own or next(filter(None, cells)))):
            remarks.append(f"{where}skipped, as a row of totals. If it is a team, enrol it with --team.")
            continue
        if _FORMULA_ERROR.fullmatch(own) or not (name := own or name):
            raise ArenaError(
                f"{where}the column '{heading}' has {own or 'nothing'} in it. Type a team's name there."
            )
        if own and follows_gap and row.width == 1 < header.width:
            remarks.append(
                f"{where}'{own}' was taken as a team. If it is a note, use `arena competition remove`."
            )
        teams.setdefault(name.casefold(), RosterTeam(name, where))
        follows_gap = False
        for number, (title, cell) in enumerate(
            zip(header.cells, [*cells, *[""] * len(header.cells)], strict=False)
        ):
            if number != place and (title or cell):
                known = details[name.casefold()].setdefault(title or f"column {number + 1}", [])
                known += [cell] if cell and cell not in known else []
    if not teams:
        raise ArenaError(f"{path} has no teams below its header.")
    for key, team in teams.items():
        team.details = {title: "; ".join(cells) for title, cells in details[key].items()}
    of_sheet = "" if sheet.name is None else f" of the sheet '{sheet.name}'"
    return Roster(
        list(teams.values()),
        [f"{path}: read {counted(len(teams), 'team')} from the column '{heading}'{of_sheet}.", *remarks],
    )
