"""One game in progress: who holds each seat, who has faulted, and what was noted."""

from typing import Final

from mypy_extensions import mypyc_attr

from arena.protocol.answers import Answer
from arena.records.record import Fault, FaultKind, GameRecord, Metric, Note
from arena.rules import SEATS, Game, IllegalMove, Seat, View
from arena.rules.stand_in import stand_in_move

_NO_PENALTIES: Final = (0, 0, 0, 0)


@mypyc_attr(acyclic=True)
class RefereedGame:
    """Applies answers and faults to one game. `players` has the number of the player at N, E, S and W."""

    def __init__(self, game_id: int, game: Game, players: list[int]) -> None:
        self.game_id = game_id
        self.game = game
        self.players = players
        self._faults: tuple[Fault, ...] = ()
        self._notes: tuple[Note, ...] = ()
        self._metrics: tuple[Metric, ...] = ()

    def take(self, answer: Answer) -> bool:
        """Makes the move that the seat to play has chosen. Returns false if that was a fault."""
        game = self.game
        if answer.note:
            self._notes += (Note(game.turn, game.moves_made, answer.note),)
        for name, value in answer.metrics:
            self._metrics += (Metric(game.turn, game.moves_made, name, value),)
        if answer.move is None:
            self.fault(
                FaultKind.MALFORMED, f"it gave {answer.problem}" + (answer.note and f" ({answer.note})")
            )
            return False
        try:
            game.apply(answer.move)
        except IllegalMove as error:
            self.fault(FaultKind.ILLEGAL, str(error))
            return False
        if self._faults:
            self._stand_in()
        return True

    def fault(self, kind: FaultKind, detail: str) -> None:
        """Hands the seat to play to the stand-in, for the rest of the game."""
        self._faults += (Fault(self.game.turn, kind, self.game.moves_made, detail),)
        self._stand_in()

    def record(self) -> GameRecord:
        finished = self.game.finished()
        penalties: tuple[int, ...] = _NO_PENALTIES
        if self._faults:
            penalties = tuple(
                [finished.penalty_for(seat) if self._has_faulted(seat) else 0 for seat in SEATS]
            )
        return GameRecord(
            finished,
            penalties=penalties,
            faults=tuple(sorted(self._faults)),
            notes=self._notes,
            metrics=self._metrics,
        )

    def ending(self, seat: Seat, record: GameRecord) -> View:
        view = self.game.view(seat)
        view.penalty = record.penalties[seat]
        return view

    def _has_faulted(self, seat: Seat) -> bool:
        return any(fault.seat is seat for fault in self._faults)

    def _stand_in(self) -> None:
        game = self.game
        while not game.is_over and self._has_faulted(game.turn):
            game.apply(stand_in_move(game.view(game.turn)))
