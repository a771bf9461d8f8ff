"""Named environments that the organiser offers to bots, read-only: PyTorch, say."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from shlex import quote

from arena.bots.file_snapshots import Listing, first_loss, list_files, read_snapshot, write_snapshot
from arena.errors import ArenaError

_NAME = re.compile(r"\w[\w.-]{0,63}", re.ASCII)
_PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"


class NoSuchRuntime(ArenaError):
    pass


def _links_folder() -> Path:
    """Holds a link for each runtime. It is not in the cache, which may be cleared."""
    chosen = os.environ.get("ARENA_RUNTIMES")
    if chosen:
        return Path(chosen)
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "solo-arena" / "runtimes"


def runtimes() -> dict[str, Path]:
    return {link.name: link.readlink() for link in sorted(_links_folder().glob("*")) if link.is_symlink()}


def find_runtime(name: str) -> Path:
    offered = runtimes()
    if name not in offered:
        raise NoSuchRuntime(
            f"there is no runtime '{name}' on this machine, which offers {', '.join(offered) or 'none'}. "
            "The organiser can add one with: arena runtime add NAME FOLDER"
        )
    if not offered[name].is_dir():
        raise NoSuchRuntime(f"the runtime '{name}' should be at {offered[name]}, which is gone.")
    return offered[name]


def add_runtime(name: str, folder: Path) -> None:
    folder = folder.resolve()
    if not _NAME.fullmatch(name):
        raise ArenaError(f"'{name}' will not do as a runtime's name. Use letters, digits, dots and dashes.")
    if not folder.is_dir():
        raise ArenaError(f"{folder} is not a folder.")
    if Path.home().is_relative_to(folder):
        raise ArenaError(f"{folder} holds your home folder, and every bot could read all of it.")
    versions = [path.parent.name for path in folder.glob("lib/python3*/site-packages")]
    if versions and _PYTHON not in versions:
        raise ArenaError(f"{folder} was made for {versions[0]}. Make it again with the arena's {_PYTHON}.")
    link = _links_folder() / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(folder)
    _snapshot_file(name).unlink(missing_ok=True)


def remove_runtime(name: str) -> None:
    if name not in runtimes():
        raise NoSuchRuntime(f"there is no runtime '{name}'.")
    (_links_folder() / name).unlink()
    _snapshot_file(name).unlink(missing_ok=True)


def runtime_files(name: str) -> Listing:
    return list_files(find_runtime(name), skipping="__pycache__")


def snapshot_runtime(name: str) -> None:
    """Notes how a runtime is now, when a bot has just been seen to start with it."""
    with suppress(OSError):  # the links may be in a folder that we cannot write
        write_snapshot(_snapshot_file(name), runtime_files(name))


def require_unchanged(name: str) -> None:
    lost = first_loss(read_snapshot(_snapshot_file(name)) or {}, runtime_files(name))
    if lost:
        folder = find_runtime(name)
        raise NoSuchRuntime(
            f"the runtime '{name}' is not as it was when play began: {folder / lost} is missing or changed. "
            f"Restore it, or accept the change with: arena runtime add {name} {quote(str(folder))}"
        )


def _snapshot_file(name: str) -> Path:
    return _links_folder() / f".{name}.seal"


def python_libraries(runtime: Path) -> Path:
    return runtime / "lib" / _PYTHON / "site-packages"
