"""The organiser's file of tokens, which is their only copy."""

import csv
import os
import re
from pathlib import Path

from arena.cli.commands.competition.common import print_csv, refuse_workbook_name
from arena.cli.console import warn
from arena.errors import ArenaError

TOKEN_COLUMNS = ["team", "token"]


def holds_tokens(path: Path) -> bool:
    return bool(re.match(r"\W*team\W+token", _text(path), re.IGNORECASE))


def require_token_file(path: Path) -> None:
    """Or a name for a new one."""
    refuse_workbook_name(path, ".csv")
    if _text(path).strip() and not holds_tokens(path):
        raise ArenaError(f"{path} is not a file of tokens, so no team was enrolled. Name another file.")


def hand_out_tokens(path: Path | None, issued: list[tuple[str, str]]) -> None:
    """Adds them to the file, or prints them if there is none."""
    if path is None:
        print_csv(TOKEN_COLUMNS, issued)
        return
    for name in _add_tokens(path, issued):
        warn(f"{path} has an earlier row for {name}. Only the token in its last row works here.")


def _add_tokens(path: Path, issued: list[tuple[str, str]]) -> list[str]:
    """Returns the teams that had a row already. That row stays, since it may be another competition's."""
    from arena.records.formats.tabular import as_text_cell, write_csv_rows

    path.touch(0o600)
    held = _text(path)
    with path.open("a", encoding="utf-8-sig", newline="") as file:
        file.write("\r\n" if held and not held.endswith("\n") else "")
        write_csv_rows(issued if held.strip() else [TOKEN_COLUMNS, *issued], file)
        file.flush()
        os.fsync(file.fileno())
    earlier = {row[0].casefold() for row in csv.reader(held.splitlines()[1:]) if row}
    return [name for name, _ in issued if as_text_cell(name.casefold()) in earlier]


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
