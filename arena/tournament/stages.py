"""Staged play: a first stage for everyone, and then more for those whose leading places are still open.

Each stage is a round. It depends only on what the stages before it stored, so anyone can plan it again.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from arena.records.record import EntrantRole
from arena.records.store import Round, Store
from arena.tournament.disqualification import substitute

# The boards that each entrant plays in a first stage: a share of its budget, within these bounds.
FEWEST_EACH, _MOST_EACH, _FIRST_SHARE = 20, 200, 1 / 5


class Stage(NamedTuple):
    entrants: list[int]  # without the house bots
    boards: int


def first_stage_each(budget_each: float) -> int:
    return int(min(max(_FIRST_SHARE * budget_each, FEWEST_EACH), _MOST_EACH))


def boards_for_each(each: int, field: int) -> int:
    """How many boards it takes for each of a field to play so many."""
    return ceil(each * max(field, 4) / 4)


def all_series(rounds: Sequence[Round]) -> list["Series"]:
    series: list[list[Round]] = []
    for round_ in rounds:
        if round_.stage == 1:
            series.append([])
        if round_.stage and series:
            series[-1].append(round_)
    return [Series(stages) for stages in series]


class Series(NamedTuple):
    """The stages of one staged run, or of one final."""

    stages: list[Round]

    @property
    def last(self) -> Round:
        return self.stages[-1]

    @property
    def boards(self) -> range:
        return range(self.stages[0].first_board, self.last.last_board + 1)

    def leavers(self, store: Store) -> set[int]:
        """Those that were disqualified, withdrawn or unable to go on."""
        return {entrant for stage in self.stages for entrant in store.replaced_in(stage)}

    def plan_next(self, store: Store, budget_end: int | None = None) -> Stage | None:
        """The stage that follows these, once they are played. There is none if all is settled or spent."""
        from arena.analysis.ratings.fit import fit_ratings
        from arena.analysis.ratings.race import Race
        from arena.analysis.ratings.sittings import load_sittings

        substitutes = store.with_role(EntrantRole.SUBSTITUTE)
        anchors = anchors_of(store)
        out = {*substitutes, *anchors, *self.leavers(store)}
        racing = [entrant for entrant in self.stages[0].entrants if entrant not in out]
        if not (racing and self.last.places):
            return None
        ratings = fit_ratings(load_sittings(store, self.boards), substitutes, anchors, racing)
        boards_left = (budget_end or self.last.budget_end) - self.last.last_board
        planned = Race(ratings, racing, self.last.places).next_stage(boards_left)
        return planned and Stage(*planned)

    def advance(self, store: Store) -> Round | None:
        """Adds the next stage, or else ends the series and reveals its secret."""
        last = self.last
        with store.transaction():
            # It may have been abandoned, or suspended for a moment with boards still to play.
            if store.has_ended(last) or store.boards_played(last) < len(last.boards):
                return None
            if (stage := self.plan_next(store)) is None:
                store.reveal(last)
                return None
            staging = {"stage": len(self.stages) + 1, "places": last.places, "budget_end": last.budget_end}
            return store.add_round(
                stage.boards, seated(store, stage), last.secret, last.deals_file, (), **staging
            )


def anchors_of(store: Store) -> list[int]:
    return store.with_role(EntrantRole.HOUSE)


def seated(store: Store, stage: Stage) -> list[int]:
    """Spare chairs go to a house bot. An entrant that is out of the race could throw games to a friend."""
    spare = 4 - len(stage.entrants)
    return stage.entrants + ((anchors_of(store)[:1] or [substitute(store)]) * spare if spare > 0 else [])
