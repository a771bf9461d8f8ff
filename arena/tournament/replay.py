"""Feeds one seat of a recorded game to a player, to see where it now chooses differently."""

from typing import NamedTuple

import trio

from arena.protocol.referee_side import Answer
from arena.records.record import GameRecord
from arena.referee.player import Player, PlayerFailure
from arena.rules import Move, Seat, View


class Replayed(NamedTuple):
    view: View
    recorded: Move
    answer: Answer
    was_stand_in: bool

    @property
    def differs(self) -> bool:
        return self.answer.move is not self.recorded


async def replay_seat(record: GameRecord, seat: Seat, player: Player) -> list[Replayed]:
    """The game follows the record, whatever the player answers. A failure is the last entry."""
    faulted_at = next(
        (fault.move or 0 for fault in record.faults if fault.seat is seat), len(record.game.moves)
    )
    replayed = []
    async with trio.open_nursery() as nursery:
        try:
            for number, (view, move) in enumerate(record.decisions()):
                if view.seat is seat:
                    replayed.append(Replayed(view, move, Answer(None), number >= faulted_at))
                    if len(replayed) == 1:
                        await player.start(nursery)
                    (answer,) = await player.ask([(0, view)], [])
                    replayed[-1] = replayed[-1]._replace(answer=answer)
            await player.dismiss([])
        except PlayerFailure as failure:
            replayed[-1] = replayed[-1]._replace(
                answer=Answer(None, "", f"no answer, since {failure.detail}")
            )
        finally:
            await player.stop()
    return replayed
