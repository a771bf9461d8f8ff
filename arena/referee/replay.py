"""Feeds one seat of a recorded game to a player, to see where it now chooses differently."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import trio

from arena.protocol.answers import Answer
from arena.records.record import GameRecord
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


async def replay_seat(
    record: GameRecord,
    seat: Seat,
    player: Player,
    restarts: int = 0,
    restarting: Callable[[str], None] = lambda cause: None,
) -> list[Replayed]:
    """The game follows the record, whatever the player answers. A failure too many is the last entry."""
    replayed: list[Replayed] = []
    is_started = False
    async with trio.open_nursery() as nursery:
        try:
            for entry in _unanswered(record, seat):
                while True:
                    try:
                        if not is_started:
                            await player.start(nursery)
                            is_started = True
                        (answer,) = await player.ask([(0, entry.view)], [])
                        replayed.append(entry._replace(answer=answer))
                        break
                    except PlayerFailure as failure:
                        if not restarts:
                            silence = Answer(None, "", f"no answer, since {failure.detail}")
                            return [*replayed, entry._replace(answer=silence, has_failed=True)]
                        await player.stop()
                        is_started, restarts = False, restarts - 1
                        restarting(failure.detail)
            if is_started:
                await player.dismiss([])
        finally:
            await player.stop()
    return replayed


def _unanswered(record: GameRecord, seat: Seat) -> Iterator[Replayed]:
    notes = {note.move: note.text for note in record.notes if note.seat is seat}
    for number, (view, move) in enumerate(record.decisions()):
        if view.seat is seat:
            yield Replayed(view, move, Answer(None), record.is_stand_in(seat, number), notes.get(number, ""))
