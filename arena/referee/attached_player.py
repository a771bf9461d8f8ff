"""A player that its author starts, under a debugger, and that dials a loopback port. It has no clock."""

from collections.abc import Callable, Sequence

import trio

from arena.errors import ArenaError
from arena.protocol import arena_pb2 as pb
from arena.protocol.answers import Answer
from arena.referee.connection import BotConnection
from arena.referee.player import MAX_BATCH, Turn
from arena.rules import HouseRules
from arena.rules.view import DEFAULT_DECISION_SECONDS

_GRACE_SECONDS = 1.0


class AttachedPlayer:
    """Plays through a bot that its author starts. After a failure it listens for the bot again."""

    max_batch = MAX_BATCH

    def __init__(
        self,
        port: int,
        token: str,
        rules: HouseRules,
        listening: Callable[[str], None],
        warn: Callable[[str], None],
    ) -> None:
        self._port = port
        self._token = token
        self._rules = rules
        self._listening = listening
        self._warn = warn
        self._connection: BotConnection | None = None

    async def start(self, nursery: trio.Nursery) -> None:
        try:
            self._connection = BotConnection(f"127.0.0.1:{self._port}", self._warn, self._token)
        except RuntimeError:
            raise ArenaError(f"cannot listen on port {self._port}. Choose another with --port.") from None
        self._port = self._connection.server.port
        self._listening(f"127.0.0.1:{self._port}")
        await self._connection.greet(self._rules, pb.Limits(max_batch=self.max_batch))

    async def ask(self, decisions: Sequence[Turn], endings: Sequence[Turn]) -> Sequence[Answer]:
        assert self._connection is not None
        return await self._connection.ask(
            decisions, endings, bank_seconds=0.0, seconds=DEFAULT_DECISION_SECONDS
        )

    async def dismiss(self, endings: Sequence[Turn]) -> None:
        assert self._connection is not None
        self._connection.hang_up(endings)
        with trio.move_on_after(_GRACE_SECONDS):
            await self._connection.has_ended.wait()
            await trio.sleep(0.1)  # for the end of the stream to reach it

    async def stop(self) -> None:
        if self._connection is not None:
            self._connection.server.close()
            self._connection = None
