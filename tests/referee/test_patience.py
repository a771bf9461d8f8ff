"""Only the arena's clocks may end a bot."""

import tempfile

import h2.connection
import h2.events
import pytest
import trio

from arena.protocol import METHOD, SERVICE
from arena.protocol import arena_pb2 as pb
from arena.protocol.bot_side import write_hello
from arena.referee.connection import BotConnection
from arena.rules import HouseRules

HEADERS = {":method": "POST", ":scheme": "http", ":path": f"/{SERVICE}/{METHOD}", ":authority": "arena"}
HEADERS |= {"content-type": "application/grpc", "te": "trailers"}


@pytest.mark.slow
async def test_a_bot_that_answers_no_ping_for_over_a_minute_keeps_its_stream():
    """It has one thread, as a bot in Node has, and stops at a breakpoint just after its hello."""
    bot, hello = h2.connection.H2Connection(), write_hello()
    with tempfile.TemporaryDirectory() as folder:
        referee = BotConnection(f"unix:{folder}/socket", print)
        try:
            async with await trio.open_unix_socket(f"{folder}/socket") as line:
                bot.initiate_connection()
                bot.send_headers(1, HEADERS.items())
                bot.send_data(1, len(hello).to_bytes(5, "big") + hello)
                await line.send_all(bot.data_to_send())
                await referee.greet(HouseRules(), pb.Limits())
                await trio.sleep(65)
                assert not referee.has_ended.is_set()
                heard = {type(event) for event in bot.receive_data(await line.receive_some())}
                assert h2.events.ConnectionTerminated not in heard
        finally:
            referee.server.close()
