"""The SQLite file: making it, opening it, its format version, and its errors in plain words."""

import fcntl
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from arena import __version__
from arena.errors import ArenaError
from arena.rules import CARDS, Call, Contract, Seat

FILE_NAME = "results.sqlite"
LOCK_NAME = "run.lock"
FORMAT = 1
APPLICATION_ID = int.from_bytes(b"Solo", "big")
_BUSY_SECONDS = 60


def store_path(folder: Path) -> Path:
    """Commands take a tournament's folder, or the store itself."""
    return folder if folder.is_file() else folder / FILE_NAME


def is_store(path: Path) -> bool:
    """Whether a path is meant as a tournament, rather than as a log."""
    if not path.is_file():
        return path.is_dir()
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_FULL" or name.startswith("SQLITE_IOERR"):
            cause = "the disk is full" if name == "SQLITE_FULL" else "a disk error, perhaps a full disk"
            raise ArenaError(f"cannot write {path}: {cause}. What was stored is intact.") from None
        if name == "SQLITE_NOTADB":
            raise ArenaError(f"{path} is not a Solo Arena store.") from None
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")):
            raise ArenaError(f"cannot use {path}: {error}.") from None
        raise


def create(path: Path, fill: Callable[[sqlite3.Connection], None]) -> None:
    """Makes a store that appears whole or not at all."""
    draft = path.with_name(path.name + ".new")
    draft.unlink(missing_ok=True)
    draft.touch(0o600)  # it holds the secret
    try:
        with plain_errors(path), closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            connection.executescript(
                f"PRAGMA journal_mode = MEMORY; PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT}; BEGIN;"
                + "".join(
                    (files(__package__) / name).read_text("utf-8") for name in ("schema.sql", "views.sql")
                )
            )
            _fill_names(connection)
            fill(connection)
            connection.execute("COMMIT")
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)


def _fill_names(connection: sqlite3.Connection) -> None:
    pack = sorted(CARDS, key=lambda card: (card.suit, -card.rank))
    for table, members in (("call_name", Call), ("contract_name", Contract), ("seat_name", Seat)):
        connection.executemany(f"INSERT INTO {table} VALUES (?, ?)", [(int(m), str(m)) for m in members])
    connection.executemany("INSERT INTO card_name VALUES (NULL, ?, ?)", [(int(c), str(c)) for c in pack])
    log_bytes = [(bytes([byte]), byte >> 6, byte & 63) for byte in range(256)]
    connection.executemany("INSERT INTO log_byte VALUES (?, ?, ?)", log_bytes)


@contextmanager
def connect(path: Path, write: bool) -> Iterator[sqlite3.Connection]:
    """A reader sees one moment of the store for as long as it is open, whatever is being written."""
    if not path.is_file():
        raise ArenaError(f"there is no tournament in {path.parent}: it has no {path.name}.")
    # Not mode=ro: after a kill, whoever opens the store first may have a journal to roll back.
    uri = f"{path.resolve().as_uri()}?mode=rw"
    with (
        plain_errors(path),
        closing(sqlite3.connect(uri, _BUSY_SECONDS, isolation_level=None, uri=True)) as db,
    ):
        _check_format(db, path)
        if not write:
            db.executescript("PRAGMA query_only = ON; BEGIN")
            yield db
            return
        db.execute("PRAGMA journal_mode = WAL")
        try:
            yield db
        finally:
            # Leaves one plain file, which can be copied, or read from a read-only folder.
            with suppress(sqlite3.OperationalError):
                db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise ArenaError(f"{path} is not a Solo Arena store.")
    found = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise ArenaError(
            f"{path} is in format {found}, from a newer arena; this one ({__version__}) reads up to format "
            f"{FORMAT}. Upgrade solo-arena to open it."
        )


@contextmanager
def run_lock(folder: Path) -> Iterator[None]:
    """Keeps a second run out of a folder. The system lets go when the holder dies, however it dies."""
    with (folder / LOCK_NAME).open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.seek(0)
            holder = f" (process {pid})" if (pid := lock.read().strip()) else ""
            raise ArenaError(f"another run{holder} is using {folder}. Wait for it, or stop it.") from None
        lock.truncate(0)
        with suppress(OSError):  # a full disk will be reported by something that matters more
            os.write(lock.fileno(), str(os.getpid()).encode())
        yield
