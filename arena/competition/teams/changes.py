"""What can be done to one team, which is given by its name. `enrolment.py` adds teams.

Each function is one transaction, applies every rule, and records what was done and by whom.
"""

from shlex import quote

from arena.competition.deadlines import ambiguity_in, parse_deadline, time_words
from arena.competition.outcome import Outcome
from arena.competition.play.final import is_out_of_final
from arena.competition.play.phases import closing_time
from arena.competition.play.regulations import Regulations
from arena.competition.play.voiding import follow_deadlines
from arena.competition.teams.enrolment import require_room
from arena.competition.teams.names import require_distinct, require_fit, tidied
from arena.competition.teams.status import team_status
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.tables import Team
from arena.records.store.teams import Teams


def replace_token(store: Store, name: str, by: str) -> str:
    """Returns the new token. The old one stops working."""
    teams = Teams(store)
    with store.operation(by):
        return teams.issue_token(teams.named(name))


def revoke_token(store: Store, name: str, by: str) -> Outcome:
    teams = Teams(store)
    with store.operation(by):
        team = teams.named(name)
        if not team.has_token:
            return Outcome(f"{team.name} had no token, so nothing changed.")
        teams.revoke_token(team)
    return Outcome(f"{team.name} has no token now.")


def rename(store: Store, name: str, new_name: str, by: str) -> Outcome:
    teams, new_name = Teams(store), tidied(new_name)
    with store.operation(by):
        team = teams.named(name)
        require_fit(new_name)
        require_distinct(new_name, [other for other in teams.all() if other != team])
        teams.rename(team, new_name)
    return Outcome(f"{team.name} is now called {new_name}.")


def remove(store: Store, name: str, by: str) -> Outcome:
    teams = Teams(store)
    with store.operation(by):
        team, closed_at = teams.named(name), closing_time(store)
        versions = {version.id for version in teams.versions_of(team)}
        if any(not versions.isdisjoint(round_.entrants) for round_ in store.rounds()):
            raise ArenaError(
                f"{team.name} has played, and its games help to rate the others, so it was not removed. "
                "Use `arena competition withdraw` to take it off the leaderboard."
            )
        teams.remove(team)
        outcome = Outcome(
            f"{team.name} is removed. Take it out of your roster too, or that would enrol it again."
        )
        outcome.warn(follow_deadlines(store, closed_at))  # its extension goes with it
    return outcome


def withdraw(store: Store, name: str, by: str) -> Outcome:
    teams = Teams(store)
    with store.operation(by):
        team, closed_at = teams.named_even_if_erased(name), closing_time(store)
        if team.is_withdrawn:
            return Outcome(warnings=[f"{team.name} was withdrawn already, so nothing changed."])
        teams.set_withdrawn(team, True)
        outcome = Outcome(f"{team.name} is withdrawn.")
        outcome.warn(follow_deadlines(store, closed_at))  # its extension goes with it
    return outcome


def bring_back(store: Store, name: str, by: str) -> Outcome:
    """Undoes a withdrawal."""
    teams, outcome = Teams(store), Outcome()
    with store.operation(by):
        team, closed_at = teams.named(name), closing_time(store)
        if not team.is_withdrawn:
            return Outcome(warnings=[f"{team.name} was not withdrawn, so nothing changed."])
        teams.set_withdrawn(team, False)
        require_room(teams)
        outcome.warn(follow_deadlines(store, closed_at))  # its extension comes back with it
        if is_out_of_final(store, team):
            outcome.warn(
                f"{team.name} is no longer withdrawn, but it stays out of this final and will have no rank. "
                f"To play a new final with it: arena competition final {quote(str(store.folder))} --again"
            )
        else:
            outcome.done = f"{team.name} is back in."
    return outcome


def extend(store: Store, name: str, until: str, by: str) -> Outcome:
    """`until` is a time as it was typed, or "none"."""
    teams = Teams(store)
    with store.operation(by):
        team, closed_at = teams.named(name), closing_time(store)
        teams.set_deadline(team, parse_deadline(until))
        news = follow_deadlines(store, closed_at)
        team = teams.with_id(team.id)
        sentence, status = _deadline_in_words(store, team), team_status(store, team)
        store.note("deadline", sentence, team.id)
    is_as_wanted = team.deadline is None or (status.is_extended and not status.closure)
    outcome = Outcome(sentence) if is_as_wanted else Outcome(warnings=[sentence])
    outcome.warn(ambiguity_in(until))
    outcome.warn(news)
    return outcome


def _deadline_in_words(store: Store, team: Team) -> str:
    status, common = team_status(store, team), Regulations.of(store).deadline
    if team.deadline is not None and not status.is_extended:
        kept = f"The extension to {time_words(team.deadline)} is kept, but is not in force"
        if common is None:
            return f"{kept}: there is no common deadline, so {team.name} has none."
        return (
            f"{kept}: the common deadline is no earlier, and {team.name} has that one, {time_words(common)}."
        )
    if status.deadline is None:
        return f"There is no common deadline, so {team.name} has none."
    if status.closure:
        return f"{team.name} still cannot submit: {status.closure}"
    return f"{team.name} may submit until {time_words(status.deadline)}."
