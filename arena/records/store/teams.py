"""A competition's teams, and what they have submitted."""

import hashlib
import json
import secrets
import time
import unicodedata
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import Any

from arena.errors import ArenaError, suggest
from arena.records.store.store import Store
from arena.records.store.tables import (
    ENTRANTS,
    EVENTS,
    SUBMISSIONS,
    TEAM,
    TEAMS,
    Entrant,
    Event,
    Submission,
    Team,
)


class Status(StrEnum):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    REFUSED = "refused"


def name_key(name: str) -> str:
    """The same for two names that differ only in case, in spacing, or in how an accent is stored."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("\u200b", "").split())


def failed_step(detail: str) -> dict[str, Any]:
    return {"name": "Check", "mark": "failed", "detail": detail, "evidence": []}


def new_token() -> str:
    return f"solo{secrets.token_hex(24)}"  # letters first, so that no spreadsheet takes it for a number


def token_hash(token: str) -> str:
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
        """For a change to it, which an erased team is past."""
        team = self.named_even_if_erased(name)
        if team.is_erased:
            raise ArenaError(f"{team.name} has been erased, and nothing of it is left but its games.")
        return team

    def named_even_if_erased(self, name: str) -> Team:
        teams = self.all()
        for team in sorted(teams, key=lambda team: team.name != name):  # an old store may have twins
            if name_key(team.name) == name_key(name):
                return team
        raise ArenaError(f"there is no team '{name}'. {suggest(name, [team.name for team in teams])}")

    def with_id(self, team_id: int) -> Team:
        return next(TEAMS.select(self._db, "id = ?", team_id))

    def holding(self, token: str) -> Team | None:
        return next(TEAMS.select(self._db, "token_hash = ?", token_hash(token)), None)

    def add(self, name: str) -> Team:
        team = TEAMS.add(self._db, name=name)
        self._store.note("enrolled", f"as {name}", team.id)
        return team

    def add_joiner(self, name: str, contact: str, is_waiting: bool) -> Team:
        team = TEAMS.add(self._db, name=name, joined=time.time(), contact=contact, is_waiting=is_waiting)
        self._store.note("joined", f"as {name}", team.id)
        return team

    def approve(self, team: Team) -> None:
        TEAMS.update(self._db, team.id, is_waiting=False)
        self._store.note("approved", f"by the {self._store.actor}", team.id)

    def forget(self, team: Team) -> None:
        """Only for a team that has sent nothing. Not even its history stays."""
        self._db.execute("PRAGMA secure_delete = ON")  # or its contact might stay in a free page
        self._db.execute("DELETE FROM event WHERE team = ?", [team.id])
        self._db.execute("DELETE FROM team WHERE id = ?", [team.id])

    def count_taking_part(self) -> int:
        return TEAMS.count(self._db, "NOT is_withdrawn AND NOT is_waiting AND NOT is_erased")

    def count_awaiting_approval(self) -> int:
        return TEAMS.count(self._db, "NOT is_withdrawn AND is_waiting")

    def time_of_joining(self, places_back: int) -> float | None:
        """When a team signed up: the latest if `places_back` is 1, the one before it if 2, and so on."""
        query = "SELECT joined FROM team ORDER BY joined DESC LIMIT 1 OFFSET ?"
        row = self._db.execute(query, [places_back - 1]).fetchone()
        return row[0] if row else None

    def newcomers(self) -> list[Team]:
        """The teams that signed up by themselves, are in no roster, and have sent nothing."""
        known = "SELECT team FROM submission UNION SELECT team FROM roster_line WHERE team IS NOT NULL"
        return list(TEAMS.select(self._db, f"joined IS NOT NULL AND id NOT IN ({known})"))

    def set_details(self, team: Team, details: Mapping[str, str]) -> None:
        TEAMS.update(self._db, team.id, details=json.dumps(details))

    def rename(self, team: Team, name: str) -> None:
        TEAMS.update(self._db, team.id, name=name, enrolled_as=team.enrolled_as or team.name)
        for version in self.versions_of(team):
            ENTRANTS.update(self._db, version.id, name=name)
        self._store.note("renamed", f"from {team.name} to {name}", team.id)

    def remove(self, team: Team) -> None:
        """Only for a team that is in no round. Its history stays, under its name."""
        self._store.note("removed", f"by the {self._store.actor}", team.id)
        for upload in self._upload_events(team):
            EVENTS.add(
                self._db, time=upload.time, team=team.id, what=upload.what, detail=upload.detail, actor=TEAM
            )
        for statement in (
            "DELETE FROM absence WHERE entrant IN (SELECT entrant FROM submission WHERE team = ?)",
            "DELETE FROM entrant WHERE id IN (SELECT entrant FROM submission WHERE team = ?)",
            "DELETE FROM submission WHERE team = ?",
            "UPDATE event SET removed_team = (SELECT name FROM team WHERE id = ?1), team = NULL WHERE team "
            "= ?1",
            "DELETE FROM team WHERE id = ?",
        ):
            self._db.execute(statement, [team.id])

    def history(self, team: Team | None = None) -> list[Event]:
        """Everything, or one team's part, in order. An upload stands at the time that it came."""
        noted = EVENTS.select(self._db, "?1 IS NULL OR team = ?1", team and team.id)
        uploads = [event for each in ([team] if team else self.all()) for event in self._upload_events(each)]
        return sorted([*uploads, *noted], key=lambda event: event.time)

    def count_since(self, team: Team, what: str, moment: float) -> int:
        return EVENTS.count(self._db, "team = ? AND what = ? AND time > ?", team.id, what, moment)

    def _upload_events(self, team: Team) -> Iterator[Event]:
        versions = {version.id: version.version for version in self.versions_of(team)}
        for sent in self.submissions(team):
            verdict = f"version {versions[sent.entrant]}" if sent.entrant else "still to be checked"
            if sent.status == Status.REFUSED and (steps := sent.steps):
                verdict = f"{steps[-1]['name']}: {steps[-1]['detail']}"
            files = f" (files {sent.content_hash[:12]})" if sent.content_hash else ""
            yield Event(0, sent.received, team.id, sent.status, verdict + files, actor=TEAM)

    def issue_token(self, team: Team) -> str:
        """A new token, which ends the old one. Only its hash is kept."""
        token = new_token()
        TEAMS.update(self._db, team.id, token_hash=token_hash(token))
        self._store.note("token", "replaced" if team.has_token else "issued", team.id)
        return token

    def revoke_token(self, team: Team) -> None:
        TEAMS.update(self._db, team.id, token_hash=None)
        self._store.note("token", "revoked", team.id)

    def set_deadline(self, team: Team, deadline: float | None) -> None:
        TEAMS.update(self._db, team.id, deadline=deadline)

    def set_withdrawn(self, team: Team, is_withdrawn: bool) -> None:
        TEAMS.update(self._db, team.id, is_withdrawn=is_withdrawn)
        self._store.note("withdrawn" if is_withdrawn else "restored", f"by the {self._store.actor}", team.id)

    def submissions(self, team: Team) -> list[Submission]:
        """A withdrawn team's waiting uploads count as refused. They wait again if it is brought back."""
        return [
            sent._replace(
                status=Status.REFUSED, report=json.dumps([failed_step("the team has been withdrawn")])
            )
            if team.is_withdrawn and sent.status == Status.WAITING
            else sent
            for sent in SUBMISSIONS.select(self._db, "team = ?", team.id)
        ]

    def with_status(self, status: Status) -> list[Submission]:
        """Withdrawn teams' submissions too."""
        return list(SUBMISSIONS.select(self._db, "status = ?", status))

    def waiting(self) -> list[Submission]:
        in_the_running = "team IN (SELECT id FROM team WHERE NOT is_withdrawn)"
        return list(SUBMISSIONS.select(self._db, f"status = ? AND {in_the_running}", Status.WAITING))

    def require_not_erased(self, team: Team) -> None:
        """That may happen while its upload is on the way."""
        if self.with_id(team.id).is_erased:
            raise ArenaError("your team has been erased.")

    def submit(self, team: Team, content_hash: str | None, received: float | None = None) -> Submission:
        self.require_not_erased(team)
        when = received or time.time()
        return SUBMISSIONS.add(
            self._db, team=team.id, received=when, content_hash=content_hash, status=Status.WAITING
        )

    def has(self, submission: Submission) -> bool:
        """It is gone if its team has been removed, and another may have its id."""
        return bool(
            SUBMISSIONS.count(self._db, "id = ? AND received = ?", submission.id, submission.received)
        )

    def record_verdict(
        self, submission: Submission, report: list[dict[str, Any]], entrant: int | None, seconds: float | None
    ) -> None:
        """`entrant` is the version that it became, if it was accepted."""
        SUBMISSIONS.update(
            self._db,
            submission.id,
            status=Status.REFUSED if entrant is None else Status.ACCEPTED,
            report=json.dumps(report),
            entrant=entrant,
            decision_seconds=seconds,
        )

    def set_entry(self, team: Team, entrant: int, when: float) -> None:
        TEAMS.update(self._db, team.id, entry=entrant, entered=when)

    def entries_in_turn(self) -> list[int]:
        """The versions that have been entries, in the order in which they were made so."""
        rows = self._db.execute(
            """SELECT entrant.id FROM event JOIN team ON team.id = event.team
            JOIN entrant ON entrant.name = team.name AND detail = 'version ' || version
            WHERE what = 'entry' ORDER BY event.id"""
        )
        return [entrant for (entrant,) in rows]

    def versions_of(self, team: Team) -> list[Entrant]:
        return list(
            ENTRANTS.select(self._db, "id IN (SELECT entrant FROM submission WHERE team = ?)", team.id)
        )

    def entries(self) -> list[int]:
        """The version that plays for each team that has one, takes part, and is not disqualified."""
        is_fit = "entry IN (SELECT id FROM entrant WHERE disqualified IS NULL)"
        return [team.entry or 0 for team in TEAMS.select(self._db, is_fit) if team.takes_part]

    def checked_seconds(self, entrant: int) -> float | None:
        """The time for each decision that a version took in its check."""
        found = SUBMISSIONS.select(self._db, "entrant = ? AND decision_seconds IS NOT NULL", entrant)
        return next((submission.decision_seconds for submission in found), None)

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
        out = "entrant AND team IN (SELECT id FROM team WHERE is_withdrawn OR is_erased)"
        return {submission.entrant or 0 for submission in SUBMISSIONS.select(self._db, out)}
