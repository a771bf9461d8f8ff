"""Counts and sums over all the games, for each entrant."""

from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from arena.analysis.game_arrays import GameArrays, game_arrays
from arena.analysis.ratings.sittings import Floats, Integers
from arena.records.record import LEGS
from arena.records.store import Store
from arena.records.store.games import ALL_BOARDS
from arena.rules import Call, Contract, Role


class Tally:
    """For each cell of a table, the sums of a few values."""

    def __init__(self, shape: tuple[int, ...], values: int) -> None:
        self._shape = shape
        self.sums: Floats = np.zeros((*shape, values))

    def add(self, cells: tuple[Integers, ...], *values: ArrayLike) -> None:
        flat = np.ravel_multi_index(np.broadcast_arrays(*cells), self._shape)
        for column, value in enumerate(values):
            weights = np.broadcast_to(value, flat.shape).ravel()
            np.add.at(self.sums.reshape(-1), flat.ravel() * len(values) + column, weights.astype(float))


class Tallies:
    """Sums over all games. The first index of each is an entrant's id, and pence are without penalties."""

    def __init__(self, size: int) -> None:
        self.calls = Tally((size, len(Call)), 1)
        # Games, games won and pence.
        self.contracts = Tally((size, len(Contract), len(Role)), 3)
        self.seats = Tally((size, 4), 3)
        self.places = Tally((size, 4), 3)
        # By a rival's call with a hand that was passed: hands, and how many pence better the rival did.
        self.passes = Tally((size, len(Call)), 2)

    def take_in(self, earlier: "Tallies") -> None:
        """Adds the sums of other games, from when the store may have had another number of entrants."""
        for name, tally in vars(self).items():
            sums = getattr(earlier, name).sums[: len(tally.sums)]
            tally.sums[: len(sums)] += sums

    def add(self, games: GameArrays) -> None:
        who, pence = games.entrants, games.scores
        self.calls.add((games.speakers, games.calls), 1)
        declaring = np.where(games.contracts == Contract.PROP_AND_COP, Role.PARTNER, Role.CALLER)
        others = np.where(games.declarers, Role.DEFENDER, Role.ALL_PASSED)
        roles = np.where(games.is_declarer, declaring, others)
        results = (1, pence > 0, pence)
        self.contracts.add((who, games.contracts, roles), *results)
        self.seats.add((who, np.arange(4)), *results)
        self.places.add((who, (np.arange(4) - games.dealers - 1) % 4), *results)
        self._add_passes(games)

    def _add_passes(self, games: GameArrays) -> None:
        who, pence, called = games.entrants, games.scores, games.highest_calls
        # A hand that several rivals called counts once, shared between them.
        rivals_called = sum((called[:, [leg]] > 0) & (who[:, [leg]] != who) for leg in range(LEGS))
        share = 1 / np.maximum(rivals_called, 1)
        for own, other in permutations(range(LEGS), 2):
            rows = (called[:, own] == 0) & (called[:, other] > 0) & (who[:, own] != who[:, other])
            weight, forgone = share[:, own][rows], (pence[:, other] - pence[:, own])[rows]
            self.passes.add((who[:, own][rows], called[:, other][rows]), weight, weight * forgone)


class RunningTallies:
    """For a server that is asked all term. It reads the games of a round that is over only once."""

    def __init__(self) -> None:
        self._settled = Tallies(0)
        self._next_board = 1

    def up_to_date(self, store: Store, size: int) -> Tallies:
        open_rounds = [round_ for round_ in store.rounds() if not round_.is_revealed]
        first_open = open_rounds[0].first_board if open_rounds else store.boards_planned() + 1
        self._settled = self._with(store, size, range(self._next_board, first_open))
        self._next_board = first_open
        return self._with(store, size, range(first_open, ALL_BOARDS.stop))

    def _with(self, store: Store, size: int, boards: range) -> Tallies:
        tallies = Tallies(size)
        tallies.take_in(self._settled)
        for games in game_arrays(store, boards):
            tallies.add(games)
        return tallies
