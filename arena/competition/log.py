"""The server's log. `arena serve` prints what is written to it, with the time."""

import logging

from arena.records.store import Round, Store
from arena.records.store.tables import Submission
from arena.records.store.teams import Status, Teams
from arena.records.wording import counted

log = logging.getLogger(__name__)


def log_upload(store: Store, submission: Submission) -> None:
    """Says what has become of an upload so far. Call this once that is stored."""
    teams = Teams(store)
    if not teams.has(submission):
        return
    team = teams.with_id(submission.team)
    (sent,) = [sent for sent in teams.submissions(team) if sent.id == submission.id]
    if sent.entrant:
        state = f"is accepted, as version {store.entrants()[sent.entrant].version}"
    elif sent.status == Status.REFUSED:
        state = f"is refused. {sent.steps[-1]['name']}: {sent.steps[-1]['detail']}"
    else:
        state = "has arrived, and waits for its check"
    log.info("Upload %d from %s %s", sent.id, team.name, state)


def log_end_of_round(store: Store, round_: Round) -> None:
    log.info("Round %d has ended, with %s", round_.id, counted(store.boards_played(round_), "board"))
