"""Why one bot of a comparison did better: each pair of games is charged to where they part."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from arena.analysis.partings import parting_of
from arena.analysis.ratings.fit import paired_reach, tidy
from arena.records.record import LEGS, GameRecord, seat_of


@dataclass(frozen=True)
class Reason:
    """`difference` is in pence a game over all the games, so the reasons add up to the whole difference."""

    what: str
    games: int
    difference: float
    low: float | None
    high: float | None
    board: int  # where it counted for most


def reasons_in(records: Iterable[GameRecord], boards: int) -> list[Reason]:
    """Largest first. `records` are both arms of the boards from 1 to `boards`, in the store's order."""
    games, gaps = Counter[str](), defaultdict[str, Counter[int]](Counter)
    for board, group in groupby(records, lambda record: record.board or 0):
        played = list(group)
        for new, old in zip(played[:LEGS], played[LEGS:], strict=True):
            if parting := parting_of(new, old):
                seat = seat_of(0, new.leg)
                games[parting.what] += 1
                gaps[parting.what][board] += new.total(seat) - old.total(seat)
    found = [_reason(what, count, gaps[what], boards) for what, count in games.items()]
    return sorted(found, key=lambda reason: (-abs(reason.difference), -reason.games, reason.what))


def _reason(what: str, games: int, gaps: Counter[int], boards: int) -> Reason:
    by_board = np.pad(np.array(list(gaps.values())) / LEGS, (0, boards - len(gaps)))
    mean = tidy(by_board.mean())
    example = max(gaps, key=lambda board: gaps[board] * mean if mean else abs(gaps[board]))
    if boards < 2:
        return Reason(what, games, mean, None, None, example)
    reach = paired_reach(by_board, len(gaps))
    return Reason(what, games, mean, tidy(mean - reach), tidy(mean + reach), example)
