"""The table of results."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.analysis.ratings.fit import MIN_BOARDS, Ratings, fit_ratings, tidy
from arena.analysis.ratings.margins import HeadToHead, Margins, duplicate_gain
from arena.analysis.ratings.sittings import Sittings
from arena.records.record import LEGS
from arena.records.store import Entrant
from arena.records.wording import counted


@dataclass(frozen=True)
class Evidence:
    """All that standings are worked out from. Each kind of run says what goes into it."""

    name: str
    sittings: Sittings
    entrants: Mapping[int, Entrant]
    names: Mapping[int, str]
    listed: Sequence[int]
    anchors: Sequence[int]
    kind: str
    rounds: list[dict[str, Any]]  # as they are published
    first_board: int
    boards: int
    boards_planned: int
    is_isolated: bool | None  # a log does not say
    caveats: Sequence[str]

    @property
    def substitutes(self) -> list[int]:
        return [entrant.id for entrant in self.entrants.values() if entrant.is_substitute]

    def rate(self, sittings: Sittings, wanted: Collection[int]) -> Ratings:
        return fit_ratings(sittings, self.substitutes, self.anchors, wanted)


@dataclass
class Standing:
    """One row of the standings."""

    rank: int | None
    name: str
    score: float | None
    low: float | None
    high: float | None
    games: int
    faults: int
    disqualified: bool
    content_hash: str
    best_rank: int | None = None
    worst_rank: int | None = None

    @property
    def rank_range(self) -> str:
        if self.best_rank is None or self.best_rank == self.worst_rank:
            return str(self.best_rank or "-")
        return f"{self.best_rank} to {self.worst_rank}"


@dataclass(frozen=True)
class Standings:
    """The table of results. Its fields are those of `arena standings --json`."""

    name: str
    boards: int
    games: int
    boards_planned: int
    isolated: bool | None
    rounds: list[dict[str, Any]]
    standings: list[Standing]
    caveats: list[str]
    head_to_head: list[HeadToHead]
    duplicate_gain: float | None
    kind: str
    anchors: list[str]
    substitutes: list[str]
    first_rated_board: int

    def as_json(self) -> dict[str, Any]:
        lists = {name: [vars(row) for row in getattr(self, name)] for name in ("standings", "head_to_head")}
        return vars(self) | lists


def standings_of(evidence: Evidence, caution: float = 1.0) -> Standings:
    """`caution` scales the gap that it takes to narrow a range of ranks."""
    sittings = evidence.sittings
    ratings = evidence.rate(sittings, evidence.listed)
    rows = _rows(evidence, ratings)
    return Standings(
        evidence.name,
        evidence.boards,
        LEGS * len(sittings),
        evidence.boards_planned,
        evidence.is_isolated,
        evidence.rounds,
        rows,
        _caveats(evidence, ratings, rows),
        _compare_rows(evidence, ratings, rows, caution),
        duplicate_gain(sittings, ratings) if any(row.low is not None for row in rows) else None,
        evidence.kind,
        [evidence.names[entrant] for entrant in evidence.anchors],
        [evidence.names[entrant] for entrant in evidence.substitutes],
        evidence.first_board,
    )


def _compare_rows(
    evidence: Evidence, ratings: Ratings, rows: list[Standing], caution: float
) -> list[HeadToHead]:
    """Gives each row that has an interval its range of ranks, and returns their differences."""
    names = evidence.names
    places = {names[entrant]: place for place, entrant in enumerate(ratings.ids)}
    measured = [row for row in rows if row.low is not None]
    if not measured:
        return []
    unmeasured = sum(row.low is None and not row.disqualified for row in rows)  # they could be anywhere
    margins = Margins(ratings, [places[row.name] for row in measured])
    for row, (best, worst) in zip(measured, margins.rank_ranges(caution), strict=True):
        row.best_rank, row.worst_rank = best, worst + unmeasured
    return margins.head_to_head([row.name for row in measured], evidence.boards)


def _rows(evidence: Evidence, ratings: Ratings) -> list[Standing]:
    sittings = evidence.sittings
    places = {int(entrant): place for place, entrant in enumerate(ratings.ids)}
    faults = np.bincount(sittings.entrants.ravel(), sittings.faults.ravel())
    names = evidence.names
    rows = []
    for entrant in (evidence.entrants[listed] for listed in evidence.listed):
        row = Standing(
            None, names[entrant.id], None, None, None, 0, 0, bool(entrant.disqualified), entrant.content_hash
        )
        rows.append(row)
        if (place := places.get(entrant.id)) is None:
            continue
        row.games, row.faults = LEGS * int(ratings.boards[place]), int(faults[entrant.id])
        if not entrant.disqualified:
            row.score = tidy(ratings.score[place])
            if (margin := ratings.margin(place)) is not None:
                row.low, row.high = tidy(row.score - margin), tidy(row.score + margin)
    scores = [row.score for row in rows if row.score is not None]
    for row in rows:
        if row.score is not None:
            row.rank = 1 + sum(score > row.score for score in scores)
    return sorted(rows, key=lambda row: (row.disqualified, row.rank is None, row.rank))


def _caveats(evidence: Evidence, ratings: Ratings, rows: list[Standing]) -> list[str]:
    caveats = list(evidence.caveats)
    if not ratings.is_linked:
        caveats.append("Too little evidence for intervals: some groups of bots have not yet met the others.")
    elif any(row.low is None and not row.disqualified for row in rows):
        caveats.append(
            f"Too little evidence for an interval where a bot has played under {MIN_BOARDS} boards."
        )
    names = evidence.names
    listed = {row.name for row in rows}
    is_anyone_out = any(entrant.disqualified for entrant in evidence.entrants.values())
    for entrant in evidence.entrants.values():
        if entrant.disqualified and names[entrant.id] in listed:
            caveats.append(f"{names[entrant.id]} is disqualified: {entrant.disqualified}.")
        if entrant.is_substitute:
            whose = "the disqualified" if is_anyone_out else "missing entrants"
            caveats.append(f"{entrant.name}, which is not ranked, took the seats of {whose}.")
    sittings = evidence.sittings
    is_copy = ~sittings.is_first_copy() & ~np.isin(
        sittings.entrants, [*evidence.substitutes, *evidence.anchors]
    )
    if shared := len(np.unique(sittings.board[is_copy.any(axis=1)])):
        caveats.append(
            f"Copies of one bot shared a table on {counted(shared, 'board')}, where they could have helped "
            "each other. With --fill, a house bot takes those chairs."
        )
    if evidence.is_isolated is False:
        caveats.append("Not isolated: the bots ran without the sandbox.")
    return caveats
