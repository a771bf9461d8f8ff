import json
import shutil

import pytest

from arena.protocol import arena_pb2 as pb
from arena.protocol.json_lines import read_line, write_line
from tests.referee.legs import play_as_north, real_player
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
