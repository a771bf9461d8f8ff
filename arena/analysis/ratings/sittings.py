"""The evidence for ratings: each table's four games of a board, summed by chair."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import chain, combinations
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.records.store import Store
from arena.records.store.game_tables import SittingRow
from arena.records.store.games import ALL_BOARDS
from arena.records.store.summaries import sitting_columns

Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Sittings:
    """A row for each sitting, in board order. The two-dimensional arrays have a column for each chair."""

    board: Integers
    entrants: Integers
    scores: Integers
    penalties: Integers
    faults: Integers
    squares: Integers

    def __len__(self) -> int:
        return len(self.board)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    def who_played(self) -> set[int]:
        return set(np.flatnonzero(np.bincount(self.entrants.ravel())).tolist())

    def is_first_copy(self) -> NDArray[np.bool_]:
        """Which chairs count an entrant once for each sitting, however many copies of it sat."""
        is_first = np.ones(self.entrants.shape, bool)
        for earlier, later in combinations(range(self.entrants.shape[1]), 2):
            is_first[:, later] &= self.entrants[:, later] != self.entrants[:, earlier]
        return is_first


def by_name(values: Iterable[int], columns: Sequence[str]) -> Callable[[str], Integers]:
    """Takes rows of these columns as one stream. The result gives the columns whose names have a prefix."""
    table = np.fromiter(values, np.int64).reshape(-1, len(columns))

    def named(prefix: str) -> Integers:
        places = [place for place, name in enumerate(columns) if name.startswith(prefix)]
        return table[:, places[0] : places[-1] + 1]

    return named


def load_sittings(store: Store, boards: range | list[range] = ALL_BOARDS) -> Sittings:
    """`boards` may be several stretches, in order."""
    stretches = [boards] if isinstance(boards, range) else boards
    columns = [name for name in SittingRow._fields if name not in ("arm", "block")]
    values = chain.from_iterable(sitting_columns(store, columns, stretch) for stretch in stretches if stretch)
    named = by_name(values, columns)
    # Even at the highest stakes these fit in half the room, which matters to a server that keeps them.
    arrays: list[Any] = [
        named(prefix).astype(np.int32) for prefix in ("entrant", "score", "penalty", "faults")
    ]
    return Sittings(*[named("board")[:, 0].copy(), *arrays, named("squares")[:, 0].copy()])
