"""Teams that sign up by themselves: letting them join, approving them and turning them away.

Each function that changes anything is one transaction, and records what was done and by whom.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple

from arena.competition.entries.refusals import HOUR, Closed
from arena.competition.outcome import Outcome
from arena.competition.play.phases import closing_time, deadline_has_passed
from arena.competition.play.regulations import Regulations
from arena.competition.play.voiding import follow_deadlines
from arena.competition.teams import enrolment
from arena.competition.teams.names import require_distinct, require_fit, tidied
from arena.competition.teams.shapes import as_drawn
from arena.competition.teams.status import team_status
from arena.errors import ArenaError
from arena.inputs.text import printable
from arena.records.store import Store
from arena.records.store.tables import TEAM
from arena.records.store.teams import Teams, name_key
from arena.records.wording import counted

MAX_CONTACT_LENGTH = 200


class Crowded(ArenaError):
    """Nobody can join just now. It is worth trying again after `seconds`."""

    def __init__(self, reason: str, seconds: int) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Joined(NamedTuple):
    name: str
    token: str
    status: str


def join(store: Store, name: str, contact: str) -> Joined:
    teams, name, contact = Teams(store), tidied(name), contact.strip()
    with store.operation(TEAM):
        require_welcome(store, name, contact)
        team = teams.add_joiner(name, contact, is_waiting=Regulations.of(store).sign_up == "approval")
        return Joined(team.name, teams.issue_token(team), team_status(store, team).state)


def require_welcome(store: Store, name: str, contact: str) -> None:
    """Raises the reason why this team may not join. It only reads, so a refusal keeps no writer waiting."""
    name = tidied(name)
    _require_a_place(store)
    require_fit(name)
    _require_contact(contact.strip())
    everyone = Teams(store).all()
    require_distinct(name, everyone)
    # A roster that lists a renamed team under its first name must not come to mean a stranger.
    if any(name_key(team.enrolled_as or "") == name_key(name) for team in everyone):
        raise ArenaError(f"a team has been called '{name}' before. Choose another name.")


def approve(store: Store, name: str, by: str) -> Outcome:
    teams = Teams(store)
    with store.operation(by):
        team, closed_at = teams.named(name), closing_time(store)
        if not team.is_waiting:
            return Outcome(warnings=[f"{team.name} was not waiting for approval, so nothing changed."])
        teams.approve(team)
        enrolment.require_room(teams)
        outcome = Outcome(f"{team.name} is approved.")
        outcome.warn(follow_deadlines(store, closed_at))  # any extension of its own is now in force
        closure = team_status(store, teams.with_id(team.id)).closure
        outcome.warn(closure and f"It still cannot submit: {closure}")
    return outcome


def turn_away(store: Store, names: Sequence[str], by: str) -> Outcome:
    """Forgets teams that signed up and have sent nothing. A flood leaves just one line in the history."""
    teams = Teams(store)
    with store.operation(by):
        newcomers, closed_at = {team.name: team for team in teams.newcomers()}, closing_time(store)
        unwanted = {newcomers.get(name) or teams.named(name) for name in names}
        if not unwanted:
            return Outcome(warnings=["There was no team to turn away, so nothing changed."])
        for team in unwanted:
            if team.name not in newcomers:
                raise ArenaError(
                    f"{team.name} was enrolled by the organiser, or has sent a bot, so nobody was turned "
                    "away. Withdraw it instead."
                )
            teams.forget(team)
        how_many = counted(len(unwanted), "team")
        store.note("turned away", how_many)
        outcome = Outcome(f"Turned away {how_many}.")
        outcome.warn(follow_deadlines(store, closed_at))  # their extensions go with them
    return outcome


def turn_away_all_waiting(store: Store, by: str) -> Outcome:
    with store.operation(by):
        return turn_away(store, [team.name for team in Teams(store).all() if team.is_waiting], by)


def _require_a_place(store: Store) -> None:
    teams, regulations, now = Teams(store), Regulations.of(store), time.time()
    if regulations.sign_up == "closed":
        raise Closed("this competition takes no sign-ups. Ask its organiser for a token.")
    if deadline_has_passed(store):
        raise Closed("entries have closed, so no team can join.")
    if teams.count_taking_part() >= enrolment.MAX_TEAMS:
        raise Closed(f"the competition is full: it takes up to {enrolment.MAX_TEAMS:,} teams.")
    if regulations.sign_up == "approval" and teams.count_awaiting_approval() >= regulations.waiting_list:
        full = f"the waiting list is full: it holds {counted(regulations.waiting_list, 'team')}."
        raise Crowded(f"{full} Try again later.", HOUR)
    earliest = teams.time_of_joining(places_back=regulations.sign_ups_an_hour)
    if earliest and earliest > now - HOUR:
        seconds = int(earliest + HOUR - now) + 1
        limit = f"the limit is {counted(regulations.sign_ups_an_hour, 'new team')} an hour."
        raise Crowded(f"{limit} Try again in {(seconds + 59) // 60} min.", seconds)


def _require_contact(contact: str) -> None:
    if len(contact) > MAX_CONTACT_LENGTH:
        raise ArenaError(f"a contact can have at most {MAX_CONTACT_LENGTH} characters.")
    if not as_drawn(contact).strip():
        raise ArenaError("give a contact, such as an email address, so that the organiser can reach you.")
    if printable(contact) != contact:
        raise ArenaError("a contact must be one line, with no control characters in it.")
