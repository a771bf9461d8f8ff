"""A competition's teams, and what they have submitted."""

import hashlib
import json
import secrets
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from arena.errors import ArenaError, suggest
from arena.records.store import Store


class Status(StrEnum):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    REFUSED = "refused"


@dataclass(frozen=True)
class Team:
    id: int
    name: str
    has_token: bool
    deadline: float | None  # its own, in place of the competition's
    is_withdrawn: bool


@dataclass(frozen=True)
class Submission:
    id: int
    team: int
    received: float
    content_hash: str | None  # none if it was refused unread
    status: Status
    report: list[dict[str, Any]]
    entrant: int | None


def _hashed(token: str) -> str:
    # A token is 192 random bits, so it needs neither salt nor a slow hash.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Teams:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._db = store.db

    def all(self) -> list[Team]:
        return self._teams("1")

    def named(self, name: str) -> Team:
        teams = self.all()
        for team in teams:
            if team.name.casefold() == name.casefold():
                return team
        raise ArenaError(f"there is no team '{name}'. {suggest(name, [team.name for team in teams])}")

    def holding(self, token: str) -> Team | None:
        return next(iter(self._teams("token_hash = ?", _hashed(token))), None)

    def add(self, name: str) -> Team:
        return self._teams(
            "id = ?", self._db.execute("INSERT INTO team (name) VALUES (?)", (name,)).lastrowid
        )[0]

    def issue_token(self, team: Team) -> str:
        """A new token, which ends the old one. Only its hash is kept."""
        token = f"solo{secrets.token_hex(24)}"  # letters first, so that no spreadsheet takes it for a number
        self._db.execute("UPDATE team SET token_hash = ? WHERE id = ?", (_hashed(token), team.id))
        return token

    def revoke_token(self, team: Team) -> None:
        self._db.execute("UPDATE team SET token_hash = NULL WHERE id = ?", (team.id,))

    def set_deadline(self, team: Team, deadline: float | None) -> None:
        self._db.execute("UPDATE team SET deadline = ? WHERE id = ?", (deadline, team.id))

    def set_withdrawn(self, team: Team, is_withdrawn: bool) -> None:
        self._db.execute("UPDATE team SET is_withdrawn = ? WHERE id = ?", (is_withdrawn, team.id))

    def submissions(self, team: Team) -> list[Submission]:
        return self._submissions("team = ?", team.id)

    def waiting(self) -> list[Submission]:
        return self._submissions("status = ?", Status.WAITING)

    def submit(self, team: Team, content_hash: str | None, received: float | None = None) -> Submission:
        added = self._db.execute(
            "INSERT INTO submission (team, received, content_hash, status) VALUES (?, ?, ?, ?)",
            (team.id, received or time.time(), content_hash, Status.WAITING),
        )
        return self._submissions("id = ?", added.lastrowid)[0]

    def decide(self, submission: Submission, report: list[dict[str, Any]], is_accepted: bool) -> None:
        """An accepted submission becomes the team's next version, unless the present one is the same."""
        with self._store.transaction():
            entrant = None
            if is_accepted and submission.content_hash is not None:
                (team,) = self._teams("id = ?", submission.team)
                entrant = self.versions().get(team.id, [None])[-1]
                present = None if entrant is None else self._store.entrants()[entrant]
                if present is None or present.content_hash != submission.content_hash:
                    entrant = self._store.add_entrant(team.name, submission.content_hash)
            self._db.execute(
                "UPDATE submission SET status = ?, report = ?, entrant = ? WHERE id = ?",
                (
                    Status.ACCEPTED if is_accepted else Status.REFUSED,
                    json.dumps(report),
                    entrant,
                    submission.id,
                ),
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

    def anchors(self) -> list[int]:
        """The house bots that play in every round."""
        submitted = {entrant for versions in self.versions().values() for entrant in versions}
        return [
            e.id for e in self._store.entrants().values() if e.id not in submitted and not e.is_substitute
        ]

    def record_absence(self, round_id: int, entrant: int, reason: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO absence VALUES (?, ?, ?)", (round_id, entrant, reason))

    def absences(self) -> list[tuple[int, int, str]]:
        """Each round that an entrant sat out, the entrant, and why."""
        return self._db.execute("SELECT round, entrant, reason FROM absence ORDER BY round").fetchall()

    def _teams(self, where: str, *parameters: object) -> list[Team]:
        rows = self._db.execute(
            f"SELECT id, name, token_hash, deadline, is_withdrawn FROM team WHERE {where} ORDER BY id",
            parameters,
        )
        return [Team(row[0], row[1], row[2] is not None, row[3], bool(row[4])) for row in rows]

    def _submissions(self, where: str, *parameters: object) -> list[Submission]:
        rows = self._db.execute(f"SELECT * FROM submission WHERE {where} ORDER BY id", parameters)
        return [Submission(r[0], r[1], r[2], r[3], Status(r[4]), json.loads(r[5]), r[6]) for r in rows]
