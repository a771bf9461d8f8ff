"""Seeded trials of staged play where the truth is known, through the product's own staging and ratings.

The tests use these too. `luck` has real boards, with a column for each of four bots and a mean of zero.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from arena.analysis.ratings.fit import LEAD, fit_ratings
from arena.analysis.ratings.race import Race
from arena.analysis.ratings.sittings import Floats, Integers, Sittings
from arena.analysis.ratings.standings import Evidence, Standings, standings_of
from arena.records.record import LEGS, EntrantRole
from arena.records.store import Entrant
from arena.tournament.schedule import schedule_for
from arena.tournament.stages import boards_for_each, first_stage_each

_LONGEST_RUN = 120_000


class Field(NamedTuple):
    """The last strength is the house bot's. Entrant 0 also takes `greed` times each neighbour's weakness."""

    strength: Floats
    luck: Floats
    greed: float = 0.0

    @property
    def entrants(self) -> list[int]:
        return list(range(len(self.strength) - 1))

    def play(self, rng: np.random.Generator, tables: Integers) -> Integers:
        seated = self.strength[tables]
        pence = LEAD * (seated - seated.mean(axis=1, keepdims=True))
        pence += rng.permuted(rng.choice(self.luck, len(tables)), axis=1)
        if self.greed:
            taken = self.greed * np.maximum(-seated, 0) * (tables == 0).any(axis=1, keepdims=True)
            pence += (tables == 0) * taken.sum(axis=1, keepdims=True) - taken
        return np.asarray(np.floor(LEGS * pence + rng.random(pence.shape)), np.int64)  # with the same mean


@cache
def _schedule(size: int) -> Integers:
    schedule = schedule_for(size)
    return np.array([schedule.chairs(board) for board in range(_LONGEST_RUN)], np.int16)


def tables_for(field: Sequence[int], boards: int) -> Integers:
    return np.asarray(np.array(field)[_schedule(len(field))[:boards]])


def _sittings(tables: Integers, scores: Integers) -> Sittings:
    boards, none = np.arange(len(tables)), np.zeros_like(tables)
    return Sittings(boards, tables, scores, none, none, (scores**2).sum(axis=1))


def level_order(rng: np.random.Generator, field: Field, boards: int) -> list[int]:
    tables = tables_for(field.entrants, boards)
    return list(np.argsort(-fit_ratings(_sittings(tables, field.play(rng, tables))).score))


def staged_standings(rng: np.random.Generator, field: Field, places: int, each: int) -> Standings:
    """Each row's name is its entrant's number."""
    entrants, house = field.entrants, len(field.entrants)
    budget, played = boards_for_each(each, len(entrants)), list[tuple[Integers, Integers]]()
    stage: tuple[list[int], int] | None = entrants, boards_for_each(first_stage_each(each), len(entrants))
    while stage:
        tables = tables_for(stage[0] + [house] * (4 - len(stage[0])), stage[1])
        played.append((tables, field.play(rng, tables)))
        sittings = _sittings(*map(np.concatenate, zip(*played, strict=True)))
        race = Race(fit_ratings(sittings, [house], (), entrants), entrants, places)
        stage = race.next_stage(budget - len(sittings))
    everyone = {id_: Entrant(id_, str(id_), 1, "") for id_ in entrants}
    everyone[house] = Entrant(house, str(house), 1, "", EntrantRole.SUBSTITUTE)
    names, boards = {id_: str(id_) for id_ in everyone}, len(sittings)
    return standings_of(
        Evidence(
            "", sittings, everyone, names, entrants, [], "", [], 1, boards, boards, True, [], places=places
        )
    )


class Trial(NamedTuple):
    is_right: bool  # the leading places are in their true order
    boards: int
    covered: float  # the share of intervals that hold the truth
    winner_covered: bool
    ranges_hold: bool
    settled: int
    wrongly_settled: int


def judged(table: Standings, field: Field, places: int) -> Trial:
    strength, rows = field.strength[:-1], table.standings
    truth = (strength - strength.mean()) * len(strength) / (len(strength) - 1)
    own = [truth[int(row.name)] for row in rows]
    ranks = [(1 + int((truth > value).sum()), int((truth >= value).sum())) for value in own]
    held = [(row.low or 0) <= value <= (row.high or 0) for row, value in zip(rows, own, strict=True)]
    is_in_place = [rank == (place, place) for place, rank in enumerate(ranks, start=1)]
    in_range = [
        (r.best_rank or 0) <= best and worst <= (r.worst_rank or 0)
        for r, (best, worst) in zip(rows, ranks, strict=True)
    ]
    wrong = sum(not is_in_place[place - 1] for place in table.settled_places)
    return Trial(
        all(is_in_place[:places]),
        table.boards,
        float(np.mean(held)),
        held[0],
        all(in_range),
        len(table.settled_places),
        wrong,
    )
