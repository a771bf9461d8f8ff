"""Finds a roster's header, and its column of teams. Where it cannot be sure, it asks."""

import re
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.inputs.sheets import Row, Sheet, read_sheets
from arena.records.wording import listed

_TEAM = "(?:team|group|squad)"
_EXACT_NAME = re.compile(f"^{_TEAM}s? ?names?$")
_ASKS_NAME = re.compile(rf"\b{_TEAM}(?: s)? name$|^{_TEAM} name |\bname of (?:the |your )?{_TEAM}$")
_TEAMS = re.compile(f"^(?:your )?{_TEAM}s?$")
_NUMBERS = re.compile(f"^{_TEAM} ?(?:#|no|nr|number|id)$")
_ANY_NAME = re.compile("^names?$")
# What a heading may say, from the surest sign of a team's name to the least sure.
_SIGNS = (_EXACT_NAME, _ASKS_NAME, _TEAMS, _NUMBERS, _ANY_NAME)

_OF_A_PERSON = re.compile(
    r"mail|student|pupil|surname|(first|last|given|family|user) ?name|\bid\b|timestamp|login"
)
_OF_MEMBERS = re.compile(r"members|students|pupils|players|people|member ?\d")
_OF_A_TEAM = re.compile(f"{_TEAM}(?! members)")
_OF_NAMES = re.compile(r"^name|(bot|project) name")
_HEADER_WITHIN = 30
_EXPORT_HEADINGS = (
    {"canvas user id"},  # Canvas's groups
    {"sis login id"},  # Canvas's grades
    {"first name", "email address", "groups"},  # Moodle's participants
    {"identifier", "github username"},  # GitHub Classroom
)


class UnclearColumn(ArenaError):
    def __init__(self, path: Path, why: str, headings: list[str]) -> None:
        self.headings = [heading for heading in headings if heading]
        choices = listed([f"'{heading}'" for heading in self.headings[:20]] or ["none"])
        self.question = (
            f"{path}: cannot tell which column has the teams' names, since {why}. Its columns are {choices}."
        )
        super().__init__(f"{self.question} Choose one with --column, or head it 'team'.")


@dataclass
class Layout:
    """Where a file has its teams."""

    path: Path
    sheet: Sheet
    header: Row
    rows: list[Row]  # below the header
    team_column: int
    doubts: list[str]

    @property
    def team_heading(self) -> str:
        return self.header.cells[self.team_column]

    @property
    def other_team_columns(self) -> list[int]:
        return _other_team_columns(self.header, self.team_column)

    @property
    def team_number_columns(self) -> list[int]:
        return [other for other in self.other_team_columns if other in _columns_with(_NUMBERS, self.header)]

    def where(self, row: Row) -> str:
        """To put before a message."""
        return self.where_lines([row.line])

    def where_lines(self, lines: list[int]) -> str:
        return _where(self.path, self.sheet, lines)


def words_of(cell: str) -> str:
    """In small letters, and without punctuation."""
    return " ".join(re.findall(r"#|[^\W_]+", cell.casefold()))


def headings_of(row: Row) -> list[str]:
    return [words_of(cell) for cell in row.cells if cell]


def find_layout(path: Path, column: str | None) -> Layout:
    """`column` is the heading of the teams' column, if the organiser has chosen one."""
    sheets = read_sheets(path)
    headers = _possible_headers(sheets, column)
    if not headers:
        first_rows = [row for sheet in sheets for row in sheet.rows[:_HEADER_WITHIN]]
        widest = max(first_rows, key=lambda row: row.width, default=Row(line=0, cells=[]))
        if not widest.width:
            raise ArenaError(f"{path} is empty. A roster has a header, and then its teams.")
        raise UnclearColumn(path, f"it has no column headed '{column or 'team'}'", widest.cells)
    sheet, header = headers[0]
    for row in sheet.rows:
        if row.has_open_quote:
            raise ArenaError(
                f"{_where(path, sheet, [row.line])}a quotation mark is not closed, so the lines below it "
                "would be read as one cell. Close it, or take it out."
            )
    rows = [row for row in sheet.rows if row.line > header.line]
    team_column = _named_column(header, column) if column else _team_column(path, header, rows)
    layout = Layout(path, sheet, header, rows, team_column, doubts=[])
    _doubt_rows_above(layout)
    if not column:
        _doubt_plain_names(layout)
    unread = sorted({repr(other.name) for other, _ in headers if other.name != sheet.name})
    if unread:
        layout.doubts.append(f"Not read: {listed(unread)}. To add a sheet's teams, save it by itself.")
    return layout


def is_course_export(header: Row) -> bool:
    """Whether it was written by a course system, which gives each student's group in full, or none."""
    return any(marks <= set(headings_of(header)) for marks in _EXPORT_HEADINGS)


def _where(path: Path, sheet: Sheet, lines: list[int]) -> str:
    unit = "line" if sheet.name is None else "row"
    plural = "s" if len(lines) > 1 else ""
    return f"{path}, {unit}{plural} {listed(lines)}: "


def _columns_with(sign: re.Pattern[str], row: Row) -> list[int]:
    return [place for place, cell in enumerate(row.cells) if sign.search(words_of(cell))]


def _surest_sign(row: Row) -> re.Pattern[str] | None:
    for sign in _SIGNS:
        if _columns_with(sign, row):
            return sign
    return None


def _possible_headers(sheets: list[Sheet], column: str | None) -> list[tuple[Sheet, Row]]:
    """The likeliest comes first."""

    def could_be_header(row: Row) -> bool:
        if column:
            return bool(words_of(column)) and words_of(column) in headings_of(row)
        return _surest_sign(row) is not None

    def unlikeliness(found: tuple[Sheet, Row]) -> tuple[bool, bool, int]:
        _, row = found
        may_be_title = row.width == 1
        has_only_names = not column and _surest_sign(row) is _ANY_NAME
        return may_be_title, has_only_names, -row.width

    found = [(sheet, row) for sheet in sheets for row in sheet.rows[:_HEADER_WITHIN] if could_be_header(row)]
    return sorted(found, key=unlikeliness)


def _named_column(header: Row, column: str) -> int:
    if column in header.cells:
        return header.cells.index(column)
    return [words_of(cell) for cell in header.cells].index(words_of(column))


def _team_column(path: Path, header: Row, rows: list[Row]) -> int:
    sign = _surest_sign(header)
    assert sign is not None
    place, *rivals = _columns_with(sign, header)
    heading = header.cells[place]
    filled = [row for row in rows if row.width]

    def another_column_is(kind: re.Pattern[str]) -> bool:
        return any(other != place for other in _columns_with(kind, header))

    if sign is not _ANY_NAME:
        rivals += _finer_columns(header, filled, place)
    if rivals:
        raise UnclearColumn(path, f"'{heading}' and '{header.cells[rivals[0]]}' both might", header.cells)
    if header.width == 1 and len(filled) > 1 and all(row.width > 1 for row in filled):
        raise UnclearColumn(path, f"'{heading}' looks like a title", filled[0].cells)
    if sign is _ANY_NAME:
        is_of_people = another_column_is(_OF_A_PERSON) and not another_column_is(_OF_MEMBERS)
        if is_of_people or another_column_is(_OF_A_TEAM):
            raise UnclearColumn(path, f"'{heading}' may hold people's own names", header.cells)
        return place
    has_only_numbers = all(re.fullmatch(r"[\d#.]*", row.cell(place)) for row in filled)
    if filled and has_only_numbers and another_column_is(_OF_NAMES):
        raise UnclearColumn(path, f"'{heading}' has only numbers, and another column has names", header.cells)
    return place


def _says_team(heading: str) -> bool:
    return "team" in heading.casefold()


def _other_team_columns(header: Row, place: int) -> list[int]:
    """Beside a column of teams, one of groups is left out, since a team's members may be in several."""
    columns: set[int] = set()
    for sign in (_EXACT_NAME, _ASKS_NAME, _TEAMS, _NUMBERS):
        columns.update(_columns_with(sign, header))
    others = sorted(columns - {place})
    if _says_team(header.cells[place]):
        return [other for other in others if _says_team(header.cells[other])]
    return others


def _finer_columns(header: Row, rows: list[Row], place: int) -> list[int]:
    """A group may be a whole class. These are the columns that would then have its teams."""
    if _says_team(header.cells[place]):
        return []

    def variety(column: int) -> int:
        return len({row.cell(column).casefold() for row in rows} - {""})

    finer = []
    for other in _other_team_columns(header, place):
        only_numbers_the_groups = other in _columns_with(_NUMBERS, header) and variety(other) <= variety(
            place
        )
        if _says_team(header.cells[other]) and not only_numbers_the_groups:
            finer.append(other)
    if place in _columns_with(_TEAMS, header) and _columns_with(_OF_MEMBERS, header):
        finer += _columns_with(_ANY_NAME, header)
    return finer


def _doubt_rows_above(layout: Layout) -> None:
    above = [row for row in layout.sheet.rows if row.width and row.line < layout.header.line]
    for row in above[:-1]:  # the last has no teams below it
        has_team_heading = words_of(layout.team_heading) in headings_of(row)
        if has_team_heading or (row.width > 1 and _surest_sign(row)):
            layout.doubts.append(
                f"{layout.where(row)}this looks like a header too, but the rows from here to "
                f"{layout.header.line - 1} were not read. If they have teams, put all the teams under one "
                "header, and enrol them again."
            )
            return


def _doubt_plain_names(layout: Layout) -> None:
    if _ANY_NAME.search(words_of(layout.team_heading)) and not _columns_with(_OF_MEMBERS, layout.header):
        layout.doubts.append(
            f"'{layout.team_heading}' may hold people's own names, and each was taken as a team. If that is "
            "wrong, use `arena competition remove`, and choose the teams' column with --column."
        )
