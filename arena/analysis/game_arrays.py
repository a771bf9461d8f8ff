"""The stored games as arrays, a few thousand sittings at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arena.analysis.ratings.sittings import Integers, by_name
from arena.records.record import LEGS
from arena.records.store import Store
from arena.records.store.game_tables import GameRow
from arena.records.store.games import ALL_BOARDS
from arena.records.store.summaries import game_columns, last_board_played

_SITTINGS_AT_ONCE = 5_000
_COLUMNS = [name for name in GameRow._fields if name.startswith(("entrant", "score", "tricks"))]
_COLUMNS += ["board", "contract", "declarers", "dealer", "length(call_log)"]


@dataclass(frozen=True)
class GameArrays:
    """Some games, with an array for each fact. The first four are indexed by sitting, leg and seat."""

    entrants: Integers
    scores: Integers
    tricks: Integers
    highest_calls: Integers
    auctions: NDArray[np.uint8]  # by sitting, leg and turn: the call log, padded with zeros
    contracts: Integers  # these have one column, to line up with the seats
    declarers: Integers
    dealers: Integers
    boards: Integers  # one for each sitting
    # For every call that was made, who made it and what it was.
    speakers: Integers
    calls: Integers

    @property
    def is_declarer(self) -> Integers:
        return self.declarers >> np.arange(4) & 1

    def of_sittings(self, chosen: NDArray[np.bool_]) -> Self:
        """The calls, which are not held by sitting, all stay."""
        by_sitting = [name for name in vars(self) if name not in ("speakers", "calls")]
        return replace(self, **{name: getattr(self, name)[chosen] for name in by_sitting})


def game_arrays(store: Store, boards: range = ALL_BOARDS) -> Iterator[GameArrays]:
    rounds = store.rounds()
    first = max(boards.start, rounds[0].first_board if rounds else 1)
    stop = min(boards.stop, last_board_played(store) + 1)
    most_arms = max((len(round_.entrants) for round_ in rounds if round_.companions), default=1)
    step = _SITTINGS_AT_ONCE // most_arms
    for start in range(first, stop, step):
        yield _arrays(store, range(start, min(start + step, stop)))


def _arrays(store: Store, boards: range) -> GameArrays:
    columns = by_name(game_columns(store, _COLUMNS, boards), _COLUMNS)

    def named(prefix: str) -> Integers:
        return columns(prefix).reshape(-1, LEGS, columns(prefix).shape[1])

    log = np.frombuffer(b"".join(game_columns(store, ["call_log"], boards)), np.uint8).astype(np.int64)
    entrants, calls_made = named("entrant"), columns("length(call_log)").ravel()
    seats = 4 * np.repeat(np.arange(len(calls_made)), calls_made) + (log >> 6)
    highest = np.zeros(entrants.size, np.int64)
    np.maximum.at(highest, seats, log & 63)
    auctions = np.zeros((len(calls_made), calls_made.max(initial=1)), np.uint8)
    auctions[np.arange(auctions.shape[1]) < calls_made[:, None]] = log
    return GameArrays(
        entrants,
        named("score"),
        named("tricks"),
        highest.reshape(entrants.shape),
        auctions.reshape(-1, LEGS, auctions.shape[1]),
        named("contract"),
        named("declarers"),
        named("dealer"),
        named("board")[:, 0, 0],
        entrants.ravel()[seats],
        log & 63,
    )
