"""A tournament's folder: the store, a copy of each bot, and the bots' logs."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shlex import quote

from arena.bots.packaging.locate import open_kept
from arena.bots.packaging.package import Package, keep_package
from arena.errors import ArenaError
from arena.records.record import EntrantRole
from arena.records.results_folder import BOT_LOGS, LOCK_NAME, STORED_BOTS, what_is_in
from arena.records.run_lock import run_lock
from arena.records.store import Entrant, Store


@contextmanager
def claim_new(folder: Path) -> Iterator[None]:
    """Takes a folder for a new store. If none gets made, an empty folder is not left behind."""
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file. The output needs a new or empty folder.")
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    # The lock file marks what a run left when it was killed before its store was made.
    if any(folder.iterdir()) and not (folder / LOCK_NAME).exists() and what_is_in(folder) is None:
        raise ArenaError(f"{folder} already has files in it. The output needs a new or empty folder.")
    with run_lock(folder):
        held = what_is_in(folder)
        if held is not None:
            raise ArenaError(
                f"{folder} already holds a {held}. Choose another folder, or finish that one with: "
                f"arena resume {quote(str(folder))}"
            )
        try:
            yield
        finally:
            if {path.name for path in folder.iterdir()} <= {LOCK_NAME}:
                (folder / LOCK_NAME).unlink(missing_ok=True)
                with suppress(OSError):
                    for path in made:
                        path.rmdir()


def stored_packages(store: Store) -> Path:
    return store.folder / STORED_BOTS


def enter(store: Store, package: Package, role: EntrantRole = EntrantRole.RANKED) -> int:
    """Adds an entrant, with a copy of its files, so that a resumed run plays the same bot."""
    keep_package(package, stored_packages(store))
    return store.add_entrant(package.name, package.content_hash, role, json.dumps(package.params))


def package_of(store: Store, entrant: Entrant) -> Package:
    return open_kept(stored_packages(store), entrant.name, entrant.content_hash, entrant.params)


def log_folder(store: Store, entrant: Entrant) -> Path:
    # The id keeps names apart once they have been made safe, and finds the logs of a team that was renamed.
    logs = store.folder / BOT_LOGS
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", entrant.name)
    return next(logs.glob(f"{entrant.id}-*"), logs / f"{entrant.id}-{name}")


def log_folders(store: Store) -> dict[int, Path]:
    """For each entrant that has printed anything."""
    folders = {}
    for folder in (store.folder / BOT_LOGS).glob("*-*"):
        entrant = folder.name.partition("-")[0]
        if entrant.isdecimal():
            folders[int(entrant)] = folder
    return folders


def write_log(store: Store, entrant: Entrant, first_board: int, arm: int, text: str) -> None:
    if store.erased_among([entrant.id]):
        return
    folder = log_folder(store, entrant)
    folder.mkdir(parents=True, exist_ok=True)
    of_arm = f"-arm-{arm}" if arm else ""  # a companion plays each board in many
    (folder / f"from-board-{first_board:07}{of_arm}.log").write_text(text, encoding="utf-8")


def first_board_of(log: Path) -> int:
    return int(log.stem.split("-")[2])
