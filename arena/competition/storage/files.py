"""The bots' files in a competition's folder, each stored once.

Every bot is a whole folder in `bots/`. Its files are hard links to those in `files/`, which are named for
their contents. So `files/` is only an index: it can be made again, and a file there with no other link is
needed by nobody.
"""

import filecmp
import hashlib
import os
import secrets
import shutil
import stat
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from arena.bots.packaging.package import content_hash
from arena.bots.running.workspace import remove_tree
from arena.cache import unless_leased
from arena.records.results_folder import SHARED_FILES, STORED_BOTS
from arena.systems import IS_UNIX

_placing = threading.Lock()


def holding_files(folder: Path) -> AbstractContextManager[None]:
    """While any process is in here, no clean-up removes a bot or a log from this results folder.

    To copy a folder whole, enter this first, then take the store, and then the files.
    """
    return _locked(folder, is_shared=True)


def keeping_holders_out(folder: Path) -> AbstractContextManager[None]:
    """Waits until nobody is `holding_files`. Nobody can begin to until this ends."""
    return _locked(folder, is_shared=False)


@contextmanager
def _locked(folder: Path, is_shared: bool) -> Iterator[None]:
    if not IS_UNIX:  # where no server runs
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def unless_files_are_held(folder: Path) -> AbstractContextManager[bool]:
    """Says whether nobody is `holding_files`. If so, nobody can begin to until this ends."""
    return unless_leased(folder)


def share_files(folder: Path, bot: Path) -> None:
    """Makes each of a bot's files a link to the competition's one copy of it. The bot is whole throughout."""
    index = folder / SHARED_FILES
    index.mkdir(mode=0o700, exist_ok=True)
    for file in files_in(bot):
        # A copy does as well, where the disk has no hard links or a file has all that it can have.
        with suppress(OSError):
            _share(file, index)


def put_in_place(folder: Path, bot: Path) -> None:
    """Moves a bot, whose folder is named for its hash, into `bots/`, unless it is there and whole."""
    kept = folder / STORED_BOTS / bot.name
    with _placing:  # two teams may send the same bot at once
        if content_hash(kept) != kept.name:
            remove_tree(kept)
            shutil.move(bot, kept)


def bots_not_shared(folder: Path) -> Iterator[Path]:
    """Those that came from an earlier release, or through a copy that did not keep links."""
    indexed = {file.stat().st_ino for file in (folder / SHARED_FILES).glob("[!.]*")}
    for bot in sorted((folder / STORED_BOTS).glob("[!.]*")):
        if any(file.stat().st_ino not in indexed for file in files_in(bot)):
            yield bot


def remove_unlinked_files(folder: Path) -> None:
    """Frees the room of the files that no bot has any more."""
    for file in files_in(folder / SHARED_FILES):
        if file.name.startswith(".") or file.stat().st_nlink == 1:
            file.unlink()


def files_in(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        for name in names:
            yield Path(parent, name)


def _share(file: Path, index: Path) -> None:
    with file.open("rb") as opened:
        name = hashlib.file_digest(opened, "sha256").hexdigest()
    if file.stat().st_mode & stat.S_IXUSR:  # links have one mode between them
        name += "-program"
    shared = index / name
    if not shared.exists() or not _is_same(shared, file):  # a damaged one must not spread
        _link(file, shared, index)
    elif not shared.samefile(file):
        _link(shared, file, index)


def _is_same(one: Path, other: Path) -> bool:
    return one.stat().st_mode == other.stat().st_mode and filecmp.cmp(one, other, shallow=False)


def _link(source: Path, target: Path, index: Path) -> None:
    draft = index / f".new-{secrets.token_hex(8)}"
    draft.hardlink_to(source)
    draft.replace(target)
