"""A bot as the arena keeps it: a copy of its files, known by their hash."""

import hashlib
import json
import shutil
import stat
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MANIFEST_NAME = "bot.toml"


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


@dataclass(frozen=True)
class Package:
    """A copy of a bot's files. Nothing changes it, so the author may go on editing while the bot plays."""

    name: str
    content_hash: str
    folder: Path
    manifest: Manifest
    origin: Path | None = None  # what it was copied from


def content_hash(folder: Path) -> str:
    """The SHA-256 of every file's path, whether it is executable, and its own SHA-256."""
    listing = []
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            listing.append((path.relative_to(folder).as_posix(), _is_executable(path), digest))
    return hashlib.sha256(json.dumps(sorted(listing)).encode()).hexdigest()


def keep_files(files: Mapping[str, Path | bytes], package_folder: Path) -> Path:
    """Copies files into a package folder, under their hash. The copy appears whole or not at all."""
    package_folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.TemporaryDirectory(prefix=".new-", dir=package_folder) as temporary:
        draft = Path(temporary, "bot")
        for name, source in files.items():
            target = draft / name
            target.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(source, bytes):
                target.write_bytes(source)
            else:
                shutil.copyfile(source, target)
            target.chmod(0o755 if isinstance(source, Path) and _is_executable(source) else 0o644)
        for folder in (draft, *(path for path in draft.rglob("*") if path.is_dir())):
            folder.chmod(0o755)  # whatever the umask, the sandbox's user must be able to read it
        kept = package_folder / content_hash(draft)
        with suppress(OSError):  # it is there already
            draft.rename(kept)
    return kept.resolve(strict=True)


def keep_package(package: Package, package_folder: Path) -> None:
    if not (package_folder / package.content_hash).is_dir():
        files = [path for path in package.folder.rglob("*") if path.is_file()]
        keep_files({str(path.relative_to(package.folder)): path for path in files}, package_folder)


def _is_executable(path: Path) -> bool:
    return bool(path.stat().st_mode & stat.S_IXUSR)
