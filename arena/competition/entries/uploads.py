"""A team's entry: an upload, taken as far as the queue for checking, or the choice of an earlier version."""

import time
from dataclasses import asdict
from pathlib import Path

from arena.bots.packaging.locate import in_the_archive
from arena.bots.packaging.sameness import is_same_bot
from arena.check.report import Mark, Step
from arena.competition.entries.unpacker import keep_upload
from arena.competition.play.regulations import Regulations
from arena.competition.teams.status import team_status
from arena.errors import ArenaError, HostFailure
from arena.records.store import Store
from arena.records.store.tables import Submission, Team
from arena.records.store.teams import Status, Teams
from arena.tournament.folder import stored_packages

_HOUR = 3600
# Of one kind for one team, so that not even a token can fill the disk with history.
_NOTES_AN_HOUR = 100


class Closed(ArenaError):
    """The team may not submit."""


class Unusable(ArenaError):
    """An upload was refused unchecked, and is on record as a submission."""


class TooOften(ArenaError):
    def __init__(self, limit: int, seconds: int) -> None:
        super().__init__(f"the limit is {limit} uploads an hour. Try again in {seconds // 60 + 1} min.")
        self.seconds = seconds


def require_open(store: Store, team: Team) -> None:
    if closure := team_status(store, team).closure:
        raise Closed(closure)


def note_refusal(store: Store, team: Team, reason: str) -> None:
    """For a choice of version, or an upload that never became a submission."""
    with store.transaction():
        if Teams(store).count_since(team, "refused", time.time() - _HOUR) < _NOTES_AN_HOUR:
            store.note("refused", reason, team.id)


def choose_version(store: Store, team: Team, number: object) -> None:
    """Makes one of a team's accepted versions its entry. A refusal goes on record."""
    try:
        _choose_version(store, team, number)
    except ArenaError as error:
        note_refusal(store, team, f"the choice of version {repr(number)[:20]}: {error}")
        raise


def _choose_version(store: Store, team: Team, number: object) -> None:
    teams = Teams(store)
    with store.transaction():
        require_open(store, team)
        versions = {entrant.version: entrant for entrant in teams.versions_of(team)}
        if type(number) is not int or number not in versions:
            known = f"Its versions are 1 to {len(versions)}." if versions else "None has been accepted yet."
            raise ArenaError(f"your team has no version {repr(number)[:20]}. {known}")
        if reason := versions[number].disqualified:
            raise ArenaError(
                f"version {number} is disqualified: {reason}. Choose another, or submit a changed bot."
            )
        _refuse_if_disqualified(store, team, versions[number].content_hash)
        if teams.count_since(team, "entry", time.time() - _HOUR) >= _NOTES_AN_HOUR:
            raise Closed(
                f"your team has changed its entry {_NOTES_AN_HOUR} times in an hour. Try again later."
            )
        teams.choose(team, versions[number].id, time.time())


def admit(store: Store, team: Team) -> None:
    """Raises the reason why a team may not upload just now, if there is one."""
    regulations, now = Regulations.of(store), time.time()
    require_open(store, team)
    recent = [entry.received for entry in Teams(store).submissions(team) if entry.received > now - _HOUR]
    if len(recent) >= regulations.uploads_an_hour:
        frees_at = sorted(recent)[-regulations.uploads_an_hour] + _HOUR
        raise TooOften(regulations.uploads_an_hour, int(frees_at - now) + 1)


def receive(store: Store, team: Team, upload: Path) -> Submission:
    """`upload` is alone in a scratch folder. Once this returns, the submission survives any crash."""
    admit(store, team)  # again, since a slow upload may have outlasted the deadline
    teams, received = Teams(store), time.time()
    try:
        content_hash = keep_upload(upload, stored_packages(store), Regulations.of(store))
        _refuse_if_disqualified(store, team, content_hash)
    except HostFailure:
        raise
    except ArenaError as error:
        problem = in_the_archive(str(error), upload.with_name("unpacked"))
        with store.transaction():
            refused = teams.submit(team, None, received)
            teams.decide(refused, [asdict(Step("Unpack", Mark.FAILED, problem))], is_accepted=False)
        raise Unusable(problem) from None
    return teams.submit(team, _known_hash(store, team, content_hash), received)


def _known_hash(store: Store, team: Team, content_hash: str) -> str:
    """The hash under which the team has sent this bot before, so that it stays one version."""
    packages, submissions = stored_packages(store), Teams(store).submissions(team)
    known = [sent.content_hash for sent in submissions if sent.content_hash and sent.status != Status.REFUSED]
    if content_hash in known:
        return content_hash
    for earlier in dict.fromkeys(known):
        if is_same_bot(packages / earlier, packages / content_hash):
            return earlier
    return content_hash


def _refuse_if_disqualified(store: Store, team: Team, content_hash: str) -> None:
    packages = stored_packages(store)
    for entrant in Teams(store).versions_of(team):
        if entrant.disqualified and is_same_bot(packages / entrant.content_hash, packages / content_hash):
            raise ArenaError(
                f"these are the files of version {entrant.version}, which is disqualified: "
                f"{entrant.disqualified}. Its logs are on your team's page."
            )
