"""Dials the referee and keeps the stream going."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from queue import SimpleQueue

import grpc

from arena.protocol import ADDRESS_VARIABLE, METHOD, SERVICE, TOKEN_VARIABLE
from arena.protocol.bot_side import Memory, read_welcome, write_hello
from arena.sdk.bot import Bot


def run(bot: Bot) -> None:
    """Plays until the referee has no more games for this process."""
    address = os.environ.get(ADDRESS_VARIABLE)
    if not address:
        sys.exit(
            f"This is a Solo Arena bot, and {ADDRESS_VARIABLE} is not set. Let the arena start it:\n"
            f"  arena play {sys.argv[0]}"
        )
    outbox: SimpleQueue[bytes | None] = SimpleQueue()
    outbox.put(write_hello(os.environ.get(TOKEN_VARIABLE, "")))
    with grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)]) as channel:
        play: grpc.StreamStreamMultiCallable[bytes, bytes] = channel.stream_stream(f"/{SERVICE}/{METHOD}")
        stream = play(iter(outbox.get, None))
        try:
            _converse(bot, stream, outbox.put)
        except grpc.RpcError as error:
            sys.exit(f"The referee at {address} ended the conversation: {error.details()}")
        finally:
            outbox.put(None)


def _converse(bot: Bot, stream: Iterator[bytes], send: Callable[[bytes], None]) -> None:
    welcome = next(stream, None)
    if welcome is None:
        return
    memory = Memory(read_welcome(welcome))
    for data in stream:
        decisions, endings = memory.read_batch(data)
        for view in endings:
            try:
                bot.game_over(view)
            except Exception:
                traceback.print_exc()  # no decision is owed, so this need not spoil the games in hand
        if decisions:
            moves = bot.decide_batch(decisions)
            if len(moves) != len(decisions):
                raise ValueError(f"decide_batch returned {len(moves)} moves for {len(decisions)} views")
            send(memory.write_answers(decisions, moves))
