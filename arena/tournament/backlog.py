"""The boards of a round that are neither stored nor in a worker's hands."""

from collections.abc import Iterable, Iterator, Mapping

# Boards in their order, and the pod of each.
Taken = dict[int, object]


class Backlog:
    """It reads ahead only as far as the next block needs, so its memory does not grow with the tournament."""

    def __init__(self, groups: Iterator[tuple[object, list[int]]], size: int) -> None:
        self._groups = groups
        self._ready: dict[object, list[int]] = {}
        self._size = size

    def __len__(self) -> int:
        return self._size

    def take(self, wanted: int, spans_pods: bool = False) -> Taken:
        """Up to this many of the earliest boards: those of one pod, unless the block may span pods."""
        while sum(map(len, self._ready.values())) < wanted and (spans_pods or len(self._ready) < 2):
            group = next(self._groups, None)
            if group is None:
                break
            self._ready.setdefault(group[0], []).extend(group[1])
        pods = list(self._ready) if spans_pods else [min(self._ready, key=lambda pod: min(self._ready[pod]))]
        waiting = {board: pod for pod in pods for board in self._ready.pop(pod)}
        boards = sorted(waiting)
        self._size -= len(boards)
        self.put_back(waiting, boards[wanted:])
        return {board: waiting[board] for board in boards[:wanted]}

    def put_back(self, taken: Mapping[int, object], boards: Iterable[int]) -> None:
        for board in boards:
            self._ready.setdefault(taken[board], []).append(board)
            self._size += 1
