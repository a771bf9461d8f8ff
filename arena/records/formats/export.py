"""Writes a store's games out, a few at a time, and without risk to a file that is already there."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from arena.errors import ArenaError
from arena.records.formats.jsonl import write_jsonl
from arena.records.formats.pbn import write_pbn
from arena.records.formats.tabular import COLUMNS, game_rows, write_csv, write_parquet
from arena.records.store import Store
from arena.records.store.database import is_store
from arena.records.store.games import stored_deals, stored_games


def write_export(store: Store, kind: str, out: BinaryIO) -> None:
    """`kind` is jsonl, csv, parquet or pbn."""
    store.let_go()  # a pipe may be left half read
    if kind == "parquet":
        write_parquet(stored_games(store), out)
        return
    text = io.TextIOWrapper(out, "utf-8", newline="")
    try:
        if kind == "pbn":
            write_pbn(store.name, stored_deals(store), text)
        elif kind == "csv":
            write_csv(COLUMNS, game_rows(stored_games(store)), text)
        else:
            write_jsonl(stored_games(store), text)
    finally:
        text.detach()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Gives a path to write to. The target is replaced only once that has been written whole."""
    if target.is_dir():
        raise ArenaError(f"{target} is a folder. Name a file to write.")
    if target.exists() and not target.is_file():  # a pipe or a device
        yield target
        return
    if is_store(target):
        raise ArenaError(f"{target} is a tournament's store, and will not be overwritten.")
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
