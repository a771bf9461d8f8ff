import os
import signal
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import trio

from arena.bots.running.output import CAP, CappedLog
from arena.referee.pace import Pace
from tests.commands import finish, games_of, start_arena, wait_until
from tests.processes import children_of, has_ended, marked, new_marker, workers_of
from tests.referee.legs import Fake, play_as_north, play_leg, real_player
from tests.villains import in_and_out_of_the_sandbox, villain


@contextmanager
def playing(tmp_path, *flags, idle_seconds, sandbox="auto"):
    """A tournament in its first leg, with its worker, its bots' marker and its temporary folder."""
    marker, out = new_marker(), tmp_path / "out"
    bot = villain(tmp_path, "--detach", *flags, marker=marker)
    options = ["--boards", 2, "--workers", 1, "--limit", f"idle_seconds={idle_seconds}", "--out", out]
    options += ["--sandbox", sandbox]
    with (
        tempfile.TemporaryDirectory() as temporary,
        start_arena("run", bot, f"twin={bot}", *options, env=os.environ | {"TMPDIR": temporary}) as organiser,
    ):
        try:
            wait_until(lambda: len(marked(f"orphan-of-{marker}")) >= 4)
            yield organiser, workers_of(organiser)[0], marker, Path(temporary)
        finally:
            organiser.kill()
            wait_until(lambda: not marked(marker))


@in_and_out_of_the_sandbox
@pytest.mark.parametrize("ending", [[], ["--die=0"], ["--kill-group=0"]])
async def test_nothing_that_a_bot_started_outlives_its_leg(tmp_path, ending, sandbox):
    marker = new_marker()
    await play_as_north(await real_player(villain(tmp_path, "--detach", *ending, marker=marker), sandbox), 1)
    left = marked(marker)
    for process in left:
        process.kill()
    assert not left


@in_and_out_of_the_sandbox
async def test_nothing_outlives_a_leg_that_is_cancelled(tmp_path, sandbox):
    marker = new_marker()
    player = await real_player(villain(tmp_path, "--detach", "--hang=0", marker=marker), sandbox)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(play_as_north, player)
        while not player.usage.starts:
            await trio.sleep(0.02)
        assert marked(f"orphan-of-{marker}")
        nursery.cancel_scope.cancel()
    assert not marked(marker)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_organiser(tmp_path, number):
    with playing(tmp_path, "--hang=all", idle_seconds=600) as (organiser, worker, marker, temporary):
        organiser.send_signal(number)
        said = finish(organiser, status=130 if number == signal.SIGINT else -number)
        assert ("arena resume" in said) == (number == signal.SIGINT)
        wait_until(lambda: has_ended(worker) and not marked(marker))
        assert not list(temporary.iterdir())


@pytest.mark.slow
@in_and_out_of_the_sandbox
def test_nothing_outlives_a_killed_worker(tmp_path, sandbox):
    with playing(tmp_path, "--hang=all", idle_seconds=600, sandbox=sandbox) as running:
        organiser, worker, _, temporary = running
        bots = children_of(worker, recursive=True)
        worker.kill()
        wait_until(lambda: all(map(has_ended, bots)))
        wait_until(lambda: workers_of(organiser))
        organiser.send_signal(signal.SIGINT)
        finish(organiser, status=130)
        assert not list(temporary.iterdir())


@pytest.mark.slow
def test_a_referee_that_is_stopped_for_longer_than_the_idle_limit_faults_nobody(tmp_path):
    with playing(tmp_path, "--dawdle=all", idle_seconds=1) as (organiser, worker, _, _):
        for _ in range(2):
            time.sleep(0.5)
            worker.suspend()
            try:
                time.sleep(1.5)
            finally:
                worker.resume()
        finish(organiser)
    assert [game["faults"] for game in games_of(tmp_path / "out")] == [[]] * 8


@pytest.mark.slow
async def test_a_prompt_bot_beside_busy_ones_gets_no_fault(tmp_path):
    limits = {"idle_seconds": 0.5, "bank_seconds": 0.7, "decision_seconds": 0.01}
    prompt, busy = villain(tmp_path, name="prompt"), villain(tmp_path, "--spin=all")
    players = [await real_player(folder, **limits) for folder in (prompt, busy, busy)]
    result = await play_leg([*players, Fake()], 8, Pace(), restarts=1)
    assert {(seat, kind) for _, seat, kind in result.faults} == {("E", "timeout"), ("S", "timeout")}


@in_and_out_of_the_sandbox
async def test_only_the_hog_is_faulted(tmp_path, sandbox):
    folders = villain(tmp_path, name="modest"), villain(tmp_path, "--hog=0")
    players = [await real_player(folder, sandbox, memory_mib=200) for folder in folders]
    assert (await play_leg([*players, Fake(), Fake()], 2, Pace(1))).faults == [(0, "E", "memory")]


async def test_with_clocks_off_an_exit_is_still_noticed(tmp_path):
    player = await real_player(villain(tmp_path, "--detach", "--die=0"), is_timed=False)
    assert (await play_as_north(player)).faults == [(0, "N", "crash")]


async def test_a_flood_of_output_is_no_fault_and_its_start_and_end_are_kept(tmp_path):
    player = await real_player(villain(tmp_path, "--flood=0"))
    before = psutil.Process().memory_info().rss
    assert (await play_as_north(player)).faults == []
    assert psutil.Process().memory_info().rss - before < 50 << 20
    text = player.log.text()
    assert text.startswith("the first words")
    assert text.endswith("the last words\n")
    assert len(text) < CAP + 100


@pytest.mark.parametrize("piece", [1, 3, 100])
def test_a_capped_log_says_how_much_it_left_out(piece):
    log, data = CappedLog(8), b"abcdefghijklmnopqrstuvwxyz"
    for start in range(0, len(data), piece):
        log.write(data[start : start + piece])
    assert log.text() == "abcd\n[... 18 bytes left out ...]\nwxyz"
