"""Counts and sums over all the games, for each entrant."""

from itertools import combinations, permutations

import numpy as np
from numpy.typing import ArrayLike

from arena.analysis.game_arrays import GameArrays
from arena.analysis.ratings.sittings import Floats, Integers
from arena.records.record import LEGS
from arena.rules import Call, Contract, Role

# Those in which every trick is played, and the defenders want them.
_FOR_TRICKS = [contract for contract in Contract if 0 < contract.tricks < 13]


class Tally:
    """For each cell of a table, the sums of a few values."""

    def __init__(self, shape: tuple[int, ...], values: int) -> None:
        self._shape = shape
        self.sums: Floats = np.zeros((*shape, values))

    def add(self, cells: tuple[Integers, ...], *values: ArrayLike) -> None:
        flat = np.ravel_multi_index(np.broadcast_arrays(*cells), self._shape)
        for column, value in enumerate(values):
            weights = np.broadcast_to(value, flat.shape).ravel()
            summed = np.bincount(flat.ravel(), weights, int(np.prod(self._shape)))
            self.sums[..., column] += summed.reshape(self._shape)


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
        # With a board's games g and pence p as partners: the sums of g, p, g², gp and p².
        self.partnerships = Tally((size, size), 5)
        # The same by defender and declarer, where p is his tricks less the mean of the defenders'.
        self.defences = Tally((size, size), 5)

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
        self._add_partnerships(games)
        self._add_defences(games)

    def _add_passes(self, games: GameArrays) -> None:
        who, pence, called = games.entrants, games.scores, games.highest_calls
        # A hand that several rivals called counts once, shared between them.
        rivals_called = sum((called[:, [leg]] > 0) & (who[:, [leg]] != who) for leg in range(LEGS))
        share = 1 / np.maximum(rivals_called, 1)
        for own, other in permutations(range(LEGS), 2):
            rows = (called[:, own] == 0) & (called[:, other] > 0) & (who[:, own] != who[:, other])
            weight, forgone = share[:, own][rows], (pence[:, other] - pence[:, own])[rows]
            self.passes.add((who[:, own][rows], called[:, other][rows]), weight, weight * forgone)

    def _add_partnerships(self, games: GameArrays) -> None:
        legs = np.arange(LEGS)
        is_declarer, chairs = games.is_declarer, games.entrants[:, 0]
        for one, other in combinations(range(4), 2):
            together = is_declarer[:, legs, (one + legs) % 4] & is_declarer[:, legs, (other + legs) % 4]
            count = together.sum(axis=1)
            pence = (together * games.scores[:, legs, (one + legs) % 4]).sum(axis=1)
            pair = np.sort(chairs[:, [one, other]])
            self.partnerships.add((pair[:, 0], pair[:, 1]), count, pence, count**2, count * pence, pence**2)

    def _add_defences(self, games: GameArrays) -> None:
        legs = np.arange(LEGS)[:, None]
        by_chair = (slice(None), legs, (np.arange(4) + legs) % 4)
        declares, tricks, chairs = games.is_declarer[by_chair], games.tricks[by_chair], games.entrants[:, 0]
        defends = (1 - declares) * np.isin(games.contracts, _FOR_TRICKS)
        share = (defends * tricks).sum(axis=2, keepdims=True) / np.maximum(
            defends.sum(axis=2, keepdims=True), 1
        )
        are_rivals = chairs[:, :, None] != chairs[:, None, :]
        count = are_rivals * (defends.swapaxes(1, 2) @ declares)
        above = are_rivals * ((defends * (tricks - share)).swapaxes(1, 2) @ declares)
        pairs = (chairs[:, :, None], chairs[:, None, :])
        self.defences.add(pairs, count, above, count**2, count * above, above**2)
