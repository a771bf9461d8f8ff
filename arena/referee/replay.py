"""Feeds one seat of a recorded game to a player, to see where it now chooses differently."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from arena.protocol.answers import Answer
from arena.records.record import GameRecord
from arena.referee.interview import interviewing, is_legal, no_answer
from arena.referee.player import Player, PlayerFailure
from arena.rules import Move, Seat, View


class Replayed(NamedTuple):
    view: View
    recorded: Move
    answer: Answer
    was_stand_in: bool
    recorded_note: str = ""
    has_failed: bool = False

    @property
    def differs(self) -> bool:
        return self.answer.move is not self.recorded

    @property
    def is_illegal(self) -> bool:
        return self.answer.move is not None and not is_legal(self.answer.move, self.view)


async def replay_seat(
    record: GameRecord,
    seat: Seat,
    player: Player,
    restarts: int = 0,
    restarting: Callable[[str], None] = lambda cause: None,
) -> list[Replayed]:
    """The game follows the record, whatever the player answers. A failure too many is the last entry."""
    replayed: list[Replayed] = []
    async with interviewing(player) as interviewer:
        for entry in _unanswered(record, seat):
            answer = None
            while answer is None:
                try:
                    (answer,) = await interviewer.ask([(0, entry.view)])
                except PlayerFailure as failure:
                    if restarts == 0:
                        replayed.append(entry._replace(answer=no_answer(failure), has_failed=True))
                        return replayed
                    restarts -= 1
                    restarting(failure.detail)
            replayed.append(entry._replace(answer=answer))
    return replayed


def _unanswered(record: GameRecord, seat: Seat) -> Iterator[Replayed]:
    notes = {note.move: note.text for note in record.notes if note.seat is seat}
    for number, (view, move) in enumerate(record.decisions()):
        if view.seat is seat:
            yield Replayed(view, move, Answer(None), record.is_stand_in(seat, number), notes.get(number, ""))
