"""A competition's history, in the form that commands and the API give it."""

from arena.competition.deadlines import time_code
from arena.records.store import Store
from arena.records.store.tables import Event
from arena.records.store.teams import Teams, name_key


def history_of(store: Store, name: str | None) -> list[Event]:
    """Everything, or what concerns the team of this name, even if it has been removed."""
    teams = Teams(store)
    if name is None:
        return teams.history()
    removed = [event for event in teams.history() if name_key(event.removed_team or "") == name_key(name)]
    is_enrolled = any(name_key(team.name) == name_key(name) for team in teams.all())
    return removed + (teams.history(teams.named_even_if_erased(name)) if is_enrolled or not removed else [])


def as_entries(store: Store, events: list[Event]) -> list[dict[str, str | None]]:
    names = {team.id: team.name for team in Teams(store).all()}
    return [
        {
            "time": time_code(event.time),
            "team": names.get(event.team or 0, event.removed_team),
            "what": event.what,
            "detail": event.detail,
            "by": event.actor,
        }
        for event in events
    ]
