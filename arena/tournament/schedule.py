"""Who meets on each board, and in which order. It depends on the size of the field and the board alone."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from itertools import combinations, permutations
from math import ceil
from typing import NamedTuple, TypeAlias

from arena.rules.cards import SEATINGS

# Places in the field, in the order of their chairs.
Chairs: TypeAlias = tuple[int, ...]

MAX_POD = 8
# Pods are drawn afresh after 1, 4, 9... cycles: soon at first, so that a short run links the whole field,
# and then seldom, since each draw costs four process starts an entrant.
_LONGEST_DRAW_CYCLES = 400
_STRETCH = 10_000


class Stretch(NamedTuple):
    """Boards to be looked at together, and the pod that plays each."""

    boards: range
    pods: Sequence[object]


@cache
def _tables(size: int) -> list[Chairs]:
    """Every table of a small field, in an order that keeps appearances and meetings level all the way."""
    if size == 2:
        return [(0, 0, 1, 1)]
    if size == 3:
        return [(0, 0, 1, 2), (1, 1, 2, 0), (2, 2, 0, 1)]
    waiting: list[Chairs] = list(combinations(range(size), 4))
    seen: Counter[object] = Counter()
    ordered = []
    while waiting:
        table = min(
            waiting, key=lambda t: (sum(seen[p] for p in t), sum(seen[p] for p in combinations(t, 2)))
        )
        seen.update([*table, *combinations(table, 2)])
        waiting.remove(table)
        ordered.append(table)
    return ordered


@cache
def _seatings(size: int) -> list[Chairs]:
    """Every table in each of its six circular orders."""
    return [
        tuple(table[chair] for chair in SEATINGS[(lap + index) % 6])
        for lap in range(6)
        for index, table in enumerate(_tables(size))
    ]


class RoundRobin:
    """Up to eight entrants: every table of four, with copies filling the table for two or three."""

    def __init__(self, size: int) -> None:
        self._seatings = _seatings(size)

    def chairs(self, board: int) -> Chairs:
        return self._seatings[board % len(self._seatings)]

    def stretches(self, boards: range) -> Iterator[Stretch]:
        for start in boards[::_STRETCH]:
            stretch = range(start, min(start + _STRETCH, boards.stop))
            yield Stretch(stretch, [0] * len(stretch))


class Pods:
    """A larger field, drawn again and again into pods of four to eight that each play a round-robin.

    A cycle has as many boards as there are entrants, and each pod plays as many of them as it has members.
    The pods take the boards in turn, so that appearances are level wherever a tournament stops.
    """

    def __init__(self, size: int) -> None:
        count = ceil(size / MAX_POD)
        self._size = size
        self._pod_sizes = [size // count + (pod < size % count) for pod in range(count)]
        self._cycle = [
            (p, turn) for turn in range(MAX_POD) for p in range(count) if turn < self._pod_sizes[p]
        ]
        self._starts = [0]
        self._draws: list[list[list[int]]] = []
        self._meetings = [[0.0] * size for _ in range(size)]

    def chairs(self, board: int) -> Chairs:
        draw = self._draw_of(board)
        cycle, place = divmod(board - self._starts[draw], self._size)
        pod, turn = self._cycle[place]
        members = self._draws[draw][pod]
        return tuple(members[chair] for chair in RoundRobin(len(members)).chairs(cycle * len(members) + turn))

    def stretches(self, boards: range) -> Iterator[Stretch]:
        start = boards.start
        while start < boards.stop:
            draw = self._draw_of(start)
            stretch = range(start, min(self._starts[draw + 1], boards.stop))
            yield Stretch(stretch, [(draw, self._cycle[board % self._size][0]) for board in stretch])
            start = stretch.stop

    def _draw_of(self, board: int) -> int:
        while self._starts[-1] <= board:
            cycles = min((len(self._draws) + 1) ** 2, _LONGEST_DRAW_CYCLES)
            self._draws.append(self._draw(cycles))
            self._starts.append(self._starts[-1] + cycles * self._size)
        return bisect_right(self._starts, board) - 1

    def _draw(self, cycles: int) -> list[list[int]]:
        """The pods pick in turn, each taking whoever has met its members least."""
        # The first in this order found the pods. Were it regular, some would be kept apart in every draw.
        draw = len(self._draws)
        free = sorted(range(self._size), key=lambda entrant: sha256(b"%d %d" % (draw, entrant)).digest())
        pods: list[list[int]] = [[] for _ in self._pod_sizes]
        for number, _ in self._cycle:
            pod = pods[number]
            pod.append(min(free, key=lambda entrant: sum(self._meetings[entrant][other] for other in pod)))
            free.remove(pod[-1])
        for pod in pods:
            for one, other in permutations(pod, 2):
                self._meetings[one][other] += cycles / (len(pod) - 1)
        return pods


@cache
def companions(size: int) -> list[Chairs]:
    """Every way for a comparison's field to fill the three other chairs, with copies if it is too small."""
    if size < 3:
        return sorted(set(permutations((0, 0, size - 1))) | set(permutations((0, size - 1, size - 1))))
    return list(permutations(range(size), 3))


def schedule_for(size: int) -> RoundRobin | Pods:
    return RoundRobin(size) if size <= MAX_POD else Pods(size)
