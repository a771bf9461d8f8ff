"""Reads a bot's list of Python packages."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from arena.bots.packaging.package import WHEELS
from arena.errors import ArenaError
from arena.inputs.text import read_small_file

MAKE_A_WHEEL = f"make it with `pip wheel`, put it in the bot's folder {WHEELS}/"
# `pip freeze` lists the arena itself, which every bot has already, and which no index could supply.
_THE_ARENA = re.compile(r"(.*#egg=)?solo[-_.]arena(?![\w.-])", re.IGNORECASE)
# An editable install has its name in a comment, and only its folder on the next line.
_THE_ARENA_EDITABLE = re.compile(r"^# Editable .*\(solo[-_.]arena==.*\n-e .*", re.IGNORECASE | re.MULTILINE)
_INCLUDE = re.compile(r"(?:-r|--requirement|(?P<constraint>-c|--constraint))[\s=]*(?P<file>.+)")
# The build checks the hashes, when it installs.
_COMMENT_OR_HASH = re.compile(r"(^|\s)(#.*|--hash[\s=]\S+|--require-hashes)")
_WHEEL_ELSEWHERE = re.compile(r"(?P<url>\w+://\S+\.whl)|(?P<path>^/\S+\.whl)")
_LOCAL_PLACE = re.compile(r"(?P<name>[\w.\[\],-]+)\s*@\s*(?P<url>file:///[^\s$]+)")


def write_clean_copy(requirements: Path, wheels: Path) -> Path:
    """The copy is for pip. It lies beside the original, so that the paths in it mean the same.

    A wheel that is listed by its address is taken from the folder `wheels`, if it was sent there.
    """
    lines = []
    for line in _clean_text(requirements).splitlines():
        included = _INCLUDE.fullmatch(_COMMENT_OR_HASH.sub("", line).strip())
        if included and _included_file(requirements, included).is_file():
            other = write_clean_copy(_included_file(requirements, included), wheels)
            line = f"{'-c' if included['constraint'] else '-r'} {shlex.quote(str(other.absolute()))}"
        lines.append(_WHEEL_ELSEWHERE.sub(lambda place: _as_sent(place, wheels), line))
    copy = requirements.with_name(f".{requirements.name}")
    copy.write_text("\n".join(lines) + "\n", "utf-8-sig")
    return copy


def _as_sent(place: re.Match[str], wheels: Path) -> str:
    sent = wheels.absolute() / unquote(place[0]).rpartition("/")[2]
    if not sent.is_file():
        return place[0]
    return sent.as_uri() if place["url"] else str(sent)


def require_places_exist(lines: list[str], file: Path, wheels: Path) -> None:
    """Under conda, `pip freeze` says where each package was built, on a machine that nobody has."""
    for line in lines:
        local = _LOCAL_PLACE.fullmatch(line)
        if local is None:
            continue
        path = Path(unquote(urlsplit(local["url"]).path))
        if not (path.exists() or (wheels / path.name).is_file()):
            raise ArenaError(
                f"{file.name} has {line[:200]!r}, but that place cannot be found. Write `{local['name']}` "
                "alone. Under conda, `pip list --format=freeze` writes a list with no such lines. "
                f"If the package is your own, {MAKE_A_WHEEL}, and list it by its name."
            )


def advice_on_another_system(requirement: str, system: str) -> str:
    return (
        f"If {requirement} is not made for {system}, remove its line, "
        f'or write `{requirement} ; platform_system != "{system}"`.'
    )


@dataclass
class RequirementsFile:
    """The lines of a list for pip, and of the lists that it includes, by their kind."""

    wanted: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)  # such as `--extra-index-url URL`


def read_requirements(file: Path, is_to_send: bool = True) -> RequirementsFile:
    """A list that is included by its address cannot be sent. For a build, it is left to pip."""
    found = RequirementsFile()
    _read_into(found, found.wanted, file, is_to_send, included_by=[])
    return found


def _read_into(
    found: RequirementsFile, packages: list[str], file: Path, is_to_send: bool, included_by: list[Path]
) -> None:
    if file.resolve() in included_by:
        raise ArenaError(f"{file.name} includes itself. Remove the line that names it.")
    for line in _clean_text(file).replace("\\\n", " ").splitlines():
        line = _COMMENT_OR_HASH.sub("", line).strip()
        included = _INCLUDE.fullmatch(line)
        if included:
            if "://" in included["file"] and not is_to_send:
                continue
            other = _included_file(file, included)
            if not other.is_file():
                raise ArenaError(f"{file.name} has {line[:100]!r}, but the bot has no such file. Add it.")
            its_packages = found.constraints if included["constraint"] else found.wanted
            _read_into(found, its_packages, other, is_to_send, [*included_by, file.resolve()])
        elif line.startswith("-") and not line.startswith(("-e", "--editable")):
            found.options.append(line)
        elif line:
            packages.append(line)


def _included_file(file: Path, included: re.Match[str]) -> Path:
    return file.parent / included["file"].strip("\"'")


def _clean_text(requirements: Path) -> str:
    text = _THE_ARENA_EDITABLE.sub("", "\n".join(read_small_file(requirements)))
    lines = [line for line in text.splitlines() if not _THE_ARENA.match(line.strip())]
    return "\n".join(lines) + "\n"
