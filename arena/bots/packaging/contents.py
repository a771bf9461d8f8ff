"""Which files make up a bot, and how they are mended. The rules are the same for a folder and an archive."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from arena.bots.packaging.package import Manifest

# Any folder that has this file is a virtual environment.
VENV_MARK = "pyvenv.cfg"
_LITTER = (
    *(".git", ".hg", ".svn", ".venv", "__pycache__", ".*_cache"),
    *(".DS_Store", "._*", "__MACOSX", "Thumbs.db", "desktop.ini", "*:Zone.Identifier"),
)
_PROGRAM_STARTS = (b"#!", b"\x7fELF")
_LARGEST_SCRIPT = 1 << 20


def exclusion(patterns: Sequence[str] = ()) -> Callable[[str], bool]:
    """Tells whether a path in the bot's folder is left out, by its last part or as a whole."""
    wanted = [*_LITTER, *(pattern.strip("/") for pattern in patterns)]
    matches = re.compile("|".join(map(fnmatch.translate, wanted))).match
    return lambda path: bool(matches(path.rpartition("/")[2]) or matches(path))


def obvious_python_bot(files: Iterable[Path]) -> str | None:
    """The name of the one Python file that runs a bot, if just one does."""
    bots = []
    for path in files:
        if path.suffix == ".py" and path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                source = file.read(_LARGEST_SCRIPT)
            bots += [path.name] if b"arena" in source and re.search(rb"\brun\(", source) else []
    return bots[0] if len(bots) == 1 else None


def mended(files: Mapping[str, Path], manifest: Manifest) -> tuple[dict[str, Path | bytes], set[str]]:
    """The files, with scripts given Unix line endings, and the names of those that must be executable."""
    contents: dict[str, Path | bytes] = dict(files)
    programs = {command[0].removeprefix("./") for command in (manifest.run, manifest.build) if command}
    for name, path in files.items():
        with path.open("rb") as file:
            first_line = file.readline(1024)
            if first_line.startswith(_PROGRAM_STARTS) and not name.endswith(".py"):
                programs.add(name)
            is_script = first_line.startswith(b"#!") or name.endswith(".sh")
            if is_script and first_line.endswith(b"\r\n") and path.stat().st_size <= _LARGEST_SCRIPT:
                contents[name] = (first_line + file.read()).replace(b"\r\n", b"\n")
                programs |= {name} if path.stat().st_mode & 0o100 else set()
    return contents, programs
