"""Asks a player about many positions, none of which is played on."""

from collections.abc import Sequence

import trio

from arena.protocol.answers import Answer
from arena.referee.player import Player, PlayerFailure, Turn
from arena.rules import View


async def interview(
    player: Player, views: Sequence[View], restarts: int = 0, games: Sequence[int] = ()
) -> list[Answer]:
    """An answer for each view, from one process unless it fails. A failure leaves its batch unanswered.

    Each view is a game of its own, unless `games` numbers them. Those of one game must come in its order.
    """
    turns = list(zip(games or range(len(views)), views, strict=True))
    answers: list[Answer] = []
    problem = ""
    for _ in range(1 + restarts):
        async with trio.open_nursery() as nursery:
            size = 0
            try:
                await player.start(nursery)
                while batch := _one_of_each(turns[len(answers) : len(answers) + player.max_batch]):
                    size = len(batch)
                    answers += await player.ask(batch, [])
                await player.dismiss([])
            except PlayerFailure as failure:
                problem = f"no answer, since {failure.detail}"
                answers += [Answer(None, "", problem)] * size
            finally:
                await player.stop()
        if len(answers) == len(views):
            break
    return answers + [Answer(None, "", problem)] * (len(views) - len(answers))


def _one_of_each(turns: Sequence[Turn]) -> list[Turn]:
    """Up to the first game that comes again."""
    taken: dict[int, View] = {}
    for game, view in turns:
        if game in taken:
            break
        taken[game] = view
    return list(taken.items())
