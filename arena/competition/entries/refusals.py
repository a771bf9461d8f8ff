"""The reasons for which a team may not change its entry, and the record of them."""

import time
from pathlib import Path

from arena.bots.packaging.sameness import is_same_bot
from arena.competition.log import log
from arena.competition.teams.status import team_status
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.tables import TEAM, Team
from arena.records.store.teams import Teams
from arena.tournament.folder import stored_packages

HOUR = 3600
# Of one kind for one team, so that not even a token can fill the disk with history.
NOTES_AN_HOUR = 100


class Closed(ArenaError):
    """The team may not submit."""


class Unusable(ArenaError):
    """An upload was refused unchecked, and is on record as a submission."""


class NoRoom(ArenaError):
    """The disk is nearly full, so no team may upload."""


class TooOften(ArenaError):
    def __init__(self, limit: int, seconds: int) -> None:
        super().__init__(f"the limit is {limit} uploads an hour. Try again in {seconds // 60 + 1} min.")
        self.seconds = seconds


def require_open(store: Store, team: Team) -> None:
    closure = team_status(store, team).closure
    if closure:
        raise Closed(closure)


def note_refusal(store: Store, team: Team, reason: str) -> None:
    """For a choice of version, or an upload that never became a submission."""
    with store.operation(TEAM):
        if Teams(store).count_since(team, "refused", time.time() - HOUR) < NOTES_AN_HOUR:
            log.info("A request from %s is refused: %s", team.name, reason)  # first: the disk may be full
            store.note("refused", reason, team.id)


def refuse_if_disqualified(store: Store, team: Team, bot: Path) -> None:
    for entrant in Teams(store).versions_of(team):
        kept = stored_packages(store) / entrant.content_hash
        if entrant.disqualified and (kept.name == bot.name or is_same_bot(kept, bot)):
            raise ArenaError(
                f"these are the files of version {entrant.version}, which is disqualified: "
                f"{entrant.disqualified}. Its logs are on your team's page."
            )
