"""Seeded trials of staged play where the truth is known, through the product's own staging and ratings.

The tests use these too. `luck` has real boards, with a column for each of four bots and a mean of zero.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from arena.analysis.ratings.fit import LEAD, fit_ratings
from arena.analysis.ratings.methods import RatingMethod
from arena.analysis.ratings.run_off import RunOff
from arena.analysis.ratings.sittings import Floats, Integers, Sittings
from arena.analysis.ratings.standings import Evidence, Standings, standings_of
from arena.records.record import LEGS, EntrantRole
from arena.records.store import Entrant
from arena.rules import HouseRules
from arena.tournament.schedule import schedule_for
from arena.tournament.stages import boards_for_each, first_stage_each, house_chairs


class Plot(NamedTuple):
    """From this stage on, each friend gives entrant 0 so many pence a game whenever the two meet.

    With a `victim`, each friend instead costs itself and the victim that much, and the other two gain it.
    """

    friends: Sequence[int]
    pence: float
    first_stage: int = 1
    victim: int | None = None

    def effect(self, tables: Integers) -> Floats:
        moved = np.zeros(tables.shape)
        for friend in self.friends:
            is_friend = tables == friend
            is_target = tables == (0 if self.victim is None else self.victim)
            meet = (is_friend.any(axis=1) & is_target.any(axis=1))[:, None]
            if self.victim is None:
                moved += meet * self.pence * (is_target.astype(int) - is_friend)
            else:
                moved += meet * self.pence * np.where(is_friend | is_target, -1, 1)
        return moved


class Field(NamedTuple):
    """The last strength is the house bot's. Entrant 0 also takes `greed` times each neighbour's weakness."""

    strength: Floats
    luck: Floats
    greed: float = 0.0
    plot: Plot | None = None

    @property
    def entrants(self) -> list[int]:
        return list(range(len(self.strength) - 1))

    def play(self, rng: np.random.Generator, tables: Integers, stage: int = 1) -> Integers:
        seated = self.strength[tables]
        pence = LEAD * (seated - seated.mean(axis=1, keepdims=True))
        pence += rng.permuted(rng.choice(self.luck, len(tables)), axis=1)
        if self.greed:
            taken = self.greed * np.maximum(-seated, 0) * (tables == 0).any(axis=1, keepdims=True)
            pence += (tables == 0) * taken.sum(axis=1, keepdims=True) - taken
        if self.plot and stage >= self.plot.first_stage:
            pence += self.plot.effect(tables)
        return np.asarray(np.floor(LEGS * pence + rng.random(pence.shape)), np.int64)  # with the same mean


@cache
def _schedule(size: int, boards: int) -> Integers:
    schedule = schedule_for(size)
    return np.array([schedule.chairs(board) for board in range(boards)], np.int16)


def tables_for(field: Sequence[int], boards: int) -> Integers:
    enough = 2 ** boards.bit_length()  # so that few schedules are worked out
    return np.asarray(np.array(field)[_schedule(len(field), enough)[:boards]])


def sittings_of(tables: Integers, scores: Integers) -> Sittings:
    boards, none = np.arange(len(tables)), np.zeros_like(tables)
    return Sittings(boards, tables, scores, none, none, (scores**2).sum(axis=1))


def level_order(rng: np.random.Generator, field: Field, boards: int) -> list[int]:
    tables = tables_for(field.entrants, boards)
    return list(np.argsort(-fit_ratings(sittings_of(tables, field.play(rng, tables))).score))


def staged_standings(
    rng: np.random.Generator, field: Field, places: int, each: int, is_run_off: bool = True
) -> Standings:
    """Each row's name is its entrant's number."""
    entrants, house = field.entrants, len(field.entrants)
    budget = boards_for_each(each, len(entrants))
    tables: list[Integers] = []
    scores: list[Integers] = []
    stages: list[range] = []
    stage: tuple[list[int], int] | None = entrants, boards_for_each(first_stage_each(each), len(entrants))
    while stage:
        playing, boards = stage
        seated = playing + [house] * house_chairs(len(playing), is_run_off and bool(stages))
        # A real stage's order of entrants says nothing of their strength.
        tables.append(tables_for(rng.permutation(seated).tolist(), boards))
        scores.append(field.play(rng, tables[-1], stage=len(tables)))
        sittings = sittings_of(np.concatenate(tables), np.concatenate(scores))
        stages.append(range(len(sittings) - boards, len(sittings)))
        method = RunOff(stages, places, HouseRules().unit) if is_run_off else RatingMethod()
        race = method.race(method.rate(sittings, [house], (), entrants), entrants, places)
        stage = race.next_stage(budget - len(sittings))
    return standings_of(replace(evidence_of(sittings, field), places=places, method=method))


def evidence_of(sittings: Sittings, field: Field) -> Evidence:
    """As that of a level tournament."""
    entrants, house = field.entrants, len(field.entrants)
    everyone = {id_: Entrant(id_, str(id_), 1, "") for id_ in entrants}
    everyone[house] = Entrant(house, str(house), 1, "", EntrantRole.SUBSTITUTE)
    return Evidence(
        name="",
        sittings=sittings,
        entrants=everyone,
        names={id_: str(id_) for id_ in everyone},
        listed=entrants,
        anchors=[],
        kind="",
        rounds=[],
        first_board=1,
        boards=len(sittings),
        boards_planned=len(sittings),
        is_isolated=True,
        caveats=[],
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
