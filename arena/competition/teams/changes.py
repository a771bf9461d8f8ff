"""The organiser's changes to the list of teams."""

import unicodedata

from arena.competition.deadlines import time_words
from arena.competition.play.phases import closing_time
from arena.competition.play.regulations import Regulations
from arena.competition.play.voiding import follow_deadlines
from arena.competition.teams.names import require_fit
from arena.competition.teams.status import team_status
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.tables import Team
from arena.records.store.teams import Teams, name_key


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


def extend(store: Store, team: Team, until: float | None) -> tuple[str, bool, str | None]:
    """Returns what now holds, whether that is what the organiser wanted, and any news of a final."""
    closed_at = closing_time(store)
    Teams(store).set_deadline(team, until)
    news = follow_deadlines(store, closed_at)
    status, common = (
        team_status(store, team._replace(deadline=until)),
        Regulations.of(store).deadline,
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
    return outcome, until is None or (status.is_extended and not status.closure), news
