"""Dials the referee and keeps the stream going."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from arena.protocol import ADDRESS_VARIABLE, TOKEN_VARIABLE
from arena.protocol.bot_side import Memory, is_welcome, read_welcome, write_hello
from arena.sdk.bot import Bot, print_traceback
from arena.sdk.stream import Stream


@contextmanager
def dial() -> Iterator[tuple[Iterator[bytes], Callable[[bytes], None]]]:
    """The referee's messages, and a way to send it ours."""
    address = os.environ.get(ADDRESS_VARIABLE)
    if not address:
        sys.exit(
            f"This is a Solo Arena bot, and {ADDRESS_VARIABLE} is not set. Let the arena start it:\n"
            f"  arena play {sys.argv[0]}\nor, to run it yourself under a debugger:\n  arena play --attach"
        )
    try:
        stream = Stream(address)
    except OSError as error:
        sys.exit(f"The referee at {address} cannot be reached: {error.strerror or error}")
    with closing(stream):
        yield _messages(stream, address), stream.send


def _messages(stream: Stream, address: str) -> Iterator[bytes]:
    try:
        yield from stream
    except OSError as error:
        sys.exit(f"The referee at {address} ended the conversation: {error.strerror or error}")


def run(bot: Bot) -> None:
    """Plays until the referee has no more games for this process."""
    gc.freeze()  # the libraries and the bot are here to stay, so the collector need not search them
    with dial() as (stream, send):
        send(write_hello(os.environ.get(TOKEN_VARIABLE, "")))
        if (welcome := next(filter(is_welcome, stream), None)) is not None:
            memory = Memory(read_welcome(welcome))
            for data in stream:
                _answer(bot, memory, data, send)


def _answer(bot: Bot, memory: Memory, batch: bytes, send: Callable[[bytes], None]) -> None:
    decisions, endings = memory.read_batch(batch)
    for view in endings:
        try:
            bot.game_over(view)
        except Exception:
            print_traceback()  # no decision is owed, so this need not spoil the games in hand
    if decisions:
        moves = bot.decide_batch(decisions)
        if len(moves) != len(decisions):
            raise ValueError(f"decide_batch returned {len(moves)} moves for {len(decisions)} views")
        for view in decisions:
            if type(view.note) is not str and view.note is not None:
                view.note = str(view.note)  # the writer asks whether it is true, which an array will not say
        send(memory.write_answers(decisions, moves))
