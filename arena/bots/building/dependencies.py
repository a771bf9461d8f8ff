"""The starters' libraries, kept so that a build is quick, and needs no network.

What is kept for a language is the home folder that its starter's build left behind. A later build is given a
copy, so nothing that it does can reach the next.
"""

import os
import shutil
import time
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from pathlib import Path

from arena.bots.building.locks import holding
from arena.bots.packaging.package import Package
from arena.bots.running.host import Host
from arena.bots.running.workspace import remove_tree
from arena.cache import cache_folder

# A bot that has this file is built with that language's tools.
PROJECT_FILES = {
    "rust": "Cargo.toml",
    "go": "go.mod",
    "cpp": "reuse_objects.py",
    "java": "pom.xml",
    "node": "package.json",
}
_LOCK_FILES = ("Cargo.lock", "package-lock.json")
_NANOSECONDS = 10**9
_SECONDS_BETWEEN_TRIES = 600


def _kept(language: str, is_isolated: bool) -> Path:
    """Compiled libraries serve only at the path where they were made, and the sandbox has its own paths."""
    return cache_folder() / "dependencies" / (language if is_isolated else f"{language}-open")


def languages_of(folder: Path) -> list[str]:
    return [language for language, name in PROJECT_FILES.items() if (folder / name).exists()]


def turn_at(language: str) -> AbstractAsyncContextManager[None]:
    """Nobody else replaces or copies the language's libraries meanwhile, or uses its `workshop`."""
    return holding(workshop(language).with_suffix(".lock"))


def workshop(language: str) -> Path:
    """Where the language's starter is built."""
    return cache_folder() / "builds" / f"{language}.new"


def find_kept(language: str, host: Host) -> Path | None:
    """Those of the other kind of host will do on a machine that can fetch no more."""
    places = (_kept(language, host.is_isolated), _kept(language, not host.is_isolated))
    return next((place for place in places if place.is_dir()), None)


def is_up_to_date(language: str, host: Host, edition: str) -> bool:
    kept = _kept(language, host.is_isolated)
    return kept.is_dir() and _says(kept.with_suffix(".for"), edition)


def has_just_failed(language: str, host: Host, edition: str) -> bool:
    note = _kept(language, host.is_isolated).with_suffix(".failed")
    return _says(note, edition) and time.time() - note.stat().st_mtime < _SECONDS_BETWEEN_TRIES


def note_failure(language: str, host: Host, edition: str) -> None:
    _write(_kept(language, host.is_isolated).with_suffix(".failed"), edition)


def _says(note: Path, edition: str) -> bool:
    return note.is_file() and note.read_bytes() == edition.encode()


def _write(note: Path, edition: str) -> None:
    note.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    note.write_bytes(edition.encode())


def keep(language: str, host: Host, edition: str, home: Path, built: Path) -> None:
    """Keeps the home folder of a starter's build, and in it the lock file of the `built` starter."""
    for name in _LOCK_FILES:
        if (built / name).is_file():
            shutil.copy(built / name, home / f".starter-{name}")
    target = _kept(language, host.is_isolated)
    _write(target.with_suffix(".for"), "")  # so that a kill cannot leave half of them up to date
    remove_tree(target)
    home.rename(target)
    _write(target.with_suffix(".for"), edition)


def copy_libraries(home: Path, bot: Path, host: Host, earlier_than: int) -> None:
    """Makes the home folder for a bot's build. Its files keep their order, but all come before a date.

    Cargo would take a bot with earlier files for the starter, which it has compiled already.
    """
    seconds_back = int(time.time()) + 1 - earlier_than

    def copy_as_older(source: str, target: str) -> None:
        shutil.copy(source, target)
        date = os.stat(source).st_mtime_ns - seconds_back * _NANOSECONDS
        os.utime(target, ns=(date, date))

    home.mkdir()
    for language in languages_of(bot):
        kept = find_kept(language, host)
        if kept:
            shutil.copytree(kept, home, symlinks=True, copy_function=copy_as_older, dirs_exist_ok=True)


def with_kept_versions(package: Package) -> Package:
    """The package, with a first step in its build that takes the starter's lock file where that will do."""
    if not (package.manifest.build and languages_of(package.folder)):
        return package
    if package.manifest.runtime:  # its tools may be too old to read that file
        return package
    first_step = ("sh", str(Path(__file__).with_name("kept_versions.sh")))
    manifest = replace(package.manifest, build=(*first_step, *package.manifest.build))
    return replace(package, manifest=manifest)
