"""The companions of a gauntlet, and their names."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from arena.bots.packaging.locate import locate
from arena.bots.packaging.package import Package
from arena.errors import ArenaError
from arena.tournament.schedule import MAX_POD


def find_companions(texts: Sequence[str], entrants: Collection[str], base: Path = Path()) -> list[Package]:
    """Each gets a name of its own, which none of these entrants has."""
    if len(texts) > MAX_POD:
        raise ArenaError(f"--field takes up to {MAX_POD} companions, not {len(texts)}.")
    found = [locate(text, base) for text in texts]
    names = [package.name for package in found]
    companions: list[Package] = []
    for number, package in enumerate(found, start=1):
        name = f"{package.name} ({number})" if names.count(package.name) > 1 else package.name
        taken = [*entrants, *(companion.name for companion in companions)]
        companions.append(replace(package, name=free_name(name, taken)))
    return companions


def free_name(name: str, taken: Collection[str]) -> str:
    """For a companion. An entrant keeps the name that it was given."""
    while name in taken:
        name += " (field)"
    return name
