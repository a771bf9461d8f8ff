"""Reads a bot's list of Python packages."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import ArenaError
from arena.inputs.text import read_small_file

# `pip freeze` lists the arena itself, which every bot has already, and which no index could supply.
_THE_ARENA = re.compile(r"(.*#egg=)?solo[-_.]arena(?![\w.-])", re.IGNORECASE)
# An editable install has its name in a comment, and only its folder on the next line.
_THE_ARENA_EDITABLE = re.compile(r"^# Editable .*\(solo[-_.]arena==.*\n-e .*", re.IGNORECASE | re.MULTILINE)
_INCLUDE = re.compile(r"(?:-r|--requirement|(?P<constraint>-c|--constraint))[\s=]*(?P<file>.+)")
# The build checks the hashes, when it installs.
_COMMENT_OR_HASH = re.compile(r"(^|\s)(#.*|--hash[\s=]\S+|--require-hashes)")


def write_clean_copy(requirements: Path) -> Path:
    """The copy is for pip. It lies beside the original, so that the paths in it mean the same."""
    copy = requirements.with_name(f".{requirements.name}")
    copy.write_text(_clean_text(requirements), "utf-8-sig")
    return copy


@dataclass
class RequirementsFile:
    """The lines of a list for pip, and of the lists that it includes, by their kind."""

    wanted: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)  # such as `--extra-index-url URL`


def read_requirements(file: Path) -> RequirementsFile:
    found = RequirementsFile()
    _read_into(found, found.wanted, file, included_by=[])
    return found


def _read_into(found: RequirementsFile, packages: list[str], file: Path, included_by: list[Path]) -> None:
    if file.resolve() in included_by:
        raise ArenaError(f"{file.name} includes itself. Remove the line that names it.")
    for line in _clean_text(file).replace("\\\n", " ").splitlines():
        line = _COMMENT_OR_HASH.sub("", line).strip()
        included = _INCLUDE.fullmatch(line)
        if included:
            other = file.parent / included["file"].strip("\"'")
            if not other.is_file():
                raise ArenaError(f"{file.name} has {line[:100]!r}, but the bot has no such file. Add it.")
            its_packages = found.constraints if included["constraint"] else found.wanted
            _read_into(found, its_packages, other, [*included_by, file.resolve()])
        elif line.startswith("-") and not line.startswith(("-e", "--editable")):
            found.options.append(line)
        elif line:
            packages.append(line)


def _clean_text(requirements: Path) -> str:
    text = _THE_ARENA_EDITABLE.sub("", "\n".join(read_small_file(requirements)))
    lines = [line for line in text.splitlines() if not _THE_ARENA.match(line.strip())]
    return "\n".join(lines) + "\n"
