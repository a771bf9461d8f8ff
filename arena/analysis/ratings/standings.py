"""The table of results."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from arena.analysis.ratings.fit import MIN_BOARDS, Ratings, tidy
from arena.analysis.ratings.margins import HeadToHead
from arena.analysis.ratings.methods import RatingMethod
from arena.analysis.ratings.sittings import Sittings
from arena.analysis.ratings.weak_company import lead_owed_to_the_weak
from arena.records.record import LEGS
from arena.records.store import Entrant
from arena.records.wording import counted, places_in_words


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
    table: str = "all"  # in a competition: provisional, final, or an earlier final such as final-1
    is_over: bool = False
    places: int = 0  # that staged play was to settle
    unranked: Mapping[int, str] = field(default_factory=dict)  # with the reason
    disqualified_later: Collection[int] = ()  # after these boards, so that they keep their ranks here
    method: RatingMethod = field(default_factory=RatingMethod)
    names_winners: bool = True

    @cached_property
    def substitutes(self) -> list[int]:
        return [entrant.id for entrant in self.entrants.values() if entrant.is_substitute]

    def rate(self, sittings: Sittings, wanted: Collection[int]) -> Ratings:
        return self.method.rate(sittings, self.substitutes, self.anchors, wanted)

    def boards_with_copies(self) -> int:
        """On how many boards an entrant sat in more than one chair that counts."""
        sittings = self.sittings
        is_copy = ~sittings.is_first_copy() & ~np.isin(sittings.entrants, [*self.substitutes, *self.anchors])
        return len(np.unique(sittings.board[is_copy[:, self.method.rated_chairs].any(axis=1)]))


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
    # These leave out a competition's house bots, which are only yardsticks. Pages and tables show them.
    team: str | None = None
    team_rank: int | None = None
    best_team_rank: int | None = None
    worst_team_rank: int | None = None
    unranked: str | None = None

    @property
    def rank_range(self) -> str:
        if self.best_team_rank is None or self.best_team_rank == self.worst_team_rank:
            return str(self.best_team_rank or "-")
        return f"{self.best_team_rank} to {self.worst_team_rank}"

    @property
    def is_out(self) -> bool:
        return self.disqualified or self.unranked is not None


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
    against: str  # what a rating is against, in words
    anchors: list[str]
    companions: list[str]  # of a gauntlet
    substitutes: list[str]
    disqualified: list[str]
    first_rated_board: int
    rated_boards: int
    table: str
    winners: list[str]
    settled_places: list[int]
    open_places: list[int]
    places_in_words: str | None
    params: dict[str, dict[str, Any]]  # of each bot that has any

    @property
    def teams(self) -> list[Standing]:
        return [row for row in self.standings if row.team is not None]

    @property
    def is_paired_unevenly(self) -> bool:
        """Whether it is a gauntlet in which a difference need not be that of two ratings."""
        return bool(self.companions) and len({row.games for row in self.standings if row.rank}) > 1

    @property
    def teams_ranked(self) -> int:
        return sum(row.team_rank is not None for row in self.standings)

    def as_json(self) -> dict[str, Any]:
        lists = {name: [vars(row) for row in getattr(self, name)] for name in ("standings", "head_to_head")}
        return vars(self) | lists


def by_secret(rounds: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Published rounds, with the stages that share a secret joined into one.

    Each gains a `number`, which counts the rounds that are not stages.
    """
    joined, number = [], 0
    for _, group in groupby(rounds, lambda r: r["secret_hash"] if r["stage"] else r["round"]):
        stages = list(group)
        if not stages[0]["stage"]:
            number += 1
        joined.append({**stages[0], "last_board": stages[-1]["last_board"], "number": number})
    return joined


def standings_of(evidence: Evidence, caution: float = 1.0) -> Standings:
    """`caution` scales the gap that it takes to narrow a range of ranks."""
    sittings = evidence.sittings
    ratings = evidence.rate(sittings, evidence.listed)
    rows, names = _rows(evidence, ratings), evidence.names
    ids = {names[entrant]: entrant for entrant in evidence.listed}
    racing = [ids[row.name] for row in rows if row.team and not row.is_out]
    race = None
    if evidence.places and racing and len(sittings):
        race = evidence.method.race(ratings, racing, evidence.places)
    rated_boards = len(np.unique(sittings.board))
    has_winner = evidence.is_over and evidence.names_winners
    return Standings(
        name=evidence.name,
        boards=evidence.boards,
        games=LEGS * len(sittings),
        boards_planned=evidence.boards_planned,
        isolated=evidence.is_isolated,
        rounds=evidence.rounds,
        standings=rows,
        caveats=_caveats(evidence, ratings, rows),
        head_to_head=_compare_rows(evidence, ratings, rows, caution),
        duplicate_gain=evidence.method.duplicate_gain(sittings, ratings)
        if any(row.low is not None for row in rows)
        else None,
        kind=evidence.kind,
        against=evidence.method.against(names, evidence.anchors),
        companions=[names[entrant] for entrant in evidence.method.companions],
        anchors=[names[entrant] for entrant in evidence.anchors],
        substitutes=[names[entrant] for entrant in evidence.substitutes],
        disqualified=[names[entrant.id] for entrant in evidence.entrants.values() if entrant.disqualified],
        first_rated_board=evidence.first_board,
        rated_boards=rated_boards,
        table=evidence.table,
        winners=[row.team for row in rows if row.team and row.team_rank == 1 and has_winner],
        settled_places=list(race.settled) if race else [],
        open_places=race.too_close if race else [],
        places_in_words=places_in_words(list(race.settled), race.too_close, evidence.is_over)
        if race
        else None,
        params={
            names[e.id]: json.loads(e.params)
            for e in evidence.entrants.values()
            if e.params != "{}" and names[e.id] in ids
        },
    )


def _compare_rows(
    evidence: Evidence, ratings: Ratings, rows: list[Standing], caution: float
) -> list[HeadToHead]:
    """Gives each row that has an interval its ranges of ranks, and returns their differences."""
    names = evidence.names
    places = {names[entrant]: place for place, entrant in enumerate(ratings.ids)}
    measured = [row for row in rows if row.low is not None]
    if not measured:
        return []
    unmeasured = [row for row in rows if row.low is None and not row.is_out]  # they could be anywhere
    margins = evidence.method.margins(ratings, [places[row.name] for row in measured])
    teams = [number for number, row in enumerate(measured) if row.team]
    leaders = teams[: evidence.places]
    for row, (best, worst) in zip(measured, margins.rank_ranges(caution, None, leaders), strict=True):
        row.best_rank, row.worst_rank = best, worst + len(unmeasured)
    for number, (best, worst) in zip(teams, margins.rank_ranges(caution, teams, leaders), strict=True):
        row = measured[number]
        row.best_team_rank, row.worst_team_rank = best, worst + sum(bool(other.team) for other in unmeasured)
    boards = len(evidence.sittings) if evidence.table.startswith("final") else evidence.boards
    anchors = {names[anchor] for anchor in evidence.anchors}
    return margins.head_to_head([row.name for row in measured], boards, evidence.places > 0, anchors)


def _rows(evidence: Evidence, ratings: Ratings) -> list[Standing]:
    sittings = evidence.sittings
    places = {int(entrant): place for place, entrant in enumerate(ratings.ids)}
    chairs = evidence.method.rated_chairs
    faults = np.bincount(sittings.entrants[:, chairs].ravel(), sittings.faults[:, chairs].ravel())
    merit = evidence.method.merit(ratings)
    rated: list[tuple[float, Standing]] = []
    names = evidence.names
    rows = []
    for entrant in (evidence.entrants[listed] for listed in evidence.listed):
        row = Standing(
            rank=None,
            name=names[entrant.id],
            score=None,
            low=None,
            high=None,
            games=0,
            faults=0,
            disqualified=bool(entrant.disqualified) and entrant.id not in evidence.disqualified_later,
            content_hash=entrant.content_hash,
        )
        row.team = None if entrant.id in evidence.anchors else entrant.name
        row.unranked = None if row.disqualified else evidence.unranked.get(entrant.id)
        rows.append(row)
        place = places.get(entrant.id)
        if place is None:
            continue
        row.games, row.faults = LEGS * int(ratings.boards[place]), int(faults[entrant.id])
        if not row.is_out:
            row.score = tidy(ratings.score[place])
            rated.append((tidy(merit[place]), row))
            margin = ratings.margin(place, evidence.places > 0)
            if margin is not None:
                row.low, row.high = tidy(row.score - margin), tidy(row.score + margin)
    for own, row in rated:
        row.rank = 1 + sum(score > own for score, _ in rated)
        if row.team:
            row.team_rank = 1 + sum(score > own for score, other in rated if other.team)
    return sorted(rows, key=lambda row: (row.disqualified, row.is_out, row.rank is None, row.rank))


def _caveats(evidence: Evidence, ratings: Ratings, rows: list[Standing]) -> list[str]:
    caveats = list(evidence.caveats)
    if not ratings.is_linked:
        caveats.append("Too little evidence for intervals: some groups of bots have not yet met the others.")
    elif any(row.low is None and not row.is_out for row in rows):
        caveats.append(
            f"Too little evidence for an interval where a bot has played under {MIN_BOARDS} boards."
        )
    caveats += [f"{row.name} is not ranked: {row.unranked}." for row in rows if row.unranked]
    names = evidence.names
    disqualified = {row.name for row in rows if row.disqualified}
    played = evidence.sittings.who_played() if evidence.substitutes else set()
    for entrant in evidence.entrants.values():
        if names[entrant.id] in disqualified:
            caveats.append(f"{names[entrant.id]} is disqualified: {entrant.disqualified}.")
        if entrant.is_substitute and entrant.id in played:
            caveats.append(f"{entrant.name}, which is not ranked, took {_seats_of_substitute(evidence)}.")
    caveats += evidence.method.caveats(evidence.sittings, ratings, names)
    caveats += _doubts_about_the_leader(evidence, ratings, rows)
    shared = evidence.boards_with_copies()
    if shared:
        caveats.append(
            f"Copies of one bot shared a table on {counted(shared, 'board')}, where they could have helped "
            "each other. With --fill, a house bot takes those chairs."
        )
    if evidence.is_isolated is False:
        caveats.append("Not isolated: the bots ran without the sandbox.")
    return caveats


def _doubts_about_the_leader(evidence: Evidence, ratings: Ratings, rows: list[Standing]) -> list[str]:
    """Only where everyone plays alike, and is rated against the rest of the field."""
    if evidence.places or evidence.anchors or evidence.method.companions or not evidence.names_winners:
        return []
    ids = {name: entrant for entrant, name in evidence.names.items()}
    order = [ids[row.name] for row in rows if row.low is not None]
    doubt = lead_owed_to_the_weak(evidence.sittings, ratings, order, evidence.substitutes, evidence.names)
    return [doubt] if doubt else []


def _seats_of_substitute(evidence: Evidence) -> str:
    disqualified = {evidence.names[e.id] for e in evidence.entrants.values() if e.disqualified}
    first, last = evidence.sittings.board[[0, -1]]
    rounds = [r for r in evidence.rounds if r["first_board"] <= last and r["last_board"] >= first]
    if any(name not in disqualified for round_ in rounds for name in round_["replaced"]):
        return "the seats of bots that left"
    if any(name in disqualified for round_ in rounds for name in round_["field"]):
        return "the seats of the disqualified"
    return "the spare seats"
