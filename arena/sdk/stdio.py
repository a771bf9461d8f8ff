"""The bridge: plays over gRPC for a program that speaks JSON lines on its standard input and output.

Usage: python -m arena.sdk.stdio [--whole-game] COMMAND...
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO

from arena.protocol import MAX_REPLY_BYTES, TOKEN_VARIABLE
from arena.protocol import arena_pb2 as pb
from arena.protocol.bot_side import Memory
from arena.protocol.json_lines import read_line, write_line
from arena.rules import HouseRules
from arena.sdk.client import dial


def bridge(command: Sequence[str], whole_game: bool = False) -> int:
    """Returns the program's exit status."""
    with dial() as (stream, send):
        try:
            bot = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            sys.exit(f"cannot run {command[0]}: {error.strerror}")
        assert bot.stdin is not None
        is_over = threading.Event()
        threading.Thread(target=_pass_on_replies, args=[bot, send, is_over], daemon=True).start()
        memory = Memory(HouseRules())  # the rules have no part in what it adds
        with suppress(BrokenPipeError), bot.stdin:
            try:
                for data in stream:
                    if (response := pb.PlayResponse.FromString(data)).WhichOneof("message"):
                        views = memory.read_batch(data)[0] if whole_game else ()
                        bot.stdin.write(write_line(response, views))
                        bot.stdin.flush()
            finally:
                is_over.set()  # before the bot's input closes, or its clean exit would hide our failure
        return _status(bot)


def _pass_on_replies(
    bot: subprocess.Popen[bytes], send: Callable[[bytes], None], is_over: threading.Event
) -> None:
    lines: IO[bytes] | None = bot.stdout
    assert lines is not None
    while line := lines.readline(MAX_REPLY_BYTES):
        if not line.strip():
            continue
        try:
            request = read_line(line)
        except ValueError as error:
            send(pb.PlayRequest(problem=str(error)).SerializeToString())
            return
        if request.HasField("hello"):
            request.hello.token = os.environ.get(TOKEN_VARIABLE, "")
        send(request.SerializeToString())
    status = _status(bot)
    if not is_over.is_set():  # the main thread is waiting on the referee, who is waiting on the bot
        os._exit(status)


def _status(bot: subprocess.Popen[bytes]) -> int:
    status = bot.wait()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    is_whole = sys.argv[1:2] == ["--whole-game"]
    sys.exit(bridge(sys.argv[1 + is_whole :], is_whole))
