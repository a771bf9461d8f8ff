"""The organiser's changes to the list of teams."""

import re
import unicodedata
from collections.abc import Sequence

from arena.bots.packaging.manifest import name_problem
from arena.competition.deadlines import time_words
from arena.competition.roster import RosterTeam
from arena.competition.status import team_status
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.tables import Team
from arena.records.store.teams import Teams, name_key
from arena.tournament.plan import MAX_ENTRANTS
from arena.tournament.settings import Settings

_TAKEN_NAMES = re.compile(r".* (v\d+|\(house\))|\(house .*", re.IGNORECASE)


def under_first_names(store: Store, listed: Sequence[RosterTeam]) -> dict[str, Team]:
    """The renamed teams that are listed only under their first names, by those names."""
    teams, names = Teams(store).all(), {name_key(entry.name): entry.name for entry in listed}
    strangers = names.keys() - {name_key(team.name) for team in teams}
    return {
        names[first]: team
        for team in teams
        if team.enrolled_as
        and (first := name_key(team.enrolled_as)) in strangers
        and name_key(team.name) not in names
    }


def enrol(store: Store, listed: Sequence[RosterTeam]) -> list[tuple[str, str]]:
    """Returns each team that is new, and its token. A roster may still have a renamed team's first name."""
    teams, tokens = Teams(store), []
    with store.transaction():
        known = {name_key(name): team for name, team in under_first_names(store, listed).items()}
        known |= {name_key(team.name): team for team in teams.all()}
        for entry in listed:
            require_fit(entry.name, entry.where)
            if (key := name_key(entry.name)) not in known:
                known[key] = teams.add(entry.name)
                tokens.append((entry.name, teams.issue_token(known[key])))
            if entry.details:
                teams.set_details(known[key], entry.details)
        if (count := len(teams.all())) > MAX_ENTRANTS:
            raise ArenaError(f"a competition takes up to {MAX_ENTRANTS} teams, not {count}.")
    return tokens


def rename(store: Store, team: Team, name: str) -> None:
    require_fit(name)
    if any(name_key(other.name) == name_key(name) and other.id != team.id for other in Teams(store).all()):
        raise ArenaError(f"there is a team called '{name}' already. Choose another name.")
    Teams(store).rename(team, unicodedata.normalize("NFC", name))


def remove(store: Store, team: Team) -> None:
    versions = {version.id for version in Teams(store).versions_of(team)}
    if any(not versions.isdisjoint(round_.entrants) for round_ in store.rounds()):
        raise ArenaError(
            f"{team.name} has played, and its games help to rate the others, so it was not removed. "
            "Use `arena competition withdraw` to take it off the leaderboard."
        )
    Teams(store).remove(team)


def extend(store: Store, team: Team, until: float | None) -> tuple[str, bool]:
    """Returns what now holds, in a sentence, and whether that is all that the organiser will have wanted."""
    Teams(store).set_deadline(team, until)
    status, common = (
        team_status(store, team._replace(deadline=until)),
        Settings.of(store).competition.deadline,
    )
    kept = f"The extension to {time_words(until)} is kept, but is not in force: " if until else ""
    if common is None:
        outcome = f"{kept}{'there' if kept else 'There'} is no common deadline, so {team.name} has none."
    elif until is not None and not status.is_extended:
        outcome = (
            f"{kept}the common deadline is no earlier, and {team.name} has that one, {time_words(common)}."
        )
    elif status.closure:
        outcome = f"{team.name} still cannot submit: {status.closure}"
    else:
        outcome = f"{team.name} may submit until {time_words(status.deadline or common)}."
    store.note("deadline", outcome, team.id)
    return outcome, until is None or (status.is_extended and not status.closure)


def require_fit(name: str, where: str = "") -> None:
    taken = "it could be taken for a house bot or a version." if _TAKEN_NAMES.fullmatch(name) else None
    if problem := name_problem(name) or taken:
        raise ArenaError(f"{where}{name!r} will not do as a team's name: {problem}")
