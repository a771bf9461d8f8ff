"""Which files make up a bot, and how they are normalised, alike for a folder and an archive."""

import fnmatch
import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from arena.bots.packaging.date_order import ORDER_FILE
from arena.bots.packaging.package import MANIFEST_NAME, Manifest

# Any folder that has one of these is a virtual environment, or conda's kind of one.
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_LITTER = (
    *(".git", ".hg", ".svn", ".venv", "__pycache__", ".*_cache"),
    *(".DS_Store", "._*", "__MACOSX", "Icon\r", ".localized"),
    *("Thumbs.db", "[Dd]esktop.ini", "*:Zone.Identifier"),
    ORDER_FILE,  # from an earlier copy, so the files may have changed since
)
_PROGRAM_STARTS = (b"#!", b"\x7fELF")
_LARGEST_SCRIPT = 1 << 20
_STARTED_BY_SHELL = re.compile(r"(?:^|[;&|]|\bexec)[ \t]{0,40}\./([^\s;&|]+)", re.MULTILINE)
_FOLDERS_DOWN = 3


def exclusion(patterns: Sequence[str] = ()) -> Callable[[str], bool]:
    """Tells whether a path in the bot's folder is left out, by its last part or as a whole."""
    wanted = [*_LITTER, *(pattern.replace("\\", "/").strip("/") for pattern in patterns)]
    anywhere = _matcher(wanted)
    from_the_top = _matcher([pattern[2:] for pattern in wanted if pattern.startswith("./")])
    return lambda path: bool(anywhere(path.rpartition("/")[2]) or anywhere(path) or from_the_top(path))


def _matcher(patterns: Sequence[str]) -> Callable[[str], object]:
    return re.compile("|".join(map(fnmatch.translate, patterns))).fullmatch


def is_environment(folder: Path) -> bool:
    return any(os.path.exists(folder / mark) for mark in ENVIRONMENT_MARKS)


def usual_spelling(name: str) -> str:
    """macOS writes an accent apart from its letter, and a bot's source seldom does."""
    return unicodedata.normalize("NFC", name)


def bots_within(folder: Path) -> list[Path]:
    """The nearest folders below this one that are bots."""
    is_litter = exclusion()
    level = [folder]
    for _ in range(_FOLDERS_DOWN):
        level = [path for parent in level for path in sorted(parent.glob("*")) if os.path.isdir(path)]
        level = [p for p in level if not (p.is_symlink() or is_litter(p.name) or is_environment(p))]
        bots = [p for p in level if os.path.isfile(p / MANIFEST_NAME) or obvious_python_bot(p.glob("*"))]
        if bots:
            return bots
    return []


def obvious_python_bot(files: Iterable[Path]) -> str | None:
    """The name of the one Python file that runs a bot, if just one does."""
    bots = []
    for path in files:
        if path.suffix == ".py" and path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                source = file.read(_LARGEST_SCRIPT)
            if b"arena" in source and re.search(rb"\brun\(", source):
                bots.append(path.name)
    return bots[0] if len(bots) == 1 else None


def normalised(files: Mapping[str, Path], manifest: Manifest) -> tuple[dict[str, Path | bytes], set[str]]:
    """The files, with scripts given Unix line endings, and the names of those that must be executable."""
    contents: dict[str, Path | bytes] = dict(files)
    commands = [command for command in (manifest.run, manifest.build) if command]
    programs = {command[0].removeprefix("./") for command in commands}
    for command in commands:
        if command[:2] == ("sh", "-c"):
            programs.update(_STARTED_BY_SHELL.findall(command[-1]))
    for name, path in files.items():
        with path.open("rb") as file:
            start = file.read(4)
        if start.startswith(_PROGRAM_STARTS) and not name.endswith(".py"):
            programs.add(name)
        if (start.startswith(b"#!") or name.endswith(".sh")) and path.stat().st_size <= _LARGEST_SCRIPT:
            script = path.read_bytes()
            programs.update(_STARTED_BY_SHELL.findall(script.decode(errors="replace")))
            if b"\r\n" in script and b"\0" not in script:  # or it carries a binary file
                contents[name] = script.replace(b"\r\n", b"\n")
                if path.stat().st_mode & stat.S_IXUSR:
                    programs.add(name)
    return contents, programs
