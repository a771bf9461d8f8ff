"""The store's tables of entrants, rounds, blocks and teams. `game_tables.py` has the games.

Each class declares a table's columns. A change to one needs a step in `migrations.py`. These tables are the
arena's own: users query `views.sql`. A time is in seconds since 1970, or else is text in ISO 8601.
"""

import json
from typing import Any, NamedTuple, cast

from arena.records.record import EntrantRole
from arena.records.store.sql import Table
from arena.records.usage import BotUsage


class RunRow(NamedTuple):
    """The one row that says what the store holds."""

    name: str
    kind: str  # a `RunKind`
    rules: str  # JSON
    settings: str  # JSON: what a resumed run needs in order to play as the first did
    arena_version: str
    created: str
    probe_secret: str | None = None  # deals the positions with which look-alikes are found
    workers: int | None = None  # that a competition's server plays with
    trusts_entrants: bool = False  # whether its latest server was started with --trust-entrants


ERASED = "erased"  # stands in place of what is gone with an erased team, such as a version's content hash


class Entrant(NamedTuple):
    """One version of one bot."""

    id: int
    name: str
    version: int
    content_hash: str
    role: str = EntrantRole.RANKED
    disqualified: str | None = None  # the reason
    params: str = "{}"  # JSON: all the parameters that it played with

    @property
    def is_erased(self) -> bool:
        return self.content_hash == ERASED

    @property
    def is_substitute(self) -> bool:
        return self.role == EntrantRole.SUBSTITUTE


class Round(NamedTuple):
    """A range of boards with one secret and one field. An extension is a new round."""

    id: int
    first_board: int
    last_board: int
    field: str  # JSON: entrant ids, in the order that the schedule uses
    commitment: str
    secret: str
    is_revealed: bool
    deals_file: str | None  # where set, the deals came from this file, and the secret gives only seeds
    began: float
    abandoned: float | None = None  # when the organiser ended it early
    # Staged play is a series of rounds whose stages count from 1. A competition's finals are such series.
    stage: int | None = None
    places: int = 0  # how many leading places the series is to settle
    budget_end: int = 0  # the last board that the series may reach
    voided: str | None = None  # why a final does not count
    was_closing_round: bool = False  # in format 1, a round that began after the deadline served as the final
    # While a final that was voided by reopening entries may still stand again: when they had closed.
    reopened_from: float | None = None
    # JSON: the companions' ids, if this round is a gauntlet. Each of `field` then has an arm of its own.
    company: str = "[]"
    added: int = 0  # how many, at the end of `field`, joined after the round had been played
    # JSON: the entries that a competition's round was opened for, where others sit out or are opponents.
    for_whom: str | None = None
    # Whether its series is a run-off. One that began under version 0.1.0 keeps that version's rule.
    run_off: bool = False

    @classmethod
    def unscheduled(cls, boards: int) -> "Round":
        """A finished first round with no field and no secret, for games that come from elsewhere."""
        return cls(
            id=1,
            first_board=1,
            last_board=boards,
            field="[]",
            commitment="",
            secret="",
            is_revealed=True,
            deals_file=None,
            began=0.0,
        )

    @property
    def boards(self) -> range:
        return range(self.first_board, self.last_board + 1)

    @property
    def entrants(self) -> tuple[int, ...]:
        return tuple(json.loads(self.field))

    @property
    def companions(self) -> tuple[int, ...]:
        return tuple(json.loads(self.company))

    @property
    def played_for(self) -> tuple[int, ...] | None:
        return None if self.for_whom is None else tuple(json.loads(self.for_whom))

    @property
    def latecomers(self) -> tuple[int, ...]:
        return self.entrants[len(self.entrants) - self.added :]

    @property
    def public_secret(self) -> str | None:
        return self.secret if self.is_revealed else None

    def __repr__(self) -> str:
        return f"Round({self.id}, {self.boards})"  # without the secret


class BlockRow(NamedTuple):
    """The boards that one worker played and one transaction stored."""

    id: int
    round: int
    boards: int  # in a gauntlet, only those that no other arm had played yet
    seconds: float
    is_isolated: bool
    stored: str


# What an entrant's processes did in a block.
_USAGE_COLUMNS = [("block", int), ("entrant", int), *BotUsage.__annotations__.items()]
UsageRow = cast(Any, NamedTuple)("UsageRow", _USAGE_COLUMNS)


class Team(NamedTuple):
    """A team in a competition."""

    id: int
    name: str
    token_hash: str | None = None
    deadline: float | None = None  # its own, in place of the competition's
    is_withdrawn: bool = False
    entry: int | None = None  # the version that plays for it
    entered: float = 0.0  # when that was sent or chosen
    details: str = "{}"  # JSON: its members' cells as format 2 joined them, until it has a `RosterLine`
    enrolled_as: str | None = None  # its first name, if it has been renamed
    joined: float | None = None  # when it signed up, unless the organiser enrolled it
    contact: str | None = None  # what it gave then. It is private
    is_waiting: bool = False  # for approval
    is_erased: bool = False  # it plays no more, and keeps only its results

    @property
    def has_token(self) -> bool:
        return self.token_hash is not None

    @property
    def takes_part(self) -> bool:
        return not (self.is_withdrawn or self.is_waiting or self.is_erased)


class Moderator(NamedTuple):
    """Someone who helps the organiser, from a browser."""

    id: int
    name: str
    token_hash: str | None = None  # none once it is revoked


class RosterLine(NamedTuple):
    """One row of a roster, which is for the organiser alone."""

    roster: int
    team: int | None
    cells: str  # JSON


class Submission(NamedTuple):
    """One upload from a team."""

    id: int
    team: int
    received: float
    content_hash: str | None  # none if it was refused unread
    status: str  # a `Status`
    report: str = "[]"  # JSON: the steps of the check
    entrant: int | None = None  # the version that it became
    decision_seconds: float | None = None  # the time that it took for each in its check

    @property
    def steps(self) -> list[dict[str, Any]]:
        return list(json.loads(self.report))


class Absence(NamedTuple):
    """A bot that could not play, and so sat out a round or the rest of one."""

    round: int
    entrant: int
    reason: str
    is_replaced: bool = False  # the round had begun, so the substitute took its seats
    disqualified: str | None = None  # why, if that is how it left a stage


# Who can do something to a competition.
ORGANISER, TEAM, ARENA = "organiser", "team", "arena"


class Event(NamedTuple):
    """Something that happened in a competition, other than an upload that became a `Submission`."""

    id: int
    time: float
    team: int | None
    what: str
    detail: str
    removed_team: str | None = None  # its name, once it has no id
    actor: str | None = None  # who did it. Store formats before 3 did not say


class Notice(NamedTuple):
    """An announcement. One that is taken down keeps its row, so that no other gets its number."""

    id: int
    time: float
    text: str
    is_taken_down: bool = False


class Probe(NamedTuple):
    """What one bot chose in one set of positions."""

    quiz: str
    bot: str  # a content hash, or the name of a sample bot
    choices: bytes
    seconds: float  # of CPU time, for each


RUN = Table("tournament", RunRow)
ENTRANTS = Table("entrant", Entrant, "id", unique=("name, version",))
ROUNDS = Table("round", Round, "id")
BLOCKS = Table("block", BlockRow, "id")
USAGE = Table("effort", UsageRow, "entrant, block")
TEAMS = Table("team", Team, "id", unique=("name", "token_hash"))
MODERATORS = Table("moderator", Moderator, "id", unique=("name", "token_hash"))
ROSTER_LINES = Table("roster_line", RosterLine)
SUBMISSIONS = Table("submission", Submission, "id")
ABSENCES = Table("absence", Absence, "round, entrant")
EVENTS = Table("event", Event, "id")
NOTICES = Table("notice", Notice, "id")
PROBES = Table("probe", Probe, "quiz, bot")
