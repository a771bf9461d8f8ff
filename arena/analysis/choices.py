"""Each bot's call with a hand, held against each rival's call with the same hand after the same calls."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy.special import stdtrit

from arena.analysis.game_arrays import GameArrays
from arena.analysis.ratings.fit import tidy
from arena.analysis.ratings.sittings import Floats, Integers
from arena.records.record import LEGS
from arena.rules import Call

_FEWEST_HANDS = 10  # for an interval


@dataclass(frozen=True)
class Choice:
    """`difference` is the bot's pence less the rival's, for each of these hands."""

    call: str
    rival: str
    rival_call: str
    hands: int
    difference: float
    low: float | None
    high: float | None


class ChoiceTally:
    """It keeps only the cells that occur, since a long competition has thousands of versions."""

    def __init__(self, size: int) -> None:
        self._shape = (size, size, len(Call), len(Call))
        self._cells: Integers = np.zeros(0, np.int64)
        self._sums: Floats = np.zeros((3, 0))  # hands, pence, and their squares

    def add(self, games: GameArrays) -> None:
        cells, sums = [self._cells], [self._sums]
        for own, other in permutations(range(LEGS), 2):
            # Only where two auctions first part did both seats have the same choice to make.
            differs = games.auctions[:, own] != games.auctions[:, other]
            sittings = np.flatnonzero(differs.any(1))
            legs = [[own], [other]]
            entries = games.auctions[sittings, legs, differs[sittings].argmax(1)]
            who, pence = (values[sittings, legs, entries >> 6] for values in (games.entrants, games.scores))
            rows = who[0] != who[1]
            cells.append(np.ravel_multi_index((*who[:, rows], *entries[:, rows] & 63), self._shape))
            sums.append((pence[0] - pence[1])[rows].astype(float) ** np.arange(3)[:, None])
        self._cells, places = np.unique(np.concatenate(cells), return_inverse=True)
        self._sums = np.array([np.bincount(places, values) for values in np.hstack(sums)])

    def of(self, entrant: int, names: dict[int, str]) -> list[Choice]:
        """Those that moved most pence come first."""
        each = int(np.prod(self._shape[1:]))
        start, stop = np.searchsorted(self._cells, [entrant * each, (entrant + 1) * each])
        hands, pence, squares = self._sums[:, start:stop]
        _, rivals, calls, rival_calls = np.unravel_index(self._cells[start:stop], self._shape)
        mean, freedom = pence / hands, np.maximum(hands - 1, 1)
        reach = stdtrit(freedom, 0.975) * np.sqrt(np.maximum(squares - pence * mean, 0) / freedom / hands)
        return [
            Choice(
                str(Call(calls[n])),
                names[rivals[n]],
                str(Call(rival_calls[n])),
                int(hands[n]),
                tidy(mean[n]),
                *(tidy(mean[n] + sign * reach[n]) if hands[n] >= _FEWEST_HANDS else None for sign in (-1, 1)),
            )
            for n in np.argsort(-np.abs(pence), kind="stable")
        ]
