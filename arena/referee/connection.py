"""The conversation with one bot over gRPC, however that bot came to be running."""

import hmac
import math
from collections.abc import Callable, Sequence

import trio

from arena.protocol import MAX_REPLY_BYTES
from arena.protocol import arena_pb2 as pb
from arena.protocol.answers import Answer
from arena.protocol.referee_side import Conversation, ProtocolViolation, read_hello, write_welcome
from arena.records.record import FaultKind
from arena.referee.grpc_server import GrpcServer
from arena.referee.player import MAX_BATCH, PlayerFailure, Turn
from arena.rules import HouseRules


class HungUp(PlayerFailure):
    def __init__(self) -> None:
        detail = f"it closed its stream, or sent a reply far over the limit of {MAX_REPLY_BYTES >> 20} MiB"
        super().__init__(FaultKind.CRASH, detail)


class BotConnection:
    """Sends one bot its batches, and reads its answers.

    With a token, anyone may dial, and a bad hello does no harm. Without one, it is the bot's failure.
    """

    def __init__(self, address: str, warn: Callable[[str], None], token: str | None = None) -> None:
        self.is_awaiting = False
        self.has_ended = trio.Event()
        self._token = token
        self._trio = trio.lowlevel.current_trio_token()
        self._conversation = Conversation(warn)
        self._failure: PlayerFailure | None = None
        self._post, self._inbox = trio.open_memory_channel[bytes | None](math.inf)
        self.server = GrpcServer(address, self._deliver, self._refusal)

    def fail(self, failure: PlayerFailure) -> None:
        """Makes the request in hand fail, or else the next. The first cause is the one that counts."""
        self._failure = self._failure or failure
        self._post.send_nowait(None)

    async def greet(self, rules: HouseRules, limits: pb.Limits) -> None:
        await self._receive()
        self.server.send(write_welcome(rules, limits), wants_reply=False)

    async def ask(
        self, decisions: Sequence[Turn], endings: Sequence[Turn], bank_seconds: float, seconds: float
    ) -> list[Answer]:
        while len(endings) > MAX_BATCH:
            self.tell(endings[:MAX_BATCH])
            endings = endings[MAX_BATCH:]
        batch = self._conversation.write_batch(decisions, endings, bank_seconds, seconds)
        self.server.send(batch, wants_reply=True)
        reply = await self._receive()
        try:
            if len(reply) > MAX_REPLY_BYTES:
                raise ProtocolViolation(f"its reply was over the limit of {MAX_REPLY_BYTES >> 20} MiB")
            return self._conversation.read_answers(reply)
        except ProtocolViolation as violation:
            raise PlayerFailure(FaultKind.MALFORMED, str(violation)) from None

    def hang_up(self, endings: Sequence[Turn]) -> None:
        for start in range(0, len(endings), MAX_BATCH):
            self.tell(endings[start : start + MAX_BATCH])
        self.server.hang_up()

    def tell(self, endings: Sequence[Turn]) -> None:
        self.server.send(self._conversation.write_batch([], endings, 0.0, 0.0), wants_reply=False)

    async def _receive(self) -> bytes:
        self.is_awaiting = True
        try:
            message = await self._inbox.receive()
        finally:
            self.is_awaiting = False
        if message is None:
            raise self._failure or HungUp()
        return message

    def _deliver(self, message: bytes | None) -> None:
        if message is None:
            self.has_ended.set()
        self._post.send_nowait(message)

    def _refusal(self, message: bytes) -> str | None:
        try:
            hello = read_hello(message)
        except ProtocolViolation as violation:
            if self._token is None:
                self._trio.run_sync_soon(self.fail, PlayerFailure(FaultKind.MALFORMED, str(violation)))
            return f"the bot is refused: {violation}"
        if self._token is not None and not hmac.compare_digest(hello.token.encode(), self._token.encode()):
            return "the bot is refused: the token in its hello is not this seat's ARENA_TOKEN"
        return None
