"""The table of results."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.analysis.margins import HeadToHead, Margins, duplicate_gain
from arena.analysis.ratings import MIN_BOARDS, Ratings, fit_ratings, tidy
from arena.analysis.sittings import Sittings, load_sittings
from arena.records.record import LEGS
from arena.records.store import Entrant, Kind, Store
from arena.records.teams import Teams

# A competition may run for months. Its ratings use this many of the latest boards, which bounds their cost.
COMPETITION_MEMORY = 250_000


@dataclass
class Standing:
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
    name: str
    boards: int
    games: int
    boards_planned: int
    isolated: bool
    rounds: list[dict[str, Any]]
    standings: list[Standing]
    caveats: list[str]
    head_to_head: list[HeadToHead]
    duplicate_gain: float | None

    def as_json(self) -> dict[str, Any]:
        lists = {name: [vars(row) for row in getattr(self, name)] for name in ("standings", "head_to_head")}
        return vars(self) | lists


def evidence_of(store: Store) -> Sittings:
    if store.kind is not Kind.COMPETITION:
        return load_sittings(store)
    return load_sittings(store, range(store.boards_planned() - COMPETITION_MEMORY + 1, 2**62))


def rate(store: Store, sittings: Sittings) -> Ratings:
    """A competition's field changes, so its ratings are against the house bots, which do not."""
    substitutes = [entrant.id for entrant in store.entrants().values() if entrant.is_substitute]
    return fit_ratings(
        sittings, substitutes, Teams(store).anchors() if store.kind is Kind.COMPETITION else ()
    )


def _listed(store: Store, played: Collection[int]) -> list[Entrant]:
    """In a competition, a team's place goes to its latest version that has played."""
    entrants = store.entrants()
    if store.kind is not Kind.COMPETITION:
        return [entrant for entrant in entrants.values() if not entrant.is_substitute]
    teams = Teams(store)
    versions = teams.versions()
    latest = [
        max(versions[team.id], key=lambda version: (version in played, version))
        for team in teams.all()
        if team.id in versions and not team.is_withdrawn
    ]
    return [entrants[entrant] for entrant in latest + teams.anchors()]


def standings_of(store: Store, sittings: Sittings | None = None) -> Standings:
    sittings = evidence_of(store) if sittings is None else sittings
    ratings = rate(store, sittings)
    rows = _rows(store, sittings, ratings)
    rounds = [
        {
            "round": round_.id,
            "first_board": round_.boards[0],
            "last_board": round_.boards[-1],
            "secret_hash": round_.commitment,
            "secret": round_.public_secret,
            "deals_file": round_.deals_file,
        }
        for round_ in store.rounds()
    ]
    return Standings(
        store.name,
        store.boards_played(),
        LEGS * len(sittings),
        store.boards_planned(),
        store.is_isolated(),
        rounds,
        rows,
        _caveats(store, ratings, rows),
        _compare_rows(store, ratings, rows),
        duplicate_gain(sittings, ratings) if any(row.low is not None for row in rows) else None,
    )


def _compare_rows(store: Store, ratings: Ratings, rows: list[Standing]) -> list[HeadToHead]:
    """Gives each row that has an interval its range of ranks, and returns their differences."""
    names = store.names()
    places = {names[entrant]: place for place, entrant in enumerate(ratings.ids)}
    measured = [row for row in rows if row.low is not None]
    if not measured:
        return []
    unmeasured = sum(row.low is None and not row.disqualified for row in rows)  # they could be anywhere
    margins = Margins(ratings, [places[row.name] for row in measured])
    for row, (best, worst) in zip(measured, margins.rank_ranges(), strict=True):
        row.best_rank, row.worst_rank = best, worst + unmeasured
    return margins.head_to_head([row.name for row in measured], store.boards_played())


def _rows(store: Store, sittings: Sittings, ratings: Ratings) -> list[Standing]:
    places = {int(entrant): place for place, entrant in enumerate(ratings.ids)}
    faults = np.bincount(sittings.entrants.ravel(), sittings.faults.ravel())
    names = store.names()
    rows = []
    for entrant in _listed(store, places):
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


def _caveats(store: Store, ratings: Ratings, rows: list[Standing]) -> list[str]:
    caveats = []
    played, planned = store.boards_played(), store.boards_planned()
    if store.kind is Kind.COMPARISON:
        caveats.append("Exploratory: this is a comparison, whose own interval allows for stopping early.")
    elif played < planned and store.kind is Kind.TOURNAMENT:
        caveats.append(f"Unfinished: {played:,} of {planned:,} boards are in.")
    if store.kind is Kind.TOURNAMENT and len(store.rounds()) > 1:
        caveats.append(
            "Exploratory: boards were added after results had been seen, which the intervals ignore."
        )
    if not ratings.is_linked:
        caveats.append("Too little evidence for intervals: some groups of bots have not yet met the others.")
    elif any(row.low is None and not row.disqualified for row in rows):
        caveats.append(
            f"Too little evidence for an interval where a bot has played under {MIN_BOARDS} boards."
        )
    names = store.names()
    listed = {row.name for row in rows}
    for entrant in store.entrants().values():
        if entrant.disqualified and names[entrant.id] in listed:
            caveats.append(f"{names[entrant.id]} is disqualified: {entrant.disqualified}.")
        if entrant.is_substitute:
            caveats.append(f"{entrant.name}, which is not ranked, took the seats of the disqualified.")
    if not store.is_isolated():
        caveats.append("Not isolated: the bots ran without the sandbox.")
    return caveats
