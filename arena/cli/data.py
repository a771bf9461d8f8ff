"""Commands that hand the data over."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import typer

from arena.cli.console import show, show_table, warn
from arena.cli.options import Folder
from arena.errors import ArenaError

_FORMATS = ("jsonl", "csv", "parquet", "pbn")
_TABLE_ROWS = 1_000


def export(
    folder: Folder,
    format_: Annotated[
        Literal["jsonl", "csv", "parquet", "pbn"] | None,
        typer.Option("--format", help="By default, as the file's name suggests, or else jsonl."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Standard output by default.")] = None,
) -> None:
    """Write out the games, or in PBN the deals."""
    from arena.records.export import write_export
    from arena.records.store import Store

    suggested = out.suffix[1:].lower() if out else ""
    kind = format_ or (suggested if suggested in _FORMATS else "jsonl")
    if kind == "parquet" and out is None and sys.stdout.isatty():
        raise ArenaError("Parquet is not for a terminal. Add: --out FILE")
    with Store.open(folder) as store, _opened(out) as file:
        write_export(store, kind, file)


@contextmanager
def _opened(out: Path | None) -> Iterator[BinaryIO]:
    from arena.records.export import replacing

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
    from arena.inputs.text import printable
    from arena.records.query import query, views_of
    from arena.records.store import Store
    from arena.records.tabular import write_csv

    with Store.open(folder) as store:
        if sql is None:
            for view, names in views_of(store).items():
                show(f"{view}({', '.join(names)})")
            return
        with query(store, sql) as (columns, found):
            rows = ([value.hex() if isinstance(value, bytes) else value for value in row] for row in found)
            if format_ == "table":
                _show_rows(columns, list(islice(rows, _TABLE_ROWS + 1)))
            elif format_ == "csv":
                spelled = (
                    [printable(value) if isinstance(value, str) else value for value in row] for row in rows
                )
                write_csv(map(printable, columns), spelled, sys.stdout)
            else:
                for row in rows:
                    print(json.dumps(dict(zip(columns, row, strict=True))))


def _show_rows(columns: list[str], rows: list[list[Any]]) -> None:
    is_text = [any(isinstance(row[index], str) for row in rows) for index in range(len(columns))]
    show_table(
        [
            (" " if name.startswith(">") else "") + name if text else f">{name}"
            for name, text in zip(columns, is_text, strict=True)
        ],
        [
            ["" if v is None else str(round(v, 4) if isinstance(v, float) else v) for v in row]
            for row in rows[:_TABLE_ROWS]
        ],
    )
    if len(rows) > _TABLE_ROWS:
        warn(f"These are the first {_TABLE_ROWS:,} rows. For all of them, add: --format csv")
