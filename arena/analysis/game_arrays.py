"""The stored games as arrays, a few thousand sittings at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from arena.analysis.sittings import Integers
from arena.records.record import LEGS
from arena.records.store import Store

_BOARDS_AT_ONCE = 5_000
_COLUMNS = (
    "entrant_n, entrant_e, entrant_s, entrant_w, score_n, score_e, score_s, score_w,"
    " contract, declarers, dealer, length(call_log), tricks_n, tricks_e, tricks_s, tricks_w"
)


@dataclass(frozen=True)
class GameArrays:
    """The first four are indexed by sitting, leg and seat."""

    entrants: Integers
    scores: Integers
    tricks: Integers
    highest_calls: Integers
    contracts: Integers  # these have one column, to line up with the seats
    declarers: Integers
    dealers: Integers
    # For every call that was made, who made it and what it was.
    speakers: Integers
    calls: Integers

    @property
    def is_declarer(self) -> Integers:
        return self.declarers >> np.arange(4) & 1


def game_arrays(store: Store) -> Iterator[GameArrays]:
    (last,) = store.db.execute("SELECT coalesce(max(board), 0) FROM sitting").fetchone()
    in_order = "WHERE board > ? AND board <= ? ORDER BY board, arm, leg"
    for start in range(0, last, _BOARDS_AT_ONCE):
        boards = (start, start + _BOARDS_AT_ONCE)
        rows = store.db.execute(f"SELECT {_COLUMNS} FROM game JOIN deal USING (board) {in_order}", boards)
        table = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, LEGS, 16)
        logs = b"".join(
            chain.from_iterable(store.db.execute(f"SELECT call_log FROM game {in_order}", boards))
        )
        log = np.frombuffer(logs, np.uint8).astype(np.int64)
        entrants = table[:, :, 0:4]
        seats = 4 * np.repeat(np.arange(LEGS * len(table)), table[:, :, 11].ravel()) + (log >> 6)
        highest = np.zeros(entrants.size, np.int64)
        np.maximum.at(highest, seats, log & 63)
        yield GameArrays(
            entrants,
            table[:, :, 4:8],
            table[:, :, 12:16],
            highest.reshape(entrants.shape),
            table[:, :, 8:9],
            table[:, :, 9:10],
            table[:, :, 10:11],
            entrants.ravel()[seats],
            log & 63,
        )
