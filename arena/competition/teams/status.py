"""Where a team stands. The commands, the API and the pages all take it from here."""

import time
from typing import NamedTuple

from arena.competition.deadlines import time_words
from arena.competition.play.phases import current_final
from arena.competition.play.regulations import Regulations
from arena.records.store import Entrant, Store
from arena.records.store.tables import Team


class TeamStatus(NamedTuple):
    team: Team
    entry: Entrant | None
    deadline: float | None  # the one that is in force for it
    is_extended: bool
    is_frozen: bool  # a final has begun, so no entry may change, even if the clock is set back

    @property
    def state(self) -> str:
        if self.team.is_erased:
            return "erased"
        if self.team.is_withdrawn:
            return "withdrawn"
        if self.team.is_waiting:
            return "waiting"
        if self.entry is None:
            return "no bot"
        return "disqualified" if self.entry.disqualified else "entered"

    @property
    def closure(self) -> str | None:
        """Why it may not change its entry now, if it may not."""
        if self.team.is_withdrawn:
            return f"{self.team.name} has been withdrawn."
        if self.team.is_waiting:
            return f"{self.team.name} is waiting for approval."
        if self.deadline is not None and (self.is_frozen or time.time() > self.deadline):
            return f"entries closed at {time_words(self.deadline)}."
        return None

    @property
    def sentence(self) -> str:
        """For the team itself."""
        if self.team.is_withdrawn:
            return "Your team has been withdrawn, so no version plays for it."
        if self.team.is_waiting:
            return "Your team is waiting for approval. This page will change once it is in."
        if self.entry is None:
            return "You have no entry." if self.closure else "You have no entry yet."
        if self.entry.disqualified:
            return f"Version {self.entry.version} is disqualified: {self.entry.disqualified}."
        return f"Version {self.entry.version} is your entry."


def team_statuses(store: Store, teams: list[Team]) -> list[TeamStatus]:
    regulations, entrants = Regulations.of(store), store.entrants()
    deadlines = [regulations.deadline_for(team) for team in teams]
    is_frozen = current_final(store) is not None
    return [
        TeamStatus(team, entrants.get(team.entry or 0), deadline, deadline != regulations.deadline, is_frozen)
        for team, deadline in zip(teams, deadlines, strict=True)
    ]


def team_status(store: Store, team: Team) -> TeamStatus:
    return team_statuses(store, [team])[0]
