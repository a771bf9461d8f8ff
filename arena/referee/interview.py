"""Asks a player about many positions, none of which is played on."""

from collections.abc import Sequence

import trio

from arena.protocol.answers import Answer
from arena.referee.player import Player, PlayerFailure
from arena.rules import View


async def interview(player: Player, views: Sequence[View], restarts: int = 0) -> list[Answer]:
    """An answer for each view, from one process unless it fails. A failure leaves its batch unanswered."""
    answers: list[Answer] = []
    problem = ""
    for _ in range(1 + restarts):
        async with trio.open_nursery() as nursery:
            size = 0
            try:
                await player.start(nursery)
                while batch := views[len(answers) : len(answers) + player.max_batch]:
                    size = len(batch)
                    answers += await player.ask(list(enumerate(batch, start=len(answers))), [])
                await player.dismiss([])
            except PlayerFailure as failure:
                problem = f"no answer, since {failure.detail}"
                answers += [Answer(None, "", problem)] * size
            finally:
                await player.stop()
        if len(answers) == len(views):
            break
    return answers + [Answer(None, "", problem)] * (len(views) - len(answers))
