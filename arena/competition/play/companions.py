"""Who keeps company in a final that is a gauntlet: the house bots, or the organiser's private bots."""

import json
from collections.abc import Sequence
from dataclasses import replace

from arena.bots.packaging.package import Package
from arena.competition.play.regulations import Regulations
from arena.records.record import EntrantRole
from arena.records.store import Store
from arena.referee.conditions import PlayConditions
from arena.tournament.folder import enter
from arena.tournament.stages import anchors_of
from arena.workers.local_pool import LocalPool
from arena.workers.startup_check import require_ready


def company_for_final(store: Store) -> list[int]:
    """Nobody, if the next final is a round-robin."""
    regulations = Regulations.of(store)
    if regulations.final_kind != "gauntlet":
        return []
    return list(regulations.private_companions) or anchors_of(store)


def enter_companions(store: Store, packages: Sequence[Package]) -> tuple[int, ...]:
    """Each goes by a number, since its own name could tell what it is. None is entered twice."""
    chosen: list[int] = []
    for package in packages:
        known = [entrant for entrant in store.entrants().values() if entrant.role == EntrantRole.COMPANION]
        same = [
            entrant.id
            for entrant in known
            if entrant.content_hash == package.content_hash
            and json.loads(entrant.params) == package.params
            and entrant.id not in chosen
        ]
        if same:
            chosen.append(same[0])
        else:
            numbered = replace(package, name=f"companion {len(known) + 1} (house)")
            chosen.append(enter(store, numbered, EntrantRole.COMPANION))
    return tuple(chosen)


def private_companions_in_words(store: Store) -> str:
    """For the organiser."""
    entrants = store.entrants()
    companions = [entrants[companion] for companion in Regulations.of(store).private_companions]
    return ", ".join(f"{each.name} with files {each.content_hash[:12]}" for each in companions) or "none"


def require_companions_start(store: Store, packages: Sequence[Package], conditions: PlayConditions) -> None:
    """The organiser hears of one that will not start now, and not at the deadline."""
    with LocalPool(1) as pool:
        require_ready(packages, conditions.hiding([store.folder]).settled(lambda warning: None), pool)
