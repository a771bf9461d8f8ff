"""Sets a new roster against the rows that are kept, and works out who is new, who moved and who is gone.

A roster has the last word on the teams and the people that it lists. It leaves the rest as they were, so
that each section of a course may have a file of its own.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.competition.teams.people import Person, person_in
from arena.records.store.rosters import Cells, KeptRow


class Student(NamedTuple):
    name: str
    team: int | None


class Move(NamedTuple):
    name: str
    old_team: int | None
    new_team: int | None


@dataclass
class Changes:
    new: list[Student] = field(default_factory=list)
    moved: list[Move] = field(default_factory=list)
    gone: list[Student] = field(default_factory=list)
    left_out: list[Student] = field(default_factory=list)  # of this roster, but still kept
    namesakes: list[Move] = field(default_factory=list)  # taken to be two people
    teams_gone: list[int] = field(default_factory=list)
    teams_altered: list[int] = field(default_factory=list)  # where a row is a whole team's


@dataclass(eq=False)
class _Line:
    """A row, and the person on it."""

    row: KeptRow
    person: Person | None

    @property
    def student(self) -> Student:
        return Student(str(self.person), self.row.team)


def revise(
    kept: list[KeptRow], listed: list[tuple[int | None, Cells]], withdrawn: set[int]
) -> tuple[list[KeptRow], Changes]:
    """`listed` has each new row, after its team. Returns all the rows to keep, and what has changed."""
    number = 1 + max((row.roster for row in kept), default=0)
    rows = [KeptRow(number, team, cells) for team, cells in listed]
    rows_per_team = Counter(row.team for row in rows if row.team is not None)
    are_members = len(rows) > len(rows_per_team)  # and not one row for each team
    old = [_Line(row, person_in(row.cells, are_members)) for row in kept]
    new = [_Line(row, person_in(row.cells, are_members)) for row in rows]
    teams = set(rows_per_team)
    changes = Changes()

    earlier = _earlier_lines(old, new)
    lists_a_known_team = any(line.row.team in teams for line in old)
    if not lists_a_known_team and len(earlier) <= len(new) / 2:
        changes.namesakes = _part_namesakes(earlier)
    found = set(earlier.values())
    replaced = {line for line in old if line in found or line.row.team in teams}
    # A few students who come over from another section do not make this a revision of that section's file.
    revised = {line.row.roster for line in old if line.row.team in teams}
    if not revised and len(earlier) > len(new) / 2:
        revised = {line.row.roster for line in found}

    unlisted = [line for line in old if line.row.roster in revised and line not in replaced]
    # A roster that leaves out a team which still has members may be only a part of the class.
    if all(line.row.team is None or line.row.team in withdrawn for line in unlisted):
        replaced.update(line for line in unlisted if line.row.team is None)
    staying = [line for line in old if line not in replaced]

    for line in new:
        before = earlier.get(line)
        if before and before.row.team != line.row.team:
            changes.moved.append(Move(str(line.person), before.row.team, line.row.team))
        elif not before and line.person and revised:
            changes.new.append(line.student)
    for line in old:
        if line.person and line in replaced and line not in found:
            changes.gone.append(line.student)
    for line in unlisted:
        if line.person and line not in replaced and line.row.team not in withdrawn:
            changes.left_out.append(line.student)
    teams_before = {line.row.team for line in old if line.row.roster in revised and line.row.team}
    changes.teams_gone = sorted(teams_before - teams - withdrawn)
    changes.teams_altered = _teams_altered(old, new)

    # The new rows join the roster that they revise, and take its place in the order.
    number = min(revised - {0}, default=number)
    result = [line.row for line in staying] + [row._replace(roster=number) for row in rows]
    return sorted(result, key=lambda row: row.roster), changes


def _earlier_lines(old: list[_Line], new: list[_Line]) -> dict[_Line, _Line]:
    """For each new line, the old one with the same person, if there is one. None is used twice."""
    by_team: dict[int | None, list[_Line]] = defaultdict(list)
    by_fact: dict[tuple[str, str], list[_Line]] = defaultdict(list)
    for line in old:
        if line.person:
            by_team[line.row.team].append(line)
            for fact in line.person.facts.items():
                by_fact[fact].append(line)

    def with_a_fact_of(line: _Line) -> list[_Line]:
        facts = line.person.facts.items() if line.person else []
        return [other for fact in facts for other in by_fact[fact]]

    def unmoved(line: _Line) -> list[_Line]:
        return [other for other in with_a_fact_of(line) if other.row.team == line.row.team]

    def team_mates(line: _Line) -> list[_Line]:
        return by_team[line.row.team] if line.row.team else []

    earlier: dict[_Line, _Line] = {}
    taken: set[_Line] = set()

    def pair(candidates: Callable[[_Line], list[_Line]], is_match: Callable[[Person, Person], bool]) -> None:
        for line in new:
            if line in earlier or line.person is None:
                continue
            for other in candidates(line):
                if other not in taken and other.person and is_match(line.person, other.person):
                    earlier[line] = other
                    taken.add(other)
                    break

    pair(unmoved, Person.is_same_as)  # first, so that two people of one name do not change places
    pair(with_a_fact_of, Person.is_same_as)
    pair(team_mates, Person.resembles)
    return earlier


def _part_namesakes(earlier: dict[_Line, _Line]) -> list[Move]:
    """In another section's roster, a name alone does not show that someone has left a team."""
    namesakes = []
    for line, before in list(earlier.items()):
        if not (line.person and before.person and before.row.team):
            continue
        if line.person.shared_facts(before.person) == {"name"}:
            namesakes.append(Move(str(line.person), before.row.team, line.row.team))
            del earlier[line]
    return namesakes


def _teams_altered(old: list[_Line], new: list[_Line]) -> list[int]:
    """Those whose rows are about no one person, and say something else than they did."""

    def texts(lines: list[_Line]) -> dict[int, list[str]]:
        found = defaultdict(list)
        for line in lines:
            if line.row.team and line.row.roster and line.person is None:
                found[line.row.team].append(line.row.cells.text())
        return found

    before, after = texts(old), texts(new)
    return [team for team in after if team in before and before[team] != after[team]]
