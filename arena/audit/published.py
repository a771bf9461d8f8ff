"""Reads a published `standings.json`. A site from the first release lacks the fields that have defaults."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from arena.competition.teams.enrolment import MAX_TEAMS
from arena.errors import ArenaError
from arena.records.store import RunKind
from arena.tournament.plan import MAX_ENTRANTS
from arena.tournament.schedule import MAX_POD

_Board = Annotated[int, Field(ge=1, lt=2**40)]


class PublishedRound(BaseModel, extra="allow"):
    round: _Board
    first_board: _Board
    last_board: _Board
    secret_hash: str
    secret: str | None
    deals_file: str | None
    boards_played: int | None = None
    abandoned: bool = False
    field: list[str] = Field([], max_length=2 * MAX_TEAMS)
    played_for: list[str] | None = Field(None, max_length=MAX_TEAMS)
    companions: list[str] = Field([], max_length=MAX_POD)
    added: int = Field(0, ge=0, le=MAX_ENTRANTS)
    replaced: list[str] = []
    stage: int | None = Field(None, ge=1, lt=2**20)
    places: int = Field(0, ge=0, le=MAX_ENTRANTS)
    budget_end: int = Field(0, ge=0, lt=2**40)
    run_off: bool = False
    voided: str | None = None


class PublishedRow(BaseModel, extra="allow"):
    name: str
    disqualified: bool
    team: str | None = None


class Published(BaseModel, extra="allow"):
    name: str
    boards: int
    games: int
    rounds: list[PublishedRound]
    standings: list[PublishedRow]
    head_to_head: list[dict[str, Any]]
    kind: RunKind | None = None
    anchors: list[str] | None = None
    substitutes: list[str] | None = None
    disqualified: list[str] = []
    table: str | None = None
    winners: list[str] | None = None

    @property
    def rounds_left_out(self) -> int:
        """An archive of a competition's final begins with that final's first stage."""
        is_final = self.kind is RunKind.COMPETITION and self.table == "final"
        if is_final and self.rounds and self.rounds[0].stage == 1 and not self.rounds[0].voided:
            return self.rounds[0].round - 1
        return 0


def read_published(path: Path) -> Published:
    advice = "Give the standings.json of a site, or what `arena standings DIR --json` prints."
    try:
        return Published.model_validate(json.loads(path.read_bytes()))
    except ValidationError as error:
        found = error.errors()[0]
        where = ".".join(map(str, found["loc"])) or "the file"
        raise ArenaError(f"{path} is not a run's standings ({where}: {found['msg']}). {advice}") from None
    except (ValueError, RecursionError):
        raise ArenaError(f"{path} is not JSON. {advice}") from None
