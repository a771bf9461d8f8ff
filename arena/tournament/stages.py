"""Staged play: a first stage for everyone, and then more for those whose leading places are still open.

Each stage is a round. It depends only on what the stages before it stored, so anyone can plan it again.
`Run.next_stage` plans it.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from arena.records.record import EntrantRole
from arena.records.store import Round, Store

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


def house_chairs(entrants: int, is_run_off: bool) -> int:
    """How many places in the field of a later stage go to a house bot. A run-off always has one."""
    return max(4 - entrants, 1 if is_run_off else 0)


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

    @property
    def is_run_off(self) -> bool:
        return self.stages[0].run_off

    def up_to(self, count: int) -> "Series":
        """The series as it was when it had so many stages."""
        return Series(self.stages[:count])

    def leavers(self, store: Store) -> set[int]:
        """Those that were disqualified, withdrawn or unable to go on."""
        return {entrant for stage in self.stages for entrant in store.replaced_in(stage)}


def anchors_of(store: Store) -> list[int]:
    return store.with_role(EntrantRole.HOUSE)
