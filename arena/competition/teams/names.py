"""What a team may be called."""

import re

from arena.bots.packaging.manifest import name_problem
from arena.errors import ArenaError

_TAKEN_NAMES = re.compile(r".* (v\d+|\(house\))|\(house .*", re.IGNORECASE)


def require_fit(name: str, where: str = "") -> None:
    taken = "it could be taken for a house bot or a version." if _TAKEN_NAMES.fullmatch(name) else None
    if problem := name_problem(name) or taken:
        raise ArenaError(f"{where}{name!r} will not do as a team's name: {problem}")
