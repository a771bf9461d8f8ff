"""Commands that hand the data over."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from math import isinf
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import typer
from rich.cells import cell_len

from arena.cli.console import out as terminal
from arena.cli.console import print_result, print_table, warn
from arena.cli.display.game_text import folded
from arena.cli.options import Folder
from arena.errors import ArenaError
from arena.inputs.text import printable

_MISLEADING_ENDINGS = ("xlsx", "xls", "ods", "tsv", "gz", "zip")
_FORMATS = ("jsonl", "csv", "parquet", "pbn")
_TABLE_ROWS = 1_000
_GUTTER = 3


def export(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="The tournament's folder.")] = None,
    format_: Annotated[
        Literal["jsonl", "csv", "parquet", "pbn"] | None,
        typer.Option("--format", help="By default, as the file's name suggests, or else jsonl."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Standard output by default.")] = None,
    test_games: Annotated[
        bool,
        typer.Option(
            "--test-games", help="In place of DIR: games with their legal moves, to test your rules."
        ),
    ] = False,
) -> None:
    """Write out the games, or in PBN the deals. Or write test games."""
    from arena.records.formats.export import write_export
    from arena.records.store import Store

    suggested = out.suffix[1:].lower() if out else ""
    if format_ is None and suggested in _MISLEADING_ENDINGS:
        raise ArenaError(f"there is no export to .{suggested}. The formats are {', '.join(_FORMATS)}.")
    kind = format_ or (suggested if suggested in _FORMATS else "jsonl")
    if test_games == (folder is not None):
        raise ArenaError("give either a tournament's DIR, or --test-games.")
    if folder is None:
        _write_test_games(kind, out)
        return
    with Store.open(folder) as store, _opened(out) as file:
        if kind == "parquet" and file.isatty():
            raise ArenaError("Parquet is not for a terminal. Add: --out FILE")
        write_export(store, kind, file)


def _write_test_games(kind: str, out: Path | None) -> None:
    from arena.check.example_games import example_games

    if kind != "jsonl":
        raise ArenaError(f"test games are written only as jsonl, not as {kind}.")
    with _opened(out) as file:
        for game in example_games():
            file.write(json.dumps(game).encode() + b"\n")


@contextmanager
def _opened(out: Path | None) -> Iterator[BinaryIO]:
    from arena.records.formats.export import replacing

    if out is None:
        yield sys.stdout.buffer
        return
    with replacing(out) as draft, draft.open("wb") as file:
        yield file


def query(
    folder: Folder,
    sql: Annotated[
        str | None, typer.Argument(metavar="SQL", help="One SELECT. Without it, the views are listed.")
    ] = None,
    format_: Annotated[
        Literal["table", "csv", "jsonl"], typer.Option("--format", help="How to print the rows.")
    ] = "table",
) -> None:
    """Ask the results anything, in SQL."""
    from arena.records.formats.tabular import write_csv
    from arena.records.store import Store
    from arena.records.store.query import query, views_of

    with Store.open(folder) as store:
        if sql is None:
            width = 2 + max(map(len, views := views_of(store)))
            for view, names in views.items():
                print_result("\n".join(folded(f"{view:{width}}{', '.join(names)}", width)))
            return
        with query(store, sql) as (columns, found):
            rows = ([value.hex() if isinstance(value, bytes) else value for value in row] for row in found)
            if format_ == "table":
                _show_rows(columns, list(islice(rows, _TABLE_ROWS + 1)))
            elif format_ == "csv":
                write_csv(columns, rows, sys.stdout)
            else:
                _write_objects(columns, rows)


def _write_objects(columns: list[str], rows: Iterable[list[Any]]) -> None:
    if twice := [name for name in columns if columns.count(name) > 1]:
        raise ArenaError(f"two columns are called '{twice[0]}', and JSON would lose one. Rename it with AS.")
    for row in rows:
        finite = (None if isinstance(value, float) and isinf(value) else value for value in row)
        print(json.dumps(dict(zip(columns, finite, strict=True))))


def _show_rows(columns: list[str], rows: list[list[Any]]) -> None:
    names = [printable(name) for name in columns]
    cells = [[_cell(value) for value in row] for row in rows[:_TABLE_ROWS]]
    if cells and _narrowest_table([names, *cells]) > terminal.width:
        _show_records(names, cells)
    else:
        is_text = [any(isinstance(row[index], str) for row in rows) for index in range(len(columns))]
        headings = [
            (" " if name.startswith(">") else "") + name if text else f">{name}"
            for name, text in zip(names, is_text, strict=True)
        ]
        print_table(headings, cells)
    if len(rows) > _TABLE_ROWS:
        warn(f"These are the first {_TABLE_ROWS:,} rows. For all of them, add: --format csv")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return str(round(value, 4)) if abs(value) >= 0.01 else f"{value:.3g}"
    return "" if value is None else printable(str(value))


def _narrowest_table(rows: list[list[str]]) -> int:
    """Its width with every cell folded between words."""
    words = (" ".join(column).split() for column in zip(*rows, strict=True))
    return sum(max(map(cell_len, column), default=0) + _GUTTER for column in words) - _GUTTER


def _show_records(names: list[str], rows: list[list[str]]) -> None:
    """A line for each column, where a table would break its words apart."""
    width = max(map(len, names)) + 2
    print_result(
        "\n\n".join(
            "\n".join(f"{n:{width}}{v}".rstrip() for n, v in zip(names, row, strict=True)) for row in rows
        )
    )
