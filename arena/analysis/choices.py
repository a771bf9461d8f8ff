"""Each bot's call with a hand, held against each rival's call with the same hand after the same calls."""

from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np

from arena.analysis.game_arrays import GameArrays
from arena.analysis.ratings.fit import tidy
from arena.analysis.ratings.sittings import Floats, Integers
from arena.intervals import error_of_mean, half_width
from arena.records.record import LEGS
from arena.rules import Call

_FEWEST_HANDS = 10  # for an interval
_CODES_FOR_A_SEAT = 64  # an entry of the call log is the seat times this, plus the call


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


class _Calls(NamedTuple):
    """One call from each of some sittings. Each array has a value for each of them."""

    entrant: Integers
    call: Integers
    pence: Integers


def _calls_at(games: GameArrays, sittings: Integers, leg: int, turns: Integers) -> _Calls:
    entries = games.auctions[sittings, leg, turns].astype(np.int64)
    seats, calls = np.divmod(entries, _CODES_FOR_A_SEAT)
    return _Calls(games.entrants[sittings, leg, seats], calls, games.scores[sittings, leg, seats])


class ChoiceTally:
    """It keeps only the cells that occur, since a long competition has thousands of versions."""

    def __init__(self, size: int) -> None:
        self._shape = (size, size, len(Call), len(Call))  # entrant, rival, its call, the rival's call
        self._cells: Integers = np.zeros(0, np.int64)
        self._sums: Floats = np.zeros((3, 0))  # hands, pence, and their squares

    def add(self, games: GameArrays) -> None:
        cells, sums = [self._cells], [self._sums]
        for leg, other_leg in permutations(range(LEGS), 2):
            # Only where two auctions first part did both seats have the same choice to make.
            differs = games.auctions[:, leg] != games.auctions[:, other_leg]  # by sitting and turn
            sittings = np.flatnonzero(differs.any(axis=1))
            turns = differs[sittings].argmax(axis=1)
            own = _calls_at(games, sittings, leg, turns)
            rival = _calls_at(games, sittings, other_leg, turns)
            are_rivals = own.entrant != rival.entrant
            cell = np.ravel_multi_index((own.entrant, rival.entrant, own.call, rival.call), self._shape)
            gain = (own.pence - rival.pence)[are_rivals].astype(float)
            cells.append(cell[are_rivals])
            sums.append(np.array([np.ones_like(gain), gain, gain**2]))
        self._cells, places = np.unique(np.concatenate(cells), return_inverse=True)
        self._sums = np.array([np.bincount(places, values) for values in np.hstack(sums)])

    def of(self, entrant: int, names: dict[int, str]) -> list[Choice]:
        """Those that moved most pence come first."""
        each = int(np.prod(self._shape[1:]))
        start, stop = np.searchsorted(self._cells, [entrant * each, (entrant + 1) * each])
        hands, pence, squares = self._sums[:, start:stop]
        _, rivals, calls, rival_calls = np.unravel_index(self._cells[start:stop], self._shape)
        mean = pence / hands
        scatter = np.maximum(squares - pence * mean, 0)
        freedom = np.maximum(hands - 1, 1)
        margin = half_width(error_of_mean(scatter, freedom, hands), freedom)
        choices = []
        for at in np.argsort(-np.abs(pence), kind="stable"):
            has_interval = hands[at] >= _FEWEST_HANDS
            choice = Choice(
                call=str(Call(calls[at])),
                rival=names[rivals[at]],
                rival_call=str(Call(rival_calls[at])),
                hands=int(hands[at]),
                difference=tidy(mean[at]),
                low=tidy(mean[at] - margin[at]) if has_interval else None,
                high=tidy(mean[at] + margin[at]) if has_interval else None,
            )
            choices.append(choice)
        return choices
