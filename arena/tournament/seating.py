"""The schedule applied to one round: which entrants sit in which chairs on each board."""

from collections.abc import Iterator, Sequence

from arena.records.store import Round, Store
from arena.tournament.schedule import Stretch, companions, schedule_for


class Seating:
    """Seats a round's field by the schedule, whose first board is `origin`. Each board has one arm."""

    has_substitutes = True  # whether a house bot takes the seats of an entrant that is out
    companions: Sequence[int] = ()  # they keep their seats, whatever they do

    def __init__(self, round_: Round, origin: int = 1) -> None:
        self.round = round_
        self.arm_groups = [range(1)]  # the arms of a group are played in one block, and stored together
        self._field = round_.entrants
        self._schedule = schedule_for(len(self._field))
        self._origin = origin

    def chairs(self, board: int, arm: int) -> tuple[int, ...]:
        """The entrants in the order of their chairs."""
        return tuple([self._field[place] for place in self._schedule.chairs(board - self._origin)])

    def arms(self, board: int) -> list[tuple[int, ...]]:
        return [self.chairs(board, arm) for group in self.arm_groups for arm in group]

    def players(self, group: range) -> Sequence[int]:
        """Everyone who sits in these arms."""
        return self._field

    def boards_left(self, store: Store) -> dict[range, int]:
        """For each group of arms that has boards still to play, how many."""
        left = len(self.round.boards) - store.boards_played(self.round)
        return {self.arm_groups[0]: left} if left else {}

    def stretches(self) -> Iterator[Stretch]:
        """The round's boards, a few thousand at a time. Those with the same pod may share a block."""
        origin, boards = self._origin, self.round.boards
        for stretch in self._schedule.stretches(range(boards.start - origin, boards.stop - origin)):
            yield Stretch(range(stretch.boards.start + origin, stretch.boards.stop + origin), stretch.pods)


class GauntletSeating(Seating):
    """Each entrant has an arm of its own, in which it takes chair 0 among the same companions.

    Their order depends on the board's number alone. A bot may be both an entrant and a companion.
    """

    has_substitutes = False  # the arm of an entrant that is out is played no further

    def __init__(
        self, round_: Round, entrants: Sequence[int], company: Sequence[int], arms_in_a_block: int = 1
    ) -> None:
        self.round = round_
        self.companions = company
        self.arm_groups = [
            range(arm, arm + arms_in_a_block) for arm in range(0, len(entrants), arms_in_a_block)
        ]
        self._field = tuple(entrants)
        self._schedule = schedule_for(4)  # one pod, however many companions there are
        self._origin = 1
        self._orders = [tuple(company[place] for place in order) for order in companions(len(company))]

    def chairs(self, board: int, arm: int) -> tuple[int, ...]:
        return self._field[arm], *self._orders[(board - 1) % len(self._orders)]

    def players(self, group: range) -> Sequence[int]:
        return [*self._field[group.start : group.stop], *self.companions]

    def boards_left(self, store: Store) -> dict[range, int]:
        played = store.boards_by_arm(self.round)
        out = store.replaced_in(self.round)
        out |= {entrant.id for entrant in store.entrants().values() if entrant.disqualified}
        left = {}
        for group in self.arm_groups:
            count = len(self.round.boards) - played.get(group.start, 0)
            if count and self._field[group.start] not in out:
                left[group] = count
        return left
