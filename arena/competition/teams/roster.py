"""Finds the teams in a roster, as teachers have it. Where it cannot be sure, it asks."""

import re
from collections import defaultdict
from collections.abc import Iterator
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
_COUNTED = f"(?:{_TEAM}|student|pupil)s"
_SUMMARY = re.compile(
    rf"(grand |sub ?)?totals?( \d+)?( {_COUNTED}( \d+)?)?|sum|count|(total )?number of {_COUNTED}( \d+)?"
    rf"|\d+ teams( in total)?"
)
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
    remarks: list[str] = field(default_factory=list)  # how it was read, and then what is in doubt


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
    if broken := next((row for row in sheet.rows if row.has_open_quote), None):
        raise ArenaError(
            f"{_where(path, sheet, broken)}a quotation mark is not closed, so the lines below it would be "
            "read as one cell. Close it, or take it out."
        )
    place = _named_column(header, column) if column else _team_column(path, header, rows)
    roster = _read_teams(path, sheet, header, rows, place)
    roster.remarks += _doubts(path, sheet, index, place, column)
    if others := sorted({sheets[n].name or "" for _, n, _ in headers if sheets[n].name != sheet.name}):
        roster.remarks.append(
            f"Not read: {listed([repr(name) for name in others])}. To add a sheet's teams, save it by itself."
        )
    return roster


def _words(cell: str) -> str:
    return " ".join(re.findall(r"#|[^\W_]+", cell.casefold()))


def _headings(row: Row) -> list[str]:
    return [_words(cell) for cell in row.cells if cell]


def _cell(row: Row, place: int) -> str:
    return "".join(row.cells[place : place + 1])


def _where(path: Path, sheet: Sheet, row: Row) -> str:
    return f"{path}, {'line' if sheet.name is None else 'row'} {row.line}: "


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
    is_numbered = all(re.fullmatch(r"[\d#.]*", _cell(row, place)) for row in filled)
    rivals += _finer_columns(headings, filled, place) if kind is not _ANY_NAME else []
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


def _other_team_columns(headings: list[str], place: int) -> list[int]:
    """Beside a column of teams, one of groups is left out, since a team's members may be in several."""
    return [
        other
        for other, heading in enumerate(headings)
        if other != place
        and ("team" in heading or "team" not in headings[place])
        and any(kind.search(heading) for kind in (_EXACT_NAME, _ASKS_NAME, _TEAMS, _NUMBERS))
    ]


def _finer_columns(headings: list[str], rows: list[Row], place: int) -> list[int]:
    """A group may be a whole class. These are the columns that would then have its teams."""
    if "team" in headings[place]:
        return []

    def variety(column: int) -> int:
        return len({_cell(row, column).casefold() for row in rows} - {""})

    finer = [
        other
        for other in _other_team_columns(headings, place)
        if "team" in headings[other]
        and (not _NUMBERS.search(headings[other]) or variety(other) > variety(place))
    ]
    if _TEAMS.search(headings[place]) and any(map(_OF_MEMBERS.search, headings)):
        finer += [other for other, heading in enumerate(headings) if _ANY_NAME.search(heading)]
    return finer


def _doubts(path: Path, sheet: Sheet, index: int, place: int, column: str | None) -> Iterator[str]:
    """About the header, which is the row at `index`."""
    header = sheet.rows[index]
    heading = _words(header.cells[place])
    # The last filled row above the header has no teams below it.
    for row in [row for row in sheet.rows[:index] if row.width][:-1]:
        if heading in _headings(row) or (row.width > 1 and _rank_as_header(row, None)):
            yield (
                f"{_where(path, sheet, row)}this looks like a header too, but the rows from here to "
                f"{header.line - 1} were not read. If they have teams, put all the teams under one header, "
                "and enrol them again."
            )
            break
    if not column and _ANY_NAME.search(heading) and not any(map(_OF_MEMBERS.search, _headings(header))):
        yield (
            f"'{header.cells[place]}' may hold people's own names, and each was taken as a team. If that is "
            "wrong, use `arena competition remove`, and choose the teams' column with --column."
        )


def _read_teams(path: Path, sheet: Sheet, header: Row, rows: list[Row], place: int) -> Roster:
    teams: dict[str, RosterTeam] = {}
    details = defaultdict[str, dict[str, list[str]]](dict)
    heading, remarks, name, follows_gap = header.cells[place], [], "", False
    headings, kin = _headings(header), _other_team_columns(list(map(_words, header.cells)), place)
    for row in rows:
        is_header = _headings(row) == headings and _words(_cell(row, place)) == _words(heading)
        if not row.width or is_header or re.fullmatch(r"[-:| ]+", " ".join(row.cells)):
            follows_gap = bool(name)
            continue
        where = _where(path, sheet, row)
        # With one column, a spreadsheet may quote nothing.
        cells = [row.whole] if len(header.cells) == 1 and row.width > 1 and row.whole else row.cells
        own = "".join(cells[place : place + 1])
        shared = set(headings) & set(_headings(row)) - {""}
        if _words(heading) in shared and (len(shared) > 1 or _words(own) == _words(heading)):
            raise ArenaError(
                f"{where}this looks like a second header, with other columns. Put all the teams under one "
                "header, or save each part by itself."
            )
        if _SUMMARY.fullmatch(_words(own or next(filter(None, cells)))):
            remarks.append(f"{where}skipped, as a row of totals. If it is a team, enrol it with --team.")
            continue
        if _FORMULA_ERROR.fullmatch(own) or not (name := own or name):
            raise ArenaError(
                f"{where}the column '{heading}' has {own or 'nothing'} in it. Type a team's name there."
            )
        for other in () if own else kin:
            if _cell(row, other) not in ("", *details[name.casefold()].get(header.cells[other], ())):
                raise ArenaError(
                    f"{where}the column '{heading}' has nothing in it, but '{header.cells[other]}' has a new "
                    "value. Type a team's name there, or choose another column with --column."
                )
        if follows_gap and not own:
            remarks.append(f"{where}skipped, since it names no team and a gap parts it from '{name}'.")
            continue
        if follows_gap and row.width == 1 < header.width:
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
