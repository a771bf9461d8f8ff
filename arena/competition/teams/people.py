"""Who a roster's row is about, as far as its headings say."""

import re
from dataclasses import dataclass
from functools import cache

from arena.competition.teams.headings import words_of
from arena.records.store.rosters import Cells
from arena.records.store.teams import name_key

_PERSON = "(?:student|pupil|(?:team |group )?member|player|participant)"
_NAME = re.compile(
    rf"{_PERSON}|(?:{_PERSON}(?: s)? |your )?(?:surname|forename|(?:full|first|last|given|family)? ?name)"
)
_EMAIL = re.compile(rf"(?:{_PERSON} |your )?e ?mail(?: address)?")
_IDENTIFIER = re.compile(
    rf"id|identifier|id number|{_PERSON} ?(?:id|no|number|#)|(?:\w+ )?(?:user ?name|user id|login|login id)"
)


@dataclass(frozen=True)
class Person:
    name: str
    identifiers: dict[str, str]  # such as an email address, by their kind

    def __str__(self) -> str:
        return self.name or next(iter(self.identifiers.values()))

    @property
    def facts(self) -> dict[str, str]:
        """All that is known, in a form to compare."""
        known = {"name": self.name, **self.identifiers}
        return {kind: name_key(value) for kind, value in known.items() if value}

    def shared_facts(self, other: "Person") -> set[str]:
        """The kinds of fact in which the two agree."""
        return {kind for kind, _ in self.facts.items() & other.facts.items()}

    def is_same_as(self, other: "Person") -> bool:
        """Something agrees, and nothing disagrees."""
        known_of_both = self.facts.keys() & other.facts.keys()
        return bool(known_of_both) and self.shared_facts(other) == known_of_both

    def resembles(self, other: "Person") -> bool:
        """Enough within one team, where a name or an address may have been corrected."""
        shorter, longer = sorted((set(words_of(each.name).split()) for each in (self, other)), key=len)
        return bool(self.shared_facts(other)) or (bool(shorter) and shorter <= longer)


@cache
def kind_of_fact(heading: str) -> str | None:
    """What a column says of a person, if it helps to tell one from another."""
    words = words_of(heading)
    if _NAME.fullmatch(words):
        return "name"
    if _EMAIL.fullmatch(words):
        return "email"
    if _IDENTIFIER.fullmatch(words):
        return words
    return None


def person_in(cells: Cells, is_a_member: bool = False) -> Person | None:
    """If the row is known to be a member's, but no heading is understood, all its cells serve as a name."""
    names = []
    identifiers = {}
    for heading, cell in cells.beside_team():
        kind = kind_of_fact(heading)
        if cell and kind == "name":
            names.append(cell)
        elif cell and kind:
            identifiers[kind] = cell
    if names or identifiers:
        return Person(" ".join(names), identifiers)
    if is_a_member and cells.text():
        return Person(cells.text(), {})
    return None


def describe(cells: Cells) -> str:
    """What to call a row in a message."""
    return str(person_in(cells) or cells.text())
