"""Writing a file in place of another, without risk to either."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import ArenaError
from arena.records.database import is_store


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
