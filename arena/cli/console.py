"""Printing. Results go to standard output, and everything else to standard error.

Names, notes and logs are other people's text, so nothing here reads markup or passes on a control character.
"""

import io
import json
import os
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.inputs.text import printable

# A pipe has no width, and a script that reads one should not find its lines folded.
_UNFOLDED = 10_000

for _stream in (sys.stdout, sys.stderr):
    if isinstance(_stream, io.TextIOWrapper):
        _stream.reconfigure(errors="replace")


class _Results(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True
        raise BrokenPipeError


class _Commentary(Console):
    def on_broken_pipe(self) -> None:
        """A tournament goes on when nobody is left to read its progress."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


out = _Results(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else _UNFOLDED)
err = _Commentary(markup=False, highlight=False, emoji=False, stderr=True)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text, keep="\n\t"), style=style)


def print_result(text: str | Text = "", style: str = "") -> None:
    out.print(text if isinstance(text, Text) else plain(text, style), soft_wrap=True)


def print_status(text: str, style: str = "") -> None:
    err.print(plain(text, style), soft_wrap=True)


def warn(text: str) -> None:
    print_status(text, style="yellow")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
    """A heading that starts with `>` has its column set to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="bold")
    for heading in headings:
        justify = heading.startswith(">")
        table.add_column(
            plain(heading.removeprefix(">")), justify="right" if justify else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(printable(cell)) for cell in row))
    out.print(table)
