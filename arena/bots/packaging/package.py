"""A bot as the arena keeps it: a copy of its files, known by their hash."""

import hashlib
import json
import shutil
import stat
import tempfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from arena.bots.file_snapshots import Listing, list_files
from arena.cache import cached_packages, lease
from arena.errors import ArenaError

MANIFEST_NAME = "bot.toml"
# Inside a bot's folder: the wheels that it brings, and where its build installs Python packages.
WHEELS, INSTALLED = "wheels", ".packages"

Param: TypeAlias = bool | int | float | str


class DamagedCopy(ArenaError):
    """The arena's copy of a bot is not what was entered."""


@dataclass(frozen=True)
class Manifest:
    """A checked `bot.toml`. Commands are lists of arguments."""

    run: tuple[str, ...]
    name: str | None = None
    build: tuple[str, ...] = ()
    protocol: str = "grpc"
    runtime: str | None = None
    max_batch: int | None = None
    exclude: tuple[str, ...] = ()
    requirements: str | None = None  # the file that lists its Python packages
    params: Mapping[str, Param] = field(default_factory=dict, hash=False)  # with their defaults
    whole_game: bool = False  # whether the bridge adds the game so far to each decision

    @property
    def needs_build(self) -> bool:
        return bool(self.build or self.requirements)


@dataclass(frozen=True)
class Package:
    """A copy of a bot's files. Nothing changes it, so the author may go on editing while the bot plays."""

    name: str
    content_hash: str
    folder: Path
    manifest: Manifest
    origin: Path | None = None  # what it was copied from
    changes: Mapping[str, Param] = field(default_factory=dict, hash=False)  # to its parameters

    @property
    def params(self) -> dict[str, Param]:
        return {**self.manifest.params, **self.changes}

    @property
    def is_local(self) -> bool:
        """Whether this machine's user named it. An upload to a server is not local."""
        return self.origin is not None


def content_hash(folder: Path, leaving_out: Collection[str] = ()) -> str:
    """The SHA-256 of every file's path, whether it is executable, and its own SHA-256."""
    listing = []
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and name not in leaving_out:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            listing.append((name, _is_executable(path), digest))
    return hashlib.sha256(json.dumps(sorted(listing)).encode()).hexdigest()


def require_whole(name: str, folder: Path, expected_hash: str) -> Listing:
    """Returns the files as they were when they were found whole."""
    listing = list_files(folder)
    if _hash_while(folder, hash(frozenset(listing.items()))) != expected_hash:
        raise DamagedCopy(f"the copy of '{name}' in {folder} is missing or has been changed.")
    return listing


@lru_cache(maxsize=1024)
def _hash_while(folder: Path, listing: int) -> str:
    """The files are read again only once their listing has changed."""
    return content_hash(folder)


def keep_files(
    files: Mapping[str, Path | bytes], package_folder: Path, programs: Collection[str] = ()
) -> Path:
    """Copies files into a package folder, under their hash. The copy appears whole or not at all."""
    package_folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    is_in_cache = package_folder == cached_packages()
    with tempfile.TemporaryDirectory(prefix=".new-", dir=package_folder) as temporary:
        draft = Path(temporary, "bot")
        if is_in_cache:
            lease(Path(temporary))
        for name, source in files.items():
            target = draft / name
            target.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(source, bytes):
                target.write_bytes(source)
            else:
                shutil.copyfile(source, target)
            is_program = name in programs or (isinstance(source, Path) and _is_executable(source))
            target.chmod(0o755 if is_program else 0o644)
        for folder in (draft, *(path for path in draft.rglob("*") if path.is_dir())):
            folder.chmod(0o755)  # whatever the umask, the sandbox's user must be able to read it
        kept = package_folder / content_hash(draft)
        if is_in_cache:
            lease(kept)
        with suppress(OSError):  # it is there already
            if kept.exists() and content_hash(kept) != kept.name:
                kept.rename(Path(temporary, "damaged"))
            draft.rename(kept)
        if is_in_cache:
            lease(kept)
    return kept.resolve(strict=True)


def keep_package(package: Package, package_folder: Path) -> None:
    if not (package_folder / package.content_hash).is_dir():
        require_whole(package.name, package.folder, package.content_hash)
        files = [path for path in package.folder.rglob("*") if path.is_file()]
        keep_files({str(path.relative_to(package.folder)): path for path in files}, package_folder)


def _is_executable(path: Path) -> bool:
    return bool(path.stat().st_mode & stat.S_IXUSR)
