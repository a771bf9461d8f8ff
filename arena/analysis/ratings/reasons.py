"""Why one bot of a comparison did better: each pair of games is charged to where they part."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arena.analysis.first_difference import first_difference
from arena.analysis.ratings.fit import MIN_BOARDS, tidy
from arena.intervals import half_width_of_mean
from arena.records.record import LEGS, GameRecord, seat_of

# A reason that has this share of the games that differed is worth a row, even if it could be chance.
_COMMON_SHARE = 0.05


@dataclass(frozen=True)
class Reason:
    """`difference` is in pence a game over all the games, so the reasons add up to the whole difference."""

    what: str
    games: int
    difference: float
    low: float | None
    high: float | None
    board: int  # where it counted for most
    leg: int
    move: int  # at which that leg's two games part
    too_few_boards: bool  # it changed the pence on too few for its interval to be trusted
    clear: bool  # it has enough boards, and its interval is clear of zero
    parts: list["Reason"] = field(default_factory=list)  # the small reasons that were joined to make it


class _Parting(NamedTuple):
    """A pair of games that differed."""

    gap: int
    leg: int
    move: int


@dataclass
class _Tally:
    """The games that parted in one way."""

    kin: str | None
    games: int = 0
    gaps: Counter[int] = field(default_factory=Counter)  # NEW's pence less OLD's, by board
    partings: defaultdict[int, list[_Parting]] = field(default_factory=lambda: defaultdict(list))  # by board


def reasons_in(records: Iterable[GameRecord], boards: int) -> list[Reason]:
    """Best supported first. `records` are both arms of the boards from 1 to `boards`, in order."""
    tallies = _tallies(records)
    common = max(MIN_BOARDS, _COMMON_SHARE * sum(tally.games for tally in tallies.values()))
    found: list[Reason] = []
    small = defaultdict[str, list[Reason]](list)
    for what, tally in tallies.items():
        reason = _reason(what, tally, boards)
        if tally.kin is None or reason.clear or reason.games >= common:
            found.append(reason)
        else:
            small[tally.kin].append(reason)

    kin_with_a_row = {tallies[reason.what].kin for reason in found}
    for kin, parts in small.items():
        what = f"other {kin}" if kin in kin_with_a_row else kin
        found.append(parts[0] if len(parts) == 1 else _joined(what, parts, tallies, boards))
    return sorted(found, key=_order)


def _tallies(records: Iterable[GameRecord]) -> dict[str, _Tally]:
    tallies: dict[str, _Tally] = {}
    for board, group in groupby(records, lambda record: record.board or 0):
        played = list(group)
        for new, old in zip(played[:LEGS], played[LEGS:], strict=True):
            difference = first_difference(new, old)
            if difference is None:
                continue
            seat = seat_of(0, new.leg)
            tally = tallies.setdefault(difference.what, _Tally(difference.kin))
            tally.games += 1
            gap = new.total(seat) - old.total(seat)
            tally.gaps[board] += gap
            tally.partings[board].append(_Parting(gap, new.leg, difference.move))
    return tallies


def _joined(what: str, parts: list[Reason], tallies: dict[str, _Tally], boards: int) -> Reason:
    whole = _Tally(kin=None)
    for part in parts:
        whole.games += part.games
        whole.gaps.update(tallies[part.what].gaps)
        for board, partings in tallies[part.what].partings.items():
            whole.partings[board] += partings
    return replace(_reason(what, whole, boards), parts=sorted(parts, key=_order))


def _reason(what: str, tally: _Tally, boards: int) -> Reason:
    gaps = tally.gaps
    by_board = np.pad(np.array(list(gaps.values())) / LEGS, (0, boards - len(gaps)))
    mean = tidy(by_board.mean())

    def weight(gap: int) -> float:
        return gap * mean if mean else abs(gap)

    board = max(gaps, key=lambda board: weight(gaps[board]))
    parting = max(tally.partings[board], key=lambda parting: weight(parting.gap))
    example = (board, parting.leg, parting.move)
    if boards < 2:
        return Reason(what, tally.games, mean, None, None, *example, too_few_boards=True, clear=False)
    half_width = half_width_of_mean(by_board.tolist(), informative=len(gaps))
    low, high = tidy(mean - half_width), tidy(mean + half_width)
    too_few_boards = int(np.count_nonzero(by_board)) < MIN_BOARDS
    clear = not too_few_boards and (low > 0 or high < 0)
    return Reason(what, tally.games, mean, low, high, *example, too_few_boards, clear)


def _order(reason: Reason) -> tuple[bool, bool, float, int, str]:
    """The clear ones, then those that could be chance, then those on too few boards. Each largest first."""
    return not reason.clear, reason.too_few_boards, -abs(reason.difference), -reason.games, reason.what
