"""What a team may be called."""

import re

from arena.bots.packaging.manifest import name_problem
from arena.competition.folder import ANCHORS
from arena.errors import ArenaError
from arena.records.store.teams import name_key

_TAKEN_NAMES = re.compile(r".* (v\d+|\(house\))|\(house .*", re.IGNORECASE)


def require_fit(name: str, where: str = "") -> None:
    """For a new name only. A team that already has its name keeps it."""
    problem = name_problem(name)
    if problem is None and name_key(name) in ANCHORS:
        problem = "a house bot has that name. Choose another."
    if problem is None and _TAKEN_NAMES.fullmatch(name):
        problem = "it could be taken for a house bot or a version. Choose another."
    if problem:
        raise ArenaError(f"{where}{name!r} will not do as a team's name: {problem}")
