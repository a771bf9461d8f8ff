"""A competition's teams, and what they have submitted."""

import hashlib
import json
import secrets
import time
from enum import StrEnum
from typing import Any

from arena.errors import ArenaError, suggest
from arena.records.store.store import Store
from arena.records.store.tables import ENTRANTS, SUBMISSIONS, TEAMS, Submission, Team


class Status(StrEnum):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    REFUSED = "refused"


_WITHDRAWN_REPORT = json.dumps(
    [{"name": "Check", "mark": "failed", "detail": "the team has been withdrawn", "evidence": []}]
)


def _hashed(token: str) -> str:
    # A token is 192 random bits, so it needs neither salt nor a slow hash.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Teams:
    """Reads and writes the teams and submissions in a competition's store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._db = store.db

    def all(self) -> list[Team]:
        return list(TEAMS.select(self._db))

    def named(self, name: str) -> Team:
        teams = self.all()
        for team in teams:
            if team.name.casefold() == name.casefold():
                return team
        raise ArenaError(f"there is no team '{name}'. {suggest(name, [team.name for team in teams])}")

    def holding(self, token: str) -> Team | None:
        return next(TEAMS.select(self._db, "token_hash = ?", _hashed(token)), None)

    def add(self, name: str) -> Team:
        return TEAMS.add(self._db, name=name)

    def issue_token(self, team: Team) -> str:
        """A new token, which ends the old one. Only its hash is kept."""
        token = f"solo{secrets.token_hex(24)}"  # letters first, so that no spreadsheet takes it for a number
        TEAMS.update(self._db, team.id, token_hash=_hashed(token))
        return token

    def revoke_token(self, team: Team) -> None:
        TEAMS.update(self._db, team.id, token_hash=None)

    def set_deadline(self, team: Team, deadline: float | None) -> None:
        TEAMS.update(self._db, team.id, deadline=deadline)

    def set_withdrawn(self, team: Team, is_withdrawn: bool) -> None:
        TEAMS.update(self._db, team.id, is_withdrawn=is_withdrawn)

    def submissions(self, team: Team) -> list[Submission]:
        """A withdrawn team's waiting uploads count as refused. They wait again if it is brought back."""
        return [
            sent._replace(status=Status.REFUSED, report=_WITHDRAWN_REPORT)
            if team.is_withdrawn and sent.status == Status.WAITING
            else sent
            for sent in SUBMISSIONS.select(self._db, "team = ?", team.id)
        ]

    def waiting(self) -> list[Submission]:
        in_the_running = "team IN (SELECT id FROM team WHERE NOT is_withdrawn)"
        return list(SUBMISSIONS.select(self._db, f"status = ? AND {in_the_running}", Status.WAITING))

    def submit(self, team: Team, content_hash: str | None, received: float | None = None) -> Submission:
        when = received or time.time()
        return SUBMISSIONS.add(
            self._db, team=team.id, received=when, content_hash=content_hash, status=Status.WAITING
        )

    def decide(self, submission: Submission, report: list[dict[str, Any]], is_accepted: bool) -> None:
        """An accepted submission becomes the team's next version, unless the present one is the same."""
        with self._store.transaction():
            entrant = None
            if is_accepted and submission.content_hash is not None:
                (team,) = TEAMS.select(self._db, "id = ?", submission.team)
                entrant = self.versions().get(team.id, [None])[-1]
                present = next(ENTRANTS.select(self._db, "id = ?", entrant), None)
                if present is None or present.content_hash != submission.content_hash:
                    entrant = self._store.add_entrant(team.name, submission.content_hash)
            status = Status.ACCEPTED if is_accepted else Status.REFUSED
            SUBMISSIONS.update(
                self._db, submission.id, status=status, report=json.dumps(report), entrant=entrant
            )

    def versions(self) -> dict[int, list[int]]:
        """For each team that has a version, its entrants from the first to the latest."""
        versions: dict[int, list[int]] = {}
        rows = self._db.execute(
            "SELECT DISTINCT team, entrant FROM submission WHERE entrant ORDER BY entrant"
        )
        for team, entrant in rows:
            versions.setdefault(team, []).append(entrant)
        return versions

    def withdrawn_versions(self) -> set[int]:
        out = "entrant AND team IN (SELECT id FROM team WHERE is_withdrawn)"
        return {submission.entrant or 0 for submission in SUBMISSIONS.select(self._db, out)}

    def anchors(self) -> list[int]:
        """The house bots that play in every round."""
        submitted = {entrant for versions in self.versions().values() for entrant in versions}
        return [
            e.id for e in self._store.entrants().values() if e.id not in submitted and not e.is_substitute
        ]
