"""Rows of cells from a spreadsheet: an Excel workbook, or text with any of the usual separators."""

import csv
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import ArenaError
from arena.inputs.text import read_small_file

# Stands for a formula whose result the workbook does not hold.
UNCALCULATED = "#FORMULA!"
_MOST_ROWS, _MOST_COLUMNS, _MOST_UNPACKED = 10_000, 200, 50_000_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it as .xlsx or as CSV, with no password."


class Row(NamedTuple):
    line: int
    cells: list[str]
    whole: str = ""  # the line of text, before it was split
    has_open_quote: bool = False  # and so has swallowed the lines below it

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))

    def cell(self, place: int) -> str:
        """Blank beyond the row's end."""
        return self.cells[place] if place < len(self.cells) else ""


class Sheet(NamedTuple):
    name: str | None  # only in a workbook
    rows: list[Row]


def read_sheets(path: Path) -> list[Sheet]:
    """A workbook's visible sheets. Text gives one for each separator, for the caller to choose from."""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(4)
        if start == _OLD_EXCEL:
            raise ArenaError(f"{path} is an old Excel file, or is encrypted. {_SAVE_AGAIN}")
        if start == b"PK\3\4":
            return _workbook(path)
    lines = ["" if line.startswith("```") else line for line in read_small_file(path)]
    return [Sheet(None, list(_text_rows(path, lines, delimiter))) for delimiter in ",;\t|"]


def _tidy(value: object) -> str:
    text = (
        "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)
    )
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def _text_rows(path: Path, lines: list[str], delimiter: str) -> Iterator[Row]:
    split = partial(csv.reader, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    reader, start = split(f"{line}\n" for line in lines), 0
    try:
        for cells in reader:
            own = lines[start : reader.line_num]
            has_open_quote = len(own) > 1 and not _is_well_formed(split(own, strict=True))
            yield Row(start + 1, list(map(_tidy, cells)), _tidy(" ".join(own)), has_open_quote)
            start = reader.line_num
    except csv.Error as error:
        raise ArenaError(f"{path}, line {reader.line_num}: not CSV ({error}). Save it as CSV.") from None


def _is_well_formed(strict_reader: Iterator[list[str]]) -> bool:
    try:
        return bool(list(strict_reader))
    except csv.Error:
        return False


def _workbook(path: Path) -> list[Sheet]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_UNPACKED:
                raise ArenaError(
                    f"{path} unpacks to more than {_MOST_UNPACKED // 10**6} MB. Save just the one sheet."
                )
        values, formulas = _cells(path, as_values=True), _cells(path, as_values=False)
    except ArenaError:
        raise
    except Exception as error:  # the library has no error of its own for a damaged file
        raise ArenaError(f"{path} cannot be read as an Excel workbook ({error}). {_SAVE_AGAIN}") from None
    for name, rows in values.items():
        if len(rows) > _MOST_ROWS and any(rows[-1]):
            raise ArenaError(f"{path} has more than the limit of {_MOST_ROWS:,} rows in '{name}'.")
        for number, (row, typed) in enumerate(zip(rows, formulas[name], strict=True), start=1):
            rows[number - 1] = tuple(
                UNCALCULATED if v is None and f else v for v, f in zip(row, typed, strict=True)
            )
    return [
        Sheet(name, [Row(number, list(map(_tidy, row))) for number, row in enumerate(rows, start=1)])
        for name, rows in values.items()
    ]


def _cells(path: Path, as_values: bool) -> dict[str, list[tuple[object, ...]]]:
    from openpyxl import load_workbook

    with (
        warnings.catch_warnings(action="ignore"),  # of styles and extensions, which do not matter here
        path.open("rb") as file,
        closing(load_workbook(file, read_only=True, data_only=as_values)) as book,
    ):
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state them wrongly
        return {
            sheet.title: [
                tuple(map(_value, row[:_MOST_COLUMNS])) for row in islice(sheet.iter_rows(), _MOST_ROWS + 1)
            ]
            for sheet in sheets
        }


def _value(cell: Any) -> object:
    # The library gives None both for a formula that came to empty text and for one that was never worked out.
    # Only the first has this type.
    return "" if cell.value is None and cell.data_type == "str" else cell.value
