"""A bot at a person's table, watched so that the page can say what it is doing and what went wrong."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import trio

from arena.protocol.answers import Answer
from arena.referee.bot_player import BotPlayer
from arena.referee.player import PlayerFailure, Turn

_MOST_PRINTED = 8_000


class Opponent:
    """A player that passes everything on to a bot. It awaits `before_asking` each time."""

    def __init__(
        self, player: BotPlayer, seat: int, restarts: int, before_asking: Callable[[], Awaitable[None]]
    ) -> None:
        self.max_batch = player.max_batch
        self.seat = seat
        self.doing: str | None = "starting"
        self._player = player
        self._before_asking = before_asking
        self._lives = 1 + restarts
        self._unreported = ""  # from processes that have ended
        self._reported = 0  # bytes, from the present one
        self._is_running = False
        self._heard: set[int] = set()  # the games whose endings it has had

    async def start(self, nursery: trio.Nursery) -> None:
        self._is_running = True
        with self._busy("starting"):
            await self._player.start(nursery)

    async def ask(self, decisions: Sequence[Turn], endings: Sequence[Turn]) -> Sequence[Answer]:
        await self._before_asking()
        with self._busy("thinking"):
            return await self._player.ask(decisions, self._unheard(endings))

    async def dismiss(self, endings: Sequence[Turn]) -> None:
        await self._player.dismiss(self._unheard(endings))

    def hear_ending(self, ending: Turn) -> None:
        """The referee would send it with the next request, and what the bot printed would be a game late."""
        if self._is_running:
            game_id, _ = ending
            self._heard.add(game_id)
            self._player.tell([ending])

    async def stop(self) -> None:
        await self._player.stop()
        self._unreported += self._news()
        self._reported, self._is_running = 0, False

    def report(self, with_output: bool) -> dict[str, Any]:
        """What has happened since the last report."""
        printed, self._unreported = self._unreported + self._news(), ""
        return {
            "seat": self.seat,
            "isOut": self._lives <= 0,
            "printed": printed[-_MOST_PRINTED:] if with_output else "",
        }

    def _unheard(self, endings: Sequence[Turn]) -> list[Turn]:
        return [(game_id, view) for game_id, view in endings if game_id not in self._heard]

    def _news(self) -> str:
        log = self._player.log
        if not self._is_running:
            return ""
        news, self._reported = log.text_after(self._reported), log.size
        return news

    @contextmanager
    def _busy(self, doing: str) -> Iterator[None]:
        self.doing = doing
        try:
            yield
        except PlayerFailure:
            self._lives -= 1
            raise
        finally:
            self.doing = None
