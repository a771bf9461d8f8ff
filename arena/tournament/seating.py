"""The schedule applied to one round: which entrants sit in which chairs on each board."""

from collections.abc import Iterator

from arena.records.store import Round
from arena.tournament.schedule import Stretch, companions, schedule_for


class Seating:
    """Seats a round's field by the schedule, whose first board is `origin`."""

    def __init__(self, round_: Round, origin: int = 1) -> None:
        self.round = round_
        self._field = round_.entrants
        self._schedule = schedule_for(len(self._field))
        self._origin = origin

    def arms(self, board: int) -> list[tuple[int, ...]]:
        """For each arm, the entrants in the order of their chairs."""
        return [tuple([self._field[place] for place in self._schedule.chairs(board - self._origin)])]

    def stretches(self) -> Iterator[Stretch]:
        """The round's boards, a few thousand at a time. Those with the same pod may share a block."""
        origin, boards = self._origin, self.round.boards
        for stretch in self._schedule.stretches(range(boards.start - origin, boards.stop - origin)):
            yield Stretch(range(stretch.boards.start + origin, stretch.boards.stop + origin), stretch.pods)


class ComparisonSeating(Seating):
    """Seats the field's first two in turn in the same chair, with the same companions from the rest."""

    def __init__(self, round_: Round) -> None:
        super().__init__(round_)
        self._schedule = schedule_for(4)  # one pod, however many companions there are

    def arms(self, board: int) -> list[tuple[int, ...]]:
        new, old, *rest = self._field
        orders = companions(len(rest))
        others = [rest[place] for place in orders[(board - 1) % len(orders)]]
        return [(new, *others), (old, *others)]
