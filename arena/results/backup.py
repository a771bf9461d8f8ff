"""Copies a results folder as it was at one moment, even while it is being written."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena.competition.storage.files import holding_files, unless_files_are_held
from arena.competition.storage.usage import folder_size, room_left
from arena.errors import ArenaError, DiskFull, is_disk_full
from arena.records.results_folder import (
    BOT_LOGS,
    FILE_NAME,
    INCOMING,
    LOCK_NAME,
    PULSE_NAME,
    SHARED_FILES,
    STORED_BOTS,
    Holds,
    what_is_in,
)
from arena.records.store import RunKind, Store
from arena.records.store.database import copy_store
from arena.records.wording import size_words
from arena.results.kept_bots import is_whole, loss_words, lost_bots
from arena.systems import IS_UNIX

_DRAFT_PREFIX = ".unfinished-backup-"
_STORE_FILES = {FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", f"{FILE_NAME}-journal"}
_BOT_FOLDERS = {STORED_BOTS, SHARED_FILES}
_OF_A_RUNNING_SERVER = {LOCK_NAME, PULSE_NAME, INCOMING}


class Backup(NamedTuple):
    size: int  # in bytes
    lost: dict[str, str]  # the bots that the original had already lost, as `lost_bots` gives them


def back_up(folder: Path, out: Path) -> Backup:
    """`out` appears whole or not at all."""
    holds = what_is_in(folder)
    if holds is None:
        raise ArenaError(f"{folder} is not a folder of results: it has no {FILE_NAME}.")
    _require_fit_place(folder, out)
    try:
        with _draft_of(out.resolve()) as draft, holding_files(folder):
            _require_room(folder, out, draft)
            _copy_folder(folder, draft, has_store=holds is Holds.STORE)
            lost = _check_bots(folder, out, draft) if holds is Holds.STORE else {}
    except (DiskFull, OSError) as error:
        if is_disk_full(error):
            raise DiskFull(f"the disk of {out} is full, so no backup was made. Make room there.") from None
        raise
    return Backup(folder_size(out), lost)


def _require_fit_place(folder: Path, out: Path) -> None:
    if out.resolve().is_relative_to(folder.resolve()):
        raise ArenaError(f"a backup cannot go into {folder} itself. Name a folder outside it.")
    if out.exists() and not out.is_dir():
        raise ArenaError(f"{out} is a file. A backup needs a new or empty folder.")
    if out.exists() and any(out.iterdir()):
        raise ArenaError(f"{out} already has files in it. A backup needs a new or empty folder.")
    if os.path.ismount(out.resolve()):
        raise ArenaError(f"{out} is the top of a disk. Name a new folder in it, such as {out / 'backup'}")


@contextmanager
def _draft_of(out: Path) -> Iterator[Path]:
    """A folder beside `out`, which takes its name once all is written."""
    out.parent.mkdir(parents=True, exist_ok=True)
    for left in out.parent.glob(f"{_DRAFT_PREFIX}*"):  # by a backup that was killed
        with unless_files_are_held(left) as is_abandoned:
            if is_abandoned:
                shutil.rmtree(left, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix=_DRAFT_PREFIX, dir=out.parent))
    try:
        with holding_files(draft):
            yield draft
            if IS_UNIX:
                os.sync()  # or a power cut could leave it with its name and without its contents
            with suppress(FileNotFoundError):
                out.rmdir()
            draft.rename(out)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _require_room(folder: Path, out: Path, draft: Path) -> None:
    """It asks first, since a backup that filled the server's own disk would stop the server."""
    needed, free, reserve = folder_size(folder), shutil.disk_usage(draft).free, 0
    if what_is_in(folder) is Holds.STORE and draft.stat().st_dev == folder.stat().st_dev:
        with Store.open(folder) as store:
            reserve = room_left(store).reserve if store.kind is RunKind.COMPETITION else 0
    if needed + reserve > free:
        kept = f", of which the server needs {size_words(reserve)}" if reserve else ""
        raise ArenaError(
            f"the disk of {out} is too full, so no backup was made. It would take {size_words(needed)}, "
            f"and {size_words(free)} is left{kept}."
        )


def _copy_folder(folder: Path, draft: Path, has_store: bool) -> None:
    # Logs are listed before the store is taken. A later one would tell of boards that the copy has yet
    # to play. Bots are listed afterwards, since each is in place before the store names it.
    names = {path.name for path in folder.iterdir()} - _STORE_FILES - _BOT_FOLDERS - _OF_A_RUNNING_SERVER
    paths = _listing(folder, names)
    if has_store:
        copy_store(folder / FILE_NAME, draft / FILE_NAME)
    paths += _listing(folder, _BOT_FOLDERS)
    copies: dict[tuple[int, ...], Path] = {}
    for path in paths:
        target = draft / path.relative_to(folder)
        if _is_kept_as_a_link(folder, path):
            target.symlink_to(path.readlink())
            continue
        with suppress(FileNotFoundError):  # it was some command's draft
            _copy(path, target, copies)


def _listing(folder: Path, names: Iterable[str]) -> list[Path]:
    """These, and all that is in them. A folder comes before its contents."""
    paths = []
    bot_folders = [folder / name for name in _BOT_FOLDERS]
    unread = [folder / name for name in names]
    while unread:
        path = unread.pop()
        if path.name.startswith(".") and path.parent in bot_folders:  # on its way in or out
            continue
        paths.append(path)
        if path.is_dir() and not _is_kept_as_a_link(folder, path):
            with suppress(FileNotFoundError):
                unread += path.iterdir()
    return paths


def _is_kept_as_a_link(folder: Path, path: Path) -> bool:
    """A symbolic link is followed only where one of our own folders has been moved, as to a larger disk."""
    is_ours = path.name in (*_BOT_FOLDERS, BOT_LOGS) and path.parent == folder
    return not is_ours and path.is_symlink()


def _copy(path: Path, target: Path, copies: dict[tuple[int, ...], Path]) -> None:
    """`copies` has the copy of each file that has several links, so that it is stored once here too."""
    found = path.stat()
    identity = (found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns)
    if stat.S_ISDIR(found.st_mode):
        target.mkdir()
        target.chmod(stat.S_IMODE(found.st_mode) | stat.S_IRWXU)
    elif stat.S_ISREG(found.st_mode):
        if identity in copies:
            with suppress(OSError):  # a copy does as well, where the disk has no hard links
                target.hardlink_to(copies[identity])
                return
        shutil.copy2(path, target)
        if found.st_nlink > 1:
            copies[identity] = target


def _check_bots(folder: Path, out: Path, draft: Path) -> dict[str, str]:
    """A loss in the original does not stop its backup, or nothing else could be saved either."""
    with Store.open(draft) as copy:
        lost = lost_bots(copy)
    spoiled = {bot: name for bot, name in lost.items() if is_whole(folder, bot)}
    if spoiled:
        raise ArenaError(
            f"no backup was made, because in the copy {loss_words(out, spoiled)} "
            "Use a disk that keeps files' names and permissions as they are."
        )
    return lost
