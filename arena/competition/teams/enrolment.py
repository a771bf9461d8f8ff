"""Enrols the teams of a roster."""

from collections.abc import Sequence

from arena.competition.teams.names import require_fit
from arena.competition.teams.roster import RosterTeam
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.tables import Team
from arena.records.store.teams import Teams, name_key
from arena.tournament.plan import MAX_ENTRANTS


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
