"""Finds the games that are worth a look."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

from arena.records.record import GameRecord
from arena.rules import SEATS, Contract, Seat


class Pick(NamedTuple):
    """`swing` is the seat's pence less the mean that the same hand made in the board's other games."""

    record: GameRecord
    seat: Seat
    swing: float


@dataclass(frozen=True)
class Wanted:
    """Which games to find. With a bot, the other fields are about its seat. Won and lost need a bot."""

    bot: str | None = None
    contract: Contract | None = None
    role: str | None = None
    result: str | None = None
    fault: bool = False
    swing: float | None = None
    leg: int | None = None
    arm: int | None = None

    def seats(self, record: GameRecord) -> list[Seat]:
        """The seats by which a game qualifies."""
        game = record.game
        if self.contract not in (None, game.contract):
            return []
        if self.leg not in (None, record.leg) or self.arm not in (None, record.arm):
            return []
        if self.result in ("made", "failed") and game.made is not (self.result == "made"):
            return []
        return [
            seat
            for seat in SEATS
            if (self.bot is None or self.bot in record.players[seat : seat + 1])
            and (self.role is None or self.role == str(game.role(seat)))
            and (not self.fault or record.has_faulted(seat))
            and (self.result != "won" or record.total(seat) > 0)
            and (self.result != "lost" or record.total(seat) < 0)
        ]


def boards_in(records: Iterable[GameRecord]) -> Iterator[list[GameRecord]]:
    """Neighbouring games that have the same cards."""
    return (list(games) for _, games in groupby(records, key=lambda record: record.game.deal))


def swing_of(record: GameRecord, seat: Seat, board: Sequence[GameRecord]) -> float:
    others = [other.total(seat) for other in board if other is not record]
    return record.total(seat) - sum(others) / len(others) if others else 0.0


def pick_games(records: Iterable[GameRecord], wanted: Wanted, limit: int) -> list[Pick]:
    """The first that qualify or, if a swing is asked for, those with the largest."""
    picks = qualifying(records, wanted)
    if wanted.swing is None:
        return list(islice(picks, limit))
    return heapq.nlargest(limit, picks, key=lambda pick: abs(pick.swing))


def qualifying(records: Iterable[GameRecord], wanted: Wanted) -> Iterator[Pick]:
    """Each game that fits, by its seat with the largest swing. Of equals, that is a declarer's."""
    for board in boards_in(records):
        for record in board:
            picks = [Pick(record, seat, swing_of(record, seat, board)) for seat in wanted.seats(record)]
            if not picks:
                continue
            best = max(picks, key=lambda pick: (abs(pick.swing), pick.seat in pick.record.game.declarers))
            if abs(best.swing) >= (wanted.swing or 0):
                yield best
