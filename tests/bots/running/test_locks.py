"""Sandboxes that mount the same file cannot talk through it."""

import json

import pytest

from arena.bots.running.runtimes import add_runtime
from arena.bots.running.sandbox import sandbox as sandbox_module
from tests.referee.legs import Fake, play_as_north, play_leg, real_player
from tests.villains import needs_sandbox, scripted

pytestmark = needs_sandbox
EVERY_WAY = ["inotify", "flock", "posix", "ofd"]


def heard_by(player):
    (line,) = [line for line in player.log.text().splitlines() if line.startswith("heard ")]
    return json.loads(line.removeprefix("heard "))


@pytest.mark.parametrize("how", ["off", "on", "on, where the kernel cannot ask"])
async def test_no_lock_or_watch_on_a_shared_file_reaches_another_bot(tmp_path, runtime, monkeypatch, how):
    if "cannot ask" in how:
        monkeypatch.setattr(sandbox_module, "lock_guard", lambda: None)
    (runtime / "file").touch()
    add_runtime("shared", runtime)
    shared = [runtime / "file", runtime, *(["/usr/bin/env", "/dev/null"] if how != "off" else [])]
    folders = [
        scripted(tmp_path, "signaller", role, *shared, name=role, runtime="shared")
        for role in ("hear", "send")
    ]
    hearer, sender = [await real_player(folder, how.partition(",")[0]) for folder in folders]
    assert (await play_leg([hearer, sender, Fake(), Fake()], 1)).faults == []
    assert heard_by(hearer) == {str(path): EVERY_WAY if how == "off" else [] for path in shared}
    assert ("leased" in sender.log.text()) == (how == "off")


@pytest.mark.parametrize("folder", ["/tmp", "/dev/shm"])
async def test_locks_watches_and_sqlite_work_on_a_bots_own_scratch_files(tmp_path, folder):
    player = await real_player(scripted(tmp_path, "signaller", "alone", f"{folder}/own"), "on")
    assert (await play_as_north(player, 1)).faults == []
    assert heard_by(player) == {f"{folder}/own": EVERY_WAY}
