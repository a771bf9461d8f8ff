"""The one place where grpcio's threads meet trio: a server for a single stream of raw messages."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

import grpc
import trio

from arena.protocol import MAX_REPLY_BYTES, METHOD, SERVICE

# Only the arena's clocks may end a bot. Left to itself, gRPC drops a peer that is slow to answer a ping, or
# that pings too often.
_FOR_EVER_MS = 2**31 - 1
_PATIENT_OPTIONS = (
    ("grpc.http2.ping_timeout_ms", _FOR_EVER_MS),
    ("grpc.http2.settings_timeout", _FOR_EVER_MS),
    ("grpc.keepalive_time_ms", _FOR_EVER_MS),
    ("grpc.keepalive_timeout_ms", _FOR_EVER_MS),
    ("grpc.server_handshake_timeout_ms", _FOR_EVER_MS),
    ("grpc.http2.max_ping_strikes", 0),
)


class GrpcServer:
    """Serves one bot's stream.

    It calls `deliver` in trio with each message from the bot, and with `None` when the stream ends.
    The bot is read only when it owes a message, so one that floods the stream fills its own buffers.
    `refusal` is called in gRPC's thread with the first message, and may give a reason to turn the bot away.
    """

    def __init__(
        self, address: str, deliver: Callable[[bytes | None], None], refusal: Callable[[bytes], str | None]
    ) -> None:
        self.is_connected = False
        self.is_owed_reply = False
        self._deliver = deliver
        self._refusal = refusal
        self._token = trio.lowlevel.current_trio_token()
        self._outbox: SimpleQueue[tuple[bytes, bool] | None] = SimpleQueue()
        self._threads = ThreadPoolExecutor(1, "bridge")
        handler: grpc.RpcMethodHandler[bytes, bytes] = grpc.stream_stream_rpc_method_handler(self._serve)
        self._server = grpc.server(
            self._threads,
            [grpc.method_handlers_generic_handler(SERVICE, {METHOD: handler})],
            # Room to spare, since gRPC reports a message over its limit as a clean close.
            options=[
                ("grpc.max_receive_message_length", 4 * MAX_REPLY_BYTES),
                ("grpc.so_reuseport", 0),
                *_PATIENT_OPTIONS,
            ],
            maximum_concurrent_rpcs=1,
        )
        self.port = self._server.add_insecure_port(address)
        self._server.start()

    def send(self, message: bytes, wants_reply: bool) -> None:
        self.is_owed_reply |= wants_reply
        self._outbox.put((message, wants_reply))

    def hang_up(self) -> None:
        """Ends the stream once all that was sent has gone."""
        self._outbox.put(None)

    def close(self) -> None:
        self.hang_up()
        self._server.stop(None)
        self._threads.shutdown(wait=False)

    def _serve(self, requests: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        context.send_initial_metadata(())  # some clients wait for it before they say hello
        try:
            hello = next(requests)
        except (StopIteration, grpc.RpcError):
            return
        reason = "this seat is taken" if self.is_connected else self._refusal(hello)
        if reason:
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, reason)
        self.is_connected = True
        context.add_callback(self.hang_up)  # or a thread waiting on the outbox would never learn
        try:
            self._to_trio(hello)
            with suppress(StopIteration, grpc.RpcError):
                for message, wants_reply in iter(self._outbox.get, None):
                    yield message
                    if wants_reply:
                        self._to_trio(next(requests))
        finally:
            self._to_trio(None)

    def _to_trio(self, message: bytes | None) -> None:
        self.is_owed_reply = False
        with suppress(trio.RunFinishedError):
            self._token.run_sync_soon(self._deliver, message)
