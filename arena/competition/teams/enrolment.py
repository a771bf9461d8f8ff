"""Enrols the teams of a roster, and keeps its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.competition.teams.joined_details import JOINED, details_with_only, rows_from_details
from arena.competition.teams.names import require_distinct, require_fit
from arena.competition.teams.revision import Changes, revise
from arena.competition.teams.roster import RosterRow, RosterTeam
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.database import store_path
from arena.records.store.rosters import KeptRow, keep_rows, kept_rows
from arena.records.store.tables import ORGANISER, Team
from arena.records.store.teams import Teams, name_key

MAX_TEAMS = 1_000

Tokens = list[tuple[str, str]]  # each team's name, and its token


@dataclass
class Enrolment:
    """What an enrolment did."""

    tokens: Tokens = field(default_factory=list)  # of the new teams
    known: list[Team] = field(default_factory=list)  # the listed teams that had a place already
    first_names: dict[str, Team] = field(default_factory=dict)  # renamed teams, as they were listed
    changes: Changes = field(default_factory=Changes)
    names: dict[int, str] = field(default_factory=dict)  # of all teams, by the ids in `changes`


def enrol(
    store: Store,
    listed: Sequence[RosterTeam],
    rows: Sequence[RosterRow] = (),
    hand_out: Callable[[Tokens], None] | None = None,
    by: str = ORGANISER,
) -> Enrolment:
    """Nothing is stored unless `hand_out` returns, so that no team gets a token that nobody has seen."""
    teams = Teams(store)
    with store.operation(by):
        kept = kept_rows(store)  # first, since a new team may be given the id of one that was removed
        done = Enrolment(first_names=_under_first_names(teams.all(), listed))
        by_name = _add_teams(teams, listed, done)
        require_room(teams)
        if rows:
            kept, done.changes = _revise_rows(teams, kept, rows, by_name)
        keep_rows(store, kept)
        done.names = {team.id: team.name for team in teams.all()}
        if done.tokens and hand_out:
            hand_out(done.tokens)
    return done


def require_room(teams: Teams) -> None:
    """Call this once teams have come in, in the same transaction. Withdrawn and waiting ones do not count."""
    count = teams.count_taking_part()
    if count > MAX_TEAMS:
        raise ArenaError(f"a competition takes up to {MAX_TEAMS:,} teams, not {count:,}.")


def check_before_making(folder: Path, listed: Sequence[RosterTeam]) -> None:
    """Refuses the names that a new competition would, so that none need be made to find out."""
    if not store_path(folder).exists():
        for entry in listed:
            require_fit(entry.name, entry.where)


def _under_first_names(teams: list[Team], listed: Sequence[RosterTeam]) -> dict[str, Team]:
    """The renamed teams that are listed only under their first names, by those names."""
    names = {name_key(entry.name): entry.name for entry in listed}
    strangers = names.keys() - {name_key(team.name) for team in teams}
    found = {}
    for team in teams:
        first = name_key(team.enrolled_as or team.name)
        if first in strangers and name_key(team.name) not in names:
            found[names[first]] = team
    return found


def _add_teams(teams: Teams, listed: Sequence[RosterTeam], done: Enrolment) -> dict[str, Team]:
    """Returns every listed team, by the key of the name under which it is listed."""
    known = {name_key(name): team for name, team in done.first_names.items()}
    known |= {name_key(team.name): team for team in teams.all()}
    by_name: dict[str, Team] = {}
    everyone = teams.all()
    for entry in listed:
        key = name_key(entry.name)
        if key in by_name:
            continue
        if key in known:
            _refuse_if_waiting(known[key], entry.where)
            by_name[key] = known[key]
            done.known.append(known[key])
        else:
            require_fit(entry.name, entry.where)
            require_distinct(entry.name, everyone, entry.where)
            by_name[key] = teams.add(entry.name)
            everyone.append(by_name[key])
            done.tokens.append((entry.name, teams.issue_token(by_name[key])))
    return by_name


def _refuse_if_waiting(team: Team, where: str) -> None:
    """A stranger may have taken the name, and would be given the students' place."""
    if team.is_waiting:
        raise ArenaError(
            f"{where}somebody has signed up as {team.name}, and waits for approval, so nobody was enrolled. "
            "Use `arena competition approve` if it is the same team, and `turn-away` if it is not."
        )


def _revise_rows(
    teams: Teams, kept: list[KeptRow], rows: Sequence[RosterRow], by_name: dict[str, Team]
) -> tuple[list[KeptRow], Changes]:
    listed = [(by_name[name_key(row.team)].id if row.team else None, row.cells) for row in rows]
    joined = {team: rows_from_details(team) for team in teams.all()}
    before = kept + [row for of_team in joined.values() for row in of_team]
    withdrawn = {team.id for team in teams.all() if team.is_withdrawn}
    after, changes = revise(before, listed, withdrawn)
    for team, rows_before in joined.items():
        rows_left = [row for row in after if row.roster == JOINED and row.team == team.id]
        if rows_left != rows_before:
            teams.set_details(team, details_with_only(team, rows_left))
    return [row for row in after if row.roster != JOINED], changes
