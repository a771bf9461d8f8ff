"""The evidence for ratings: each table's four games of a board, summed by chair."""

from dataclasses import dataclass, fields
from itertools import chain
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.records.store import Store

Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]

_COLUMNS = 19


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

    def is_first_copy(self) -> NDArray[np.bool_]:
        """Which chairs count an entrant once for each sitting, however many copies of it sat."""
        same = self.entrants[:, :, None] == self.entrants[:, None, :]
        return np.asarray(~np.tril(same, -1).any(axis=2))


def load_sittings(store: Store, boards: range = range(1, 2**62)) -> Sittings:
    by_chair = [f"{name}_{chair}" for name in ("entrant", "score", "penalty", "faults") for chair in range(4)]
    rows = store.db.execute(
        f"SELECT board, arm, {', '.join(by_chair)}, squares FROM sitting"
        " WHERE board >= ? AND board < ? ORDER BY board, arm",
        (boards.start, boards.stop),
    )
    table = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, _COLUMNS)
    return Sittings(
        table[:, 0], table[:, 2:6], table[:, 6:10], table[:, 10:14], table[:, 14:18], table[:, 18]
    )
