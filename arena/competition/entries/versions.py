"""A team's versions: how a checked upload becomes one, and which of them is its entry."""

import time
from typing import Any

from arena.competition.entries.refusals import (
    HOUR,
    NOTES_AN_HOUR,
    Closed,
    note_refusal,
    refuse_if_disqualified,
    require_open,
)
from arena.competition.play.voiding import confirm_void
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.tables import TEAM, Submission, Team
from arena.records.store.teams import Teams, failed_step
from arena.tournament.folder import stored_packages


def decide(
    store: Store,
    submission: Submission,
    report: list[dict[str, Any]],
    is_accepted: bool,
    seconds: float | None = None,
    params: str = "{}",
) -> None:
    """An accepted submission becomes the team's entry: a new version, or the one that has its files."""
    teams = Teams(store)
    with store.operation(TEAM):
        if not teams.has(submission):
            return
        if not is_accepted or submission.content_hash is None:
            teams.record_verdict(submission, report, None, seconds)
            return
        team = teams.with_id(submission.team)
        same = [known for known in teams.versions_of(team) if known.content_hash == submission.content_hash]
        if any(known.disqualified for known in same):  # since it was sent
            report = [*report, failed_step("these files have been disqualified")]
            teams.record_verdict(submission, report, None, seconds)
            return
        entrant = (
            same[-1].id if same else store.add_entrant(team.name, submission.content_hash, params=params)
        )
        teams.record_verdict(submission, report, entrant, seconds)
        if submission.received >= team.entered:  # or the team has chosen another since
            _make_entry(store, team, entrant, submission.received)


def choose_version(store: Store, team: Team, number: object) -> None:
    """Makes one of a team's accepted versions its entry. A refusal goes on record."""
    try:
        _choose_version(store, team, number)
    except ArenaError as error:
        note_refusal(store, team, f"the choice of version {repr(number)[:20]}: {error}")
        raise


def _choose_version(store: Store, team: Team, number: object) -> None:
    teams = Teams(store)
    with store.operation(TEAM):
        team = teams.with_id(team.id)
        require_open(store, team)
        versions = {entrant.version: entrant for entrant in teams.versions_of(team)}
        if type(number) is not int or number not in versions:
            known = f"Its versions are 1 to {len(versions)}." if versions else "None has been accepted yet."
            raise ArenaError(f"your team has no version {repr(number)[:20]}. {known}")
        reason = versions[number].disqualified
        if reason:
            raise ArenaError(
                f"version {number} is disqualified: {reason}. Choose another, or submit a changed bot."
            )
        refuse_if_disqualified(store, team, stored_packages(store) / versions[number].content_hash)
        if teams.count_since(team, "entry", time.time() - HOUR) >= NOTES_AN_HOUR:
            raise Closed(
                f"your team has changed its entry {NOTES_AN_HOUR} times in an hour. Try again later."
            )
        _make_entry(store, team, versions[number].id, time.time())


def _make_entry(store: Store, team: Team, entrant: int, when: float) -> None:
    Teams(store).set_entry(team, entrant, when)
    if entrant != team.entry:
        store.note("entry", f"version {store.entrants()[entrant].version}", team.id)
        confirm_void(store, "an entry has changed")
