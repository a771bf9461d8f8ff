"""Asks a player about positions outside a leg: for `ask`, `replay`, the check and the look-alike probes."""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager

import trio

from arena.protocol.answers import Answer
from arena.referee.player import Player, PlayerFailure, Turn
from arena.rules import Move, View


class Interviewer:
    """Puts positions to one player. After a `PlayerFailure`, the next question starts the player again."""

    def __init__(self, player: Player, nursery: trio.Nursery) -> None:
        self._player = player
        self._nursery = nursery
        self._is_started = False
        self._endings: list[Turn] = []

    async def start(self) -> None:
        """Starts the player, unless it is running."""
        if self._is_started:
            return
        try:
            await self._player.start(self._nursery)
        except PlayerFailure:
            await self._player.stop()
            raise
        self._is_started = True

    def batches(self, turns: Iterable[Turn]) -> Iterator[list[Turn]]:
        """The turns in order, as many at once as the player takes. No batch has a game twice."""
        batch: dict[int, View] = {}
        for game, view in turns:
            if game in batch or len(batch) == self._player.max_batch:
                yield list(batch.items())
                batch = {}
            batch[game] = view
        if batch:
            yield list(batch.items())

    async def ask(self, batch: Sequence[Turn]) -> Sequence[Answer]:
        await self.start()
        endings = self._endings
        self._endings = []
        try:
            return await self._player.ask(batch, endings)
        except PlayerFailure:
            self._is_started = False
            await self._player.stop()
            raise

    def end_game(self, ending: Turn) -> None:
        """The player hears of it with the next batch, or when it is dismissed."""
        self._endings.append(ending)

    async def dismiss(self) -> None:
        if self._is_started:
            await self._player.dismiss(self._endings)


@asynccontextmanager
async def interviewing(player: Player) -> AsyncIterator[Interviewer]:
    """The player is stopped afterwards, however the interview ends."""
    async with trio.open_nursery() as nursery:
        interviewer = Interviewer(player, nursery)
        try:
            yield interviewer
            await interviewer.dismiss()
        finally:
            await player.stop()


async def interview(
    player: Player, views: Sequence[View], restarts: int = 0, games: Sequence[int] = ()
) -> list[Answer]:
    """An answer for each view, from one process unless it fails. A failure leaves its batch unanswered.

    Each view is a game of its own, unless `games` numbers them. Those of one game must come in its order.
    """
    turns = list(zip(games or range(len(views)), views, strict=True))
    answers: list[Answer] = []
    silence = Answer(None)
    async with interviewing(player) as interviewer:
        for _ in range(1 + restarts):
            batch: list[Turn] = []
            try:
                await interviewer.start()
                for batch in interviewer.batches(turns[len(answers) :]):
                    answers += await interviewer.ask(batch)
            except PlayerFailure as failure:
                silence = no_answer(failure)
                answers += [silence] * len(batch)
            if len(answers) == len(views):
                break
    never_asked = len(views) - len(answers)
    return answers + [silence] * never_asked


def no_answer(failure: PlayerFailure) -> Answer:
    return Answer(None, problem=f"no answer, since {failure.detail}")


def is_legal(move: Move, view: View) -> bool:
    """Not `move in view.legal`: a call, a suit and a card can be equal as numbers."""
    return any(move is legal for legal in view.legal)
