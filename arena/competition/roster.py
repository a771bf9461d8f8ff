"""Reads a list of teams from CSV, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from arena.errors import ArenaError
from arena.inputs.text import read_small_file

# The first of these that a row has makes it the header.
_HEADINGS = ("team", "teamname", "teams", "teamnames", "name")


def read_roster(path: Path) -> list[tuple[int, str]]:
    """Each team's line and name. A team may have several rows, one for each member."""
    lines = ["" if line.startswith("```") else line for line in read_small_file(path)]
    tables = [list(_rows(path, lines, delimiter)) for delimiter in ",;\t|"]
    found = [
        (rank, -len(cells), index, number)
        for rank, heading in enumerate(_HEADINGS)
        for number, table in enumerate(tables)
        for index, (_, cells) in enumerate(table)
        if heading in map(_as_heading, cells)
    ]
    if not found:
        raise ArenaError(
            f"{path} has no column headed 'team'. Add a header row, with the teams' names below."
        )
    rank, _, header, number = min(found)
    headings = tables[number][header][1]
    column = list(map(_as_heading, headings)).index(_HEADINGS[rank])
    teams: dict[str, tuple[int, str]] = {}
    for line, cells in tables[number][header + 1 :]:
        if not any(cells) or cells == headings:
            continue
        if len(headings) == 1 and len(cells) > 1 and any(cells[1:]):
            cells = [" ".join(lines[line - 1].split())]  # with one column, a spreadsheet may quote nothing
        if column >= len(cells) or not cells[column]:
            raise ArenaError(f"{path}, line {line}: the column '{headings[column]}' is empty.")
        teams.setdefault(cells[column].casefold(), (line, cells[column]))
    if not teams:
        raise ArenaError(f"{path} has no teams below its header.")
    return list(teams.values())


def _as_heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _rows(path: Path, lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=delimiter != "\t"
    )
    try:
        for cells in reader:
            yield reader.line_num, [" ".join(cell.split()) for cell in cells]
    except csv.Error as error:
        raise ArenaError(f"{path}, line {reader.line_num}: not CSV ({error}). Save it as CSV.") from None
