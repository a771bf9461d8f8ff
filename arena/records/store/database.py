"""The SQLite file: making it, opening it, and its errors in plain words."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from arena import __version__
from arena.errors import ArenaError, DiskFull
from arena.records.results_folder import FILE_NAME, Holds, what_is_in
from arena.records.run_lock import is_run_here, keeping_runs_out
from arena.records.store import migrations

APPLICATION_ID = int.from_bytes(b"Solo", "big")
_BUSY_SECONDS = 60
_WAL_MODE = b"\2\2"  # at bytes 18 and 19 of the file
_KEPT_LOG_BYTES = 16 << 20  # a long read makes the log grow, and it is cut back to this afterwards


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
            raise DiskFull(f"cannot write {path}: {cause}. What was stored is intact.") from None
        if name == "SQLITE_NOTADB":
            raise ArenaError(f"{path} is not a Solo Arena store.") from None
        if name.startswith("SQLITE_BUSY"):
            raise ArenaError(f"another program has locked {path}. Close it, and try again.") from None
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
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
                f"PRAGMA journal_mode = MEMORY; PRAGMA application_id = {APPLICATION_ID}; BEGIN"
            )
            migrations.lay_out(connection)
            fill(connection)
            connection.execute("COMMIT")
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def connect(path: Path, write: bool) -> Iterator[sqlite3.Connection]:
    """Opens a store in the present format. A writer migrates an old one, and a reader leaves it unchanged."""
    with _as_it_is(path, write) as db:
        if write and migrations.format_of(db) < migrations.present_format():
            _migrate_unless_in_use(db, path)
        with _writing(db) if write else _reading(db) as opened:
            yield opened


def copy_store(path: Path, target: Path) -> None:
    """Writes one moment of a store as one plain file, in the format that it has."""
    target.touch(0o600)  # it holds the secret
    with _as_it_is(path, write=False) as db, closing(sqlite3.connect(target)) as copy:
        with plain_errors(target):
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise ArenaError(f"cannot use {path}: it is damaged ({verdict.splitlines()[-1]}).")


@contextmanager
def _as_it_is(path: Path, write: bool) -> Iterator[sqlite3.Connection]:
    if not path.is_file() and what_is_in(path.parent) is Holds.TUNING:
        raise ArenaError(
            f"{path.parent} holds a tuning, which keeps no games. `arena resume` finishes it or shows its "
            "result. For more boards, tune again with a larger --boards."
        )
    if not path.is_file():
        raise ArenaError(f"there is no tournament in {path.parent}: it has no {path.name}.")
    # Not mode=ro: after a kill, whoever opens the store first may have a journal to roll back.
    uri = f"{path.resolve().as_uri()}?{'immutable=1' if not write and _is_sealed(path) else 'mode=rw'}"
    with (
        plain_errors(path),
        closing(sqlite3.connect(uri, timeout=_BUSY_SECONDS, isolation_level=None, uri=True)) as db,
    ):
        _check_format(db, path)
        yield db


def _is_sealed(path: Path) -> bool:
    """Whether a store is in WAL mode with no log beside it, in a folder where SQLite cannot make one."""
    if os.access(path.resolve().parent, os.W_OK) or Path(f"{path.resolve()}-wal").exists():
        return False
    with path.open("rb") as file:
        return file.read(20)[18:] == _WAL_MODE


@contextmanager
def _reading(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect("", isolation_level=None)) as copy:  # in a temporary file
        if not migrations.is_up_to_date(db):
            db.backup(copy)
            db.close()
            migrations.migrate(db := copy)
        db.executescript("PRAGMA query_only = ON; BEGIN")
        yield db


@contextmanager
def _writing(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    db.execute("PRAGMA journal_mode = WAL")
    db.execute(f"PRAGMA journal_size_limit = {_KEPT_LOG_BYTES}")
    try:
        if not migrations.is_up_to_date(db):
            migrations.migrate(db)
        yield db
    finally:
        # Leaves one plain file, which can be copied, or read from a read-only folder.
        with suppress(sqlite3.OperationalError):
            db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")


def _migrate_unless_in_use(db: sqlite3.Connection, path: Path) -> None:
    """An older arena would go on writing in its own format, and what it then accepted would be lost."""
    folder = path.resolve().parent
    with keeping_runs_out(folder) as is_free:
        if not is_free and not is_run_here(folder):
            raise ArenaError(
                f"an older arena is still running in {path.parent}, and could not go on once this one "
                f"({__version__}) had written there. Nothing was changed. Stop it first, or use its own "
                "`arena` command."
            )
        db.execute("PRAGMA journal_mode = WAL")
        migrations.migrate(db)


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise ArenaError(f"{path} is not a Solo Arena store.")
    found, present = migrations.format_of(connection), migrations.present_format()
    if found > present:
        raise ArenaError(
            f"{path} is in format {found}, from a newer arena; this one ({__version__}) reads up to format "
            f"{present}. Upgrade solo-arena to open it."
        )
