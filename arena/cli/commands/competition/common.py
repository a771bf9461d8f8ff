"""What the organiser's commands share."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.console import print_status, warn
from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.competition.outcome import Outcome
    from arena.records.store import Store

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The competition's folder.")]
WHEN = "Such as '2031-03-28 17:00 Europe/London'. Without a zone, it is local time. Or none."
_WORKBOOKS = (".xlsx", ".xls", ".xlsm", ".xlsb", ".ods", ".numbers")


@contextmanager
def open_or_make(folder: Path) -> Iterator["Store"]:
    """Says so if the competition is new, since the folder's name may have been mistyped."""
    from arena.competition.folder import near_miss, open_competition
    from arena.records.store.database import store_path

    is_new = not store_path(folder).exists()
    with open_competition(folder, create=True) as store:
        if is_new:
            near = near_miss(folder)
            slip = f" Did you mean {near}? That one was not changed." if near else ""
            warn(f"There was no competition in {folder}, so a new one has been made.{slip}")
        yield store


def carry_out(folder: Path, operation: Callable[..., "Outcome"], *arguments: object) -> None:
    """Does something to a competition as its organiser, and says what came of it."""
    from arena.competition.folder import open_competition
    from arena.records.store.tables import ORGANISER

    with open_competition(folder) as store:
        outcome = operation(store, *arguments, by=ORGANISER)
    print_outcome(outcome)


def print_outcome(outcome: "Outcome") -> None:
    if outcome.done:
        print_status(outcome.done)
    for warning in outcome.warnings:
        warn(warning)


def refuse_workbook_name(path: Path, *endings: str) -> None:
    """`endings` are the kinds of file that can be written. CSV under a workbook's name would not open."""
    if (ending := path.suffix.lower()) in _WORKBOOKS and ending not in endings:
        raise ArenaError(f"cannot write {path} as {ending}. Name a file that ends in {' or '.join(endings)}.")


def print_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from arena.records.formats.tabular import write_csv

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    write_csv(columns, rows, sys.stdout)
    sys.stdout.flush()
