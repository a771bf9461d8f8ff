"""A finished game, with who played it and what went wrong."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from arena.records.review import Review
from arena.rules import SEATS, FinishedGame, Game, Move, Seat, View

__all__ = ["LEGS", "Fault", "FaultKind", "GameRecord", "Metric", "Note", "seat_of"]

LEGS = 4


def seat_of(chair: int, leg: int) -> Seat:
    """A table's four players keep their chairs, and each leg moves them one seat to the left."""
    return SEATS[(chair + leg) % 4]


class EntrantRole(StrEnum):
    """What a bot is in a run for. Its name has no bearing on that."""

    RANKED = "ranked"
    HOUSE = "house"  # one of the yardsticks of a competition
    SUBSTITUTE = "substitute"  # takes spare chairs, and the seats of an entrant that is out
    COMPANION = "companion"  # sits with each of the bots that are being compared


class FaultKind(StrEnum):
    ILLEGAL = "illegal"
    MALFORMED = "malformed"
    TIMEOUT = "timeout"
    CRASH = "crash"
    MEMORY = "memory"


class Fault(NamedTuple):
    """`move` indexes `FinishedGame.moves`: the stand-in's first. Another program's record may lack it."""

    seat: Seat
    kind: str
    move: int | None = None
    detail: str = ""


class Note(NamedTuple):
    """What a bot said of its move, which `move` indexes in `FinishedGame.moves`."""

    seat: Seat
    move: int
    text: str


class Metric(NamedTuple):
    """A named number that a bot gave with its move, which `move` indexes in `FinishedGame.moves`."""

    seat: Seat
    move: int
    name: str
    value: float


class GameRecord(NamedTuple):
    """One game as it is stored or logged.

    Sequences of four are in the order N, E, S, W. A game from a book has no board, players or seeds.
    """

    game: FinishedGame
    board: int | None = None
    leg: int = 0
    arm: int = 0
    players: tuple[str, ...] = ()
    seeds: tuple[int, ...] = (0, 0, 0, 0)
    penalties: tuple[int, ...] = (0, 0, 0, 0)
    faults: tuple[Fault, ...] = ()
    notes: tuple[Note, ...] = ()
    review: Review | None = None
    roles: tuple[EntrantRole, ...] = ()  # none, if a log does not say
    metrics: tuple[Metric, ...] = ()

    def total(self, seat: Seat) -> int:
        """A seat's score and penalty together."""
        return self.game.scores[seat] + self.penalties[seat]

    def stand_in_from(self, seat: Seat) -> int | None:
        """The move at which the stand-in took a seat, if it did. A record that does not say when gives 0."""
        unsaid = 0 if self.penalties[seat] else None
        return min((fault.move or 0 for fault in self.faults if fault.seat is seat), default=unsaid)

    def has_faulted(self, seat: Seat) -> bool:
        return self.stand_in_from(seat) is not None

    def is_stand_in(self, seat: Seat, move: int) -> bool:
        """Whether the stand-in had the seat at this move."""
        first = self.stand_in_from(seat)
        return first is not None and move >= first

    def decisions(self) -> Iterator[tuple[View, Move]]:
        """Each move, after what its maker could see."""
        game = Game(self.game.deal, self.game.rules, self.seeds)
        for seat, move in self.game.moves:
            yield game.view(seat), move
            game.apply(move)
