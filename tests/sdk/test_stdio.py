import json
import os
import shutil
import signal
import subprocess
import sys
from threading import Event

import grpc
import pytest

from arena.protocol import ADDRESS_VARIABLE
from arena.protocol import arena_pb2 as pb
from arena.protocol.json_lines import read_line, write_line
from tests.referee.legs import play_as_north, real_player
from tests.sdk.referees import referee
from tests.villains import STDIO_BOT, in_and_out_of_the_sandbox, write_manifest


def stdio_bot(folder, *mistake):
    shutil.copy(STDIO_BOT, folder)
    write_manifest(folder, run=["python", STDIO_BOT.name, *mistake], protocol="stdio")
    return folder


@in_and_out_of_the_sandbox
async def test_a_bot_with_no_grpc_plays(tmp_path, sandbox):
    player = await real_player(stdio_bot(tmp_path), sandbox)
    assert (await play_as_north(player)).faults == []
    assert (player.usage.decisions, player.log.text()) == (2, "")


@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        ("greet", "malformed", ["'Loading...'", "standard error"]),
        ("chatter", "malformed", ["'Thinking...'", "standard error"]),
        ("buffer", "timeout", ["must also flush"]),
        ("exit", "crash", ["status 7"]),
        ("give-up", "malformed", ["the model is corrupt"]),
    ],
)
async def test_a_mistake_is_named_with_its_remedy(tmp_path, mistake, kind, words):
    limits = {"idle_seconds": 0.5} if mistake == "buffer" else {}
    result = await play_as_north(await real_player(stdio_bot(tmp_path, mistake), **limits), 1)
    assert result.faults == [(0, "N", kind)]
    assert all(word in result.records[0].faults[0].detail for word in words)


async def test_a_misspelled_move_spoils_one_game_and_needs_no_restart(tmp_path):
    player = await real_player(stdio_bot(tmp_path, "misspell"))
    assert (await play_as_north(player)).faults == [(0, "N", "malformed")]
    assert player.usage.starts == 1


# As on a busy machine, the bot has gone before the bridge's main thread can say why it stopped.
SLOW_BRIDGE = """
import signal, sys, threading
from arena.sdk.stdio import bridge

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    sys.exit(bridge(sys.argv[1:]))
finally:
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
"""


@pytest.mark.parametrize(
    ("ending", "status", "words"),
    [
        ("refusal", 1, "ended the conversation: not this seat"),
        ("referee-gone", 1, "ended the conversation"),
        ("interrupt", -signal.SIGINT, "KeyboardInterrupt"),
    ],
)
def test_a_bots_clean_exit_does_not_hide_why_the_bridge_stopped(ending, status, words):
    answered, interrupted = Event(), Event()
    decision = pb.Decision(kind=pb.DECISION_KIND_CALL, legal_calls=[pb.CALL_PASS])

    def serve(requests, context):
        next(requests)
        if ending == "refusal":
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, "not this seat")
        yield pb.PlayResponse(batch=pb.Batch(decisions=[decision])).SerializeToString()
        next(requests)
        answered.set()
        if ending == "interrupt" and interrupted.wait(60):
            yield b""  # if a signal lands just before a read blocks, Python heeds it when the read returns
        yield from requests

    command = [sys.executable, "-c", SLOW_BRIDGE, sys.executable, STDIO_BOT]
    with referee(serve) as (address, server):
        seat = os.environ | {ADDRESS_VARIABLE: address}
        with subprocess.Popen(command, env=seat, stderr=subprocess.PIPE, text=True) as bridge:
            try:
                assert ending == "refusal" or answered.wait(60)
                if ending == "referee-gone":
                    server.stop(None)
                elif ending == "interrupt":
                    bridge.send_signal(signal.SIGINT)
                    interrupted.set()
                _, said = bridge.communicate(timeout=60)
            finally:
                bridge.kill()
    assert bridge.returncode == status
    assert words in said


def test_every_field_is_written_even_when_it_is_empty():
    seed = 2**53 - 1
    decision = pb.Decision(seed=seed, events=[pb.Event(seat=pb.SEAT_EAST, call=pb.CALL_PASS)])
    batch = json.loads(write_line(pb.PlayResponse(batch=pb.Batch(decisions=[decision]))))["batch"]
    assert batch.keys() == set(pb.Batch.DESCRIPTOR.fields_by_name)
    (written,) = batch["decisions"]
    assert written.keys() == set(pb.Decision.DESCRIPTOR.fields_by_name)
    assert [written[key] for key in ("game_id", "seed", "trick", "trumps")] == [
        0,
        seed,
        [],
        "SUIT_UNSPECIFIED",
    ]
    assert written["events"] == [{"seat": "SEAT_EAST", "call": "CALL_PASS"}]


@pytest.mark.parametrize(
    "line",
    [
        b"7",
        b"{}",
        b"\xff",
        b"[" * 100_000,
        b'{"hello": 1}',
        b'{"answers": [1]}',
        b'{"answers": {"answers": [null]}}',
        b'{"answers": {"batch_id": 1e999}}',
        b'{"answers": {"answers": [{"card": 1e999}]}}',
        b'{"answers": {"answers": [{"note": "\\ud800"}]}}',
        b'{"problem": "x", "\\ud800": 1}',
    ],
    ids=lambda line: repr(line[:50]),
)
def test_a_line_that_is_no_message_is_quoted(line):
    with pytest.raises(ValueError, match=r"^(it printed|its line) '"):
        read_line(line)
