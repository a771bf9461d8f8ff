"""What the organiser does to a competition. It may be served meanwhile."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.bots.locate import locate
from arena.bots.manifest import name_problem
from arena.competition.regulations import Regulations, parse_deadline
from arena.errors import ArenaError
from arena.records.database import store_path
from arena.records.store import Kind, Store
from arena.records.teams import Teams
from arena.tournament.conditions import Conditions
from arena.tournament.folder import claim_new, enter
from arena.tournament.plan import MAX_ENTRANTS, Request, conditions_for

ANCHORS = ("steady", "bold", "novice")
_TAKEN_NAMES = re.compile(r".* (v\d+|\(house\))|\(house .*", re.IGNORECASE)


@contextmanager
def open_competition(folder: Path, create: bool = False, write: bool = True) -> Iterator[Store]:
    if create and not store_path(folder).exists():
        conditions = Conditions(build_network=False)
        settings = conditions.as_settings() | {"competition": Regulations().model_dump()}
        with claim_new(folder):
            Store.create(
                folder, "Solo Whist competition", Kind.COMPETITION, conditions.rules, settings, _anchor
            )
    with Store.open(folder) as store:
        if store.kind is not Kind.COMPETITION:
            raise ArenaError(f"{folder} holds a {store.kind}, not a competition. For its site: arena publish")
    with Store.open(folder, write) as store:
        yield store


def _anchor(store: Store) -> None:
    for name in ANCHORS:
        enter(store, replace(locate(name), name=f"{name} (house)"))


def enrol(store: Store, names: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Takes where each name was written, and the name. Returns each team that is new, and its token."""
    teams, tokens = Teams(store), []
    with store.transaction():
        known = {team.name.casefold() for team in teams.all()}
        for where, name in names:
            taken = (
                "it could be taken for a house bot or a version." if _TAKEN_NAMES.fullmatch(name) else None
            )
            if problem := name_problem(name) or taken:
                raise ArenaError(f"{where}{name!r} will not do as a team's name: {problem}")
            if name.casefold() not in known:
                known.add(name.casefold())
                tokens.append((name, teams.issue_token(teams.add(name))))
        if len(known) > MAX_ENTRANTS:
            raise ArenaError(f"a competition takes up to {MAX_ENTRANTS} teams, not {len(known)}.")
    return tokens


def amend(store: Store, request: Request, deadline: str | None, settings: Mapping[str, Any]) -> None:
    """Changes what the request gives, and leaves the rest."""
    with store.transaction():
        before = Conditions.of(store)
        standing = Request(
            rules=before.rules._asdict(),
            limits=before.as_settings()["limits"],
            build_network=before.build_network,
        )
        after = conditions_for(standing.overridden_by(request))
        if after.rules != before.rules and store.rounds():
            raise ArenaError(
                "the house rules cannot change once a round has begun, since ratings span rounds."
            )
        regulations = Regulations.of(store).changed(settings)
        if deadline is not None:
            regulations = regulations.model_copy(update={"deadline": parse_deadline(deadline)})
        new_settings = after.as_settings() | {"competition": regulations.model_dump()}
        store.amend(request.name or store.name, after.rules, new_settings)
