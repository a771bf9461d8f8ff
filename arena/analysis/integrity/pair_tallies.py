"""Sums for every pair of entrants. Pairs grow as a square, so a long competition's oldest are left out."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from arena.analysis.game_arrays import GameArrays
from arena.analysis.ratings.matrices import MOST_DENSE
from arena.analysis.ratings.sittings import Integers, Sittings
from arena.analysis.tallies import Tally
from arena.records.record import LEGS
from arena.rules import Contract

# Those in which every trick is played, and the defenders want them.
_FOR_TRICKS = [contract for contract in Contract if 0 < contract.tricks < 13]


class PairTallies:
    """Covers the latest boards in which no more than `MOST_DENSE` entrants played, numbered anew from 0."""

    def __init__(self, sittings: Sittings, names: Mapping[int, str]) -> None:
        last_seen = np.zeros(max(names, default=0) + 1, np.int64)
        np.maximum.at(last_seen, sittings.entrants, sittings.board[:, None])
        too_old = int(np.sort(last_seen)[-MOST_DENSE - 1]) if len(last_seen) > MOST_DENSE else 0
        self.first_board = max(too_old + 1, int(sittings.board[0]) if len(sittings) else 1)
        self._ids = np.flatnonzero(last_seen > too_old)
        recent = sittings[sittings.board > too_old]
        self.sittings = replace(recent, entrants=np.searchsorted(self._ids, recent.entrants))
        self.names = {number: names[entrant] for number, entrant in enumerate(self._ids.tolist())}
        pairs = (len(self._ids), len(self._ids))
        # With a board's games g and pence p as partners: the sums of g, p, g², gp and p².
        self.partnerships = Tally(pairs, 5)
        # The same by defender and declarer, where p is his tricks less the mean of the defenders'.
        self.defences = Tally(pairs, 5)

    def add(self, games: GameArrays) -> None:
        is_covered = games.boards >= self.first_board
        if is_covered.any():
            covered = games.of_sittings(is_covered)
            self._add_partnerships(covered)
            self._add_defences(covered)

    def _chairs(self, games: GameArrays) -> Integers:
        return np.searchsorted(self._ids, games.entrants[:, 0])

    def _add_partnerships(self, games: GameArrays) -> None:
        legs = np.arange(LEGS)
        is_declarer, chairs = games.is_declarer, self._chairs(games)
        for one, other in combinations(range(4), 2):
            together = is_declarer[:, legs, (one + legs) % 4] & is_declarer[:, legs, (other + legs) % 4]
            count = together.sum(axis=1)
            pence = (together * games.scores[:, legs, (one + legs) % 4]).sum(axis=1)
            pair = np.sort(chairs[:, [one, other]])
            self.partnerships.add((pair[:, 0], pair[:, 1]), count, pence, count**2, count * pence, pence**2)

    def _add_defences(self, games: GameArrays) -> None:
        legs = np.arange(LEGS)[:, None]
        seats = (np.arange(4) + legs) % 4  # by leg and chair
        # These three are by sitting, leg and chair.
        declares = games.is_declarer[:, legs, seats]
        tricks = games.tricks[:, legs, seats]
        defends = (1 - declares) * np.isin(games.contracts, _FOR_TRICKS)
        defenders = np.maximum(defends.sum(axis=2, keepdims=True), 1)
        share = (defends * tricks).sum(axis=2, keepdims=True) / defenders
        chairs = self._chairs(games)
        # The rest are by sitting, defender's chair and declarer's chair.
        are_rivals = chairs[:, :, None] != chairs[:, None, :]
        count = are_rivals * (defends.swapaxes(1, 2) @ declares)
        above = are_rivals * ((defends * (tricks - share)).swapaxes(1, 2) @ declares)
        pairs = (chairs[:, :, None], chairs[:, None, :])
        self.defences.add(pairs, count, above, count**2, count * above, above**2)
