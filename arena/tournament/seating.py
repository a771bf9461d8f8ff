"""The schedule applied to one round of a store: entrants' ids for board numbers."""

from collections import defaultdict
from collections.abc import Iterator

from arena.records.store import Kind, Round, Store
from arena.tournament.schedule import RoundRobin, companions, schedule_for


class Seating:
    def __init__(self, store: Store, round_: Round) -> None:
        self._store = store
        self._round = round_
        self._is_comparison = store.kind is Kind.COMPARISON
        self._schedule = RoundRobin(4) if self._is_comparison else schedule_for(len(round_.entrants))
        # Each round of a competition has a field of its own. An extension carries the schedule on.
        self._origin = round_.boards.start if store.kind is Kind.COMPETITION else 1

    def arms(self, board: int) -> list[tuple[int, ...]]:
        """For each arm, the entrants in the order of their chairs."""
        field = self._round.entrants
        if self._is_comparison:
            orders = companions(len(field) - 2)
            others = [field[2 + place] for place in orders[(board - 1) % len(orders)]]
            return [(field[0], *others), (field[1], *others)]
        return [tuple([field[place] for place in self._schedule.chairs(board - self._origin)])]

    def unplayed(self) -> Iterator[tuple[object, list[int]]]:
        """The boards still to play, a little at a time. Those with the same pod may share a block."""
        origin, boards = self._origin, self._round.boards
        for stretch in self._schedule.stretches(range(boards.start - origin, boards.stop - origin)):
            first = stretch.boards.start + origin
            by_pod = defaultdict(list)
            for board in self._store.unplayed(range(first, stretch.boards.stop + origin)):
                by_pod[stretch.pods[board - first]].append(board)
            yield from by_pod.items()
