"""What a team may be called."""

import re
import unicodedata
from collections.abc import Iterable

from arena.bots.packaging.manifest import name_problem
from arena.competition.folder import ANCHORS
from arena.competition.teams.shapes import as_drawn, look_of, shape_of
from arena.errors import ArenaError
from arena.records.store.tables import Team
from arena.records.store.teams import name_key

_HOUSE = re.compile(r".*\(house\)|\(house .*", re.IGNORECASE)
_VERSION = re.compile(r".* v\d+", re.IGNORECASE)


def tidied(name: str) -> str:
    return " ".join(filter(None, unicodedata.normalize("NFC", name).strip().split(" ")))


def require_fit(name: str, where: str = "") -> None:
    """For a new name only. A team that already has its name keeps it."""
    problem = name_problem(name) or _problem_with_its_look(name)
    if problem:
        raise ArenaError(f"{where}{_quoted(name)} will not do as a team's name: {problem}")


def require_distinct(name: str, others: Iterable[Team], where: str = "") -> None:
    """Anyone may be given the refusal, so it names no team that is not public."""
    look = look_of(name)
    alike = [other for other in others if look.is_like(look_of(other.name))]
    if any(name_key(other.name) == name_key(name) for other in alike):
        raise ArenaError(f"{where}there is a team called '{name}' already. Choose another name.")
    if alike:
        which = f"'{alike[0].name}', a name" if alike[0].takes_part else "a name"
        raise ArenaError(f"{where}'{name}' looks like {which} that another team has. Choose another name.")


def _problem_with_its_look(name: str) -> str | None:
    look = look_of(name)
    if not look.as_written:
        return "a name cannot be blank."
    if name_key(name) in ANCHORS:
        return "a house bot has that name. Choose another."
    shapes = {look.as_written.casefold(), look.in_small_letters}
    for anchor in ANCHORS:
        if shape_of(anchor) in shapes or shape_of(anchor.upper()) == look.as_written:
            return f"it looks like the name of the house bot {anchor}. Choose another."
    plain = unicodedata.normalize("NFKC", as_drawn(name)).strip()
    if any(_HOUSE.fullmatch(shape) for shape in shapes) or _VERSION.fullmatch(plain):
        return "it could be taken for a house bot or a version. Choose another."
    if name_key(plain).startswith("erased team"):
        return "it could be taken for a team that has been erased. Choose another."
    return None


def _quoted(name: str) -> str:
    shown = 80
    return repr(name if len(name) <= shown else f"{name[:shown]}…")
