"""The boards that are neither stored nor in a worker's hands."""

from collections.abc import Iterator


class Backlog:
    """Reads ahead only as far as the next block needs, so its memory does not grow with the tournament."""

    def __init__(self, groups: Iterator[tuple[object, list[int]]], size: int) -> None:
        self._groups = groups
        self._ready: dict[object, list[int]] = {}
        self._size = size

    def __len__(self) -> int:
        return self._size

    def take(self, wanted: int) -> tuple[object, list[int]]:
        """Up to this many of the earliest boards of one pod, and that pod."""
        while sum(map(len, self._ready.values())) < wanted and len(self._ready) < 2:
            group = next(self._groups, None)
            if group is None:
                break
            self._ready.setdefault(group[0], []).extend(group[1])
        pod = min(self._ready, key=lambda candidate: self._ready[candidate][0])
        waiting = self._ready.pop(pod)
        if waiting[wanted:]:
            self._ready[pod] = waiting[wanted:]
        self._size -= len(waiting[:wanted])
        return pod, waiting[:wanted]

    def put_back(self, pod: object, boards: list[int]) -> None:
        if boards:
            self._ready[pod] = sorted(boards + self._ready.get(pod, []))
            self._size += len(boards)
