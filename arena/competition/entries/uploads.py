"""Takes an upload as far as the queue for checking."""

import time
from dataclasses import asdict
from pathlib import Path

from arena.bots.packaging.locate import in_the_archive
from arena.bots.packaging.sameness import is_same_bot
from arena.bots.running.workspace import remove_tree
from arena.check.report import Mark, Step
from arena.competition.entries.refusals import (
    HOUR,
    Closed,
    TooOften,
    Unusable,
    refuse_if_disqualified,
    require_open,
)
from arena.competition.entries.unpacker import keep_upload
from arena.competition.entries.versions import decide
from arena.competition.log import log_upload
from arena.competition.play.regulations import Regulations
from arena.competition.storage.files import holding_files, put_in_place, share_files
from arena.competition.storage.limits import require_room, require_within_share
from arena.errors import ArenaError, HostFailure
from arena.records.store import Store
from arena.records.store.tables import Submission, Team
from arena.records.store.teams import Status, Teams
from arena.tournament.folder import stored_packages


class Intake:
    """One server's way in for uploads. The final waits while any that came in time is being unpacked."""

    def __init__(self, is_open: bool) -> None:
        self._is_open = is_open
        self._unpacking: set[int] = set()

    @property
    def is_busy(self) -> bool:
        return bool(self._unpacking)

    def admit(self, store: Store, team: Team) -> None:
        """Raises the reason why a team may not upload just now, if there is one."""
        if not self._is_open:
            raise Closed("this server has no working sandbox, so it takes no uploads. Tell the organiser.")
        admit(store, team)

    def receive(self, store: Store, team: Team, upload: Path) -> Submission:
        self._unpacking.add(team.id)  # before the deadline is looked at, so that no final begins in between
        try:
            return receive(store, team, upload)
        finally:
            self._unpacking.discard(team.id)


def admit(store: Store, team: Team) -> None:
    """Raises the reason why a team may not upload just now, if there is one."""
    regulations, now = Regulations.of(store), time.time()
    require_open(store, team)
    require_room(store)
    recent = [entry.received for entry in Teams(store).submissions(team) if entry.received > now - HOUR]
    if len(recent) >= regulations.uploads_an_hour:
        frees_at = sorted(recent)[-regulations.uploads_an_hour] + HOUR
        raise TooOften(regulations.uploads_an_hour, int(frees_at - now) + 1)


def receive(store: Store, team: Team, upload: Path) -> Submission:
    """`upload` is alone in a scratch folder. Once this returns, the submission survives any crash."""
    admit(store, team)  # again, since a slow upload may have outlasted the deadline
    teams, received = Teams(store), time.time()
    try:
        submission = _queue(store, team, upload, received)
    except HostFailure:
        raise
    except ArenaError as error:
        problem = in_the_archive(str(error), upload.with_name("unpacked"))
        with store.transaction():
            refused = teams.submit(team, None, received)
            decide(store, refused, [asdict(Step("Unpack", Mark.FAILED, problem))], is_accepted=False)
        log_upload(store, refused)
        raise Unusable(problem) from None
    log_upload(store, submission)
    return submission


def _queue(store: Store, team: Team, upload: Path, received: float) -> Submission:
    """The files stay in the scratch folder until it is certain that they are to be kept."""
    scratch = upload.with_name("packaged")
    try:
        bot = scratch / keep_upload(upload, scratch, Regulations.of(store))
        refuse_if_disqualified(store, team, bot)
        known = _known_hash(store, team, bot)
        with holding_files(store.folder):
            Teams(store).require_not_erased(team)
            if known in (None, bot.name):  # the same files again may mend a damaged copy
                share_files(store.folder, bot)
                if known is None:
                    require_within_share(store, team, bot)
                put_in_place(store.folder, bot)
            return Teams(store).submit(team, known or bot.name, received)
    finally:
        remove_tree(scratch)


def _known_hash(store: Store, team: Team, bot: Path) -> str | None:
    """The hash under which the team has sent this bot before, so that it stays one version."""
    packages, submissions = stored_packages(store), Teams(store).submissions(team)
    known = [sent.content_hash for sent in submissions if sent.content_hash and sent.status != Status.REFUSED]
    if bot.name in known:
        return bot.name
    for earlier in dict.fromkeys(known):
        if is_same_bot(packages / earlier, bot):
            return earlier
    return None
