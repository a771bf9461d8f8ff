"""Notices when a folder that bots depend on is no longer as it was."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from arena.errors import HostFailure

# Each file's size and date, by its path in the folder.
Listing: TypeAlias = dict[str, str]


def list_files(folder: Path, skipping: str = "") -> Listing:
    """`skipping` names folders whose contents may change."""
    listing = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != skipping]
        for path in (os.path.join(parent, name) for name in files):
            with suppress(OSError):
                found = os.lstat(path)
                listing[path[len(str(folder)) + 1 :]] = f"{found.st_size} {found.st_mtime_ns} {found.st_mode}"
    return listing


def first_loss(before: Listing, now: Listing) -> str | None:
    """A file that has gone or changed. A new file does no harm."""
    return next((name for name, facts in before.items() if now.get(name) != facts), None)


class Witness:
    """A file that we leave in a folder whose other files may change. If it suffers, so may they have."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "in-use"
        self._file.write_text(self._file.name)

    def require_unharmed(self) -> None:
        with suppress(OSError):
            if self._file.read_bytes() == self._file.name.encode():
                return
        raise HostFailure(f"the folder {self._file.parent} was emptied or damaged while it was in use.")


def write_snapshot(path: Path, listing: Listing) -> None:
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    draft.write_text(json.dumps(listing))
    draft.replace(path)


def read_snapshot(path: Path) -> Listing | None:
    try:
        return dict(json.loads(path.read_text()))
    except (OSError, ValueError, TypeError):
        return None
