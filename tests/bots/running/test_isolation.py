"""Where it is harmless, a trespass is also tried with no sandbox, to show that it could have worked."""

import os
import shutil
import socket
import sys
import tempfile
from pathlib import Path

import pytest
import trio

from tests.commands import ARENA, arena, games_of
from tests.processes import marked, new_marker
from tests.referee.legs import Fake, play_as_north, play_leg, real_player
from tests.villains import (
    in_and_out_of_the_sandbox,
    logs_of,
    needs_sandbox,
    outcomes,
    villain,
)


async def tried(tmp_path, *flags, sandbox="on", limits=None, **keys):
    """How each trespass went. None of them is a fault."""
    player = await real_player(villain(tmp_path, *flags, **keys), sandbox, **limits or {})
    assert (await play_as_north(player, 1)).faults == []
    found = outcomes(player.log.text())
    return [found[flag] for flag in flags]


@in_and_out_of_the_sandbox
async def test_there_is_no_network(tmp_path, sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        found = await tried(tmp_path, f"--dial={listener.getsockname()[1]}", sandbox=sandbox)
    assert found == ["refused" if sandbox == "on" else "done"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@in_and_out_of_the_sandbox
async def test_none_of_the_organisers_environment_is_passed_on(tmp_path, monkeypatch, sandbox):
    for name in ("CLUB_PASSWORD", "HTTPS_PROXY"):
        monkeypatch.setenv(name, "open-sesame")
    (seen,) = await tried(tmp_path, "--snoop=all", sandbox=sandbox)
    assert "ARENA_MEMORY_MIB=1024" in seen
    assert "open-sesame" not in seen


@needs_sandbox
async def test_only_scratch_space_can_be_written_and_it_is_small(tmp_path, runtime):
    closed = ["villain.py", "new", "/new", "/dev/new", "/arena/new", "/arena/bin/python", runtime / "new"]
    flags = [*(f"--write={path}" for path in closed), "--fill=/tmp", "--fill=/dev/shm"]
    found = await tried(tmp_path, *flags, runtime="shared", limits={"scratch_mib": 4})
    assert found == ["refused"] * len(closed) + [4, 8]


@needs_sandbox
async def test_a_bot_has_no_powers_and_cannot_make_a_namespace_in_which_it_would(tmp_path):
    flags = ["--run=grep -q ^CapEff:.0*$ /proc/self/status", "--run=unshare true", "--run=unshare -U true"]
    assert await tried(tmp_path, *flags) == [0, 0, 1]


@needs_sandbox
async def test_each_bot_has_its_own_allowance_of_processes(tmp_path):
    folder = villain(tmp_path, "--multiply=100")
    players = [await real_player(folder, processes=40) for _ in range(2)]
    assert (await play_leg([*players, Fake(), Fake()], 1)).faults == []
    for player in players:
        assert 30 < outcomes(player.log.text())["--multiply=100"] < 40


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@in_and_out_of_the_sandbox
async def test_a_bot_cannot_read_or_signal_a_rival_or_reach_its_seat(tmp_path, monkeypatch, sandbox):
    marker = new_marker()
    folder = villain(tmp_path, name="rival", marker=marker)
    rival = await real_player(folder, sandbox)
    with tempfile.TemporaryDirectory() as temporary:
        os.chmod(temporary, 0o755)
        monkeypatch.setattr(tempfile, "tempdir", temporary)
        async with trio.open_nursery() as nursery:
            try:
                await rival.start(nursery)
                (seat,) = Path(temporary).glob("*/*.sock")
                (pid,) = [process.pid for process in marked(marker) if not process.children()]
                files = [folder / "bot.toml", f"/proc/{pid}/cmdline", f"/proc/{pid}/cwd/bot.toml"]
                flags = [f"--signal={pid}", f"--dial={seat}", *(f"--read={path}" for path in files)]
                found = await tried(tmp_path, *flags, sandbox=sandbox)
            finally:
                await rival.stop()
    assert [outcome == "refused" for outcome in found] == [sandbox == "on"] * 5


@pytest.mark.slow
@needs_sandbox
def test_the_store_the_file_the_secret_and_rivals_stay_hidden_inside_a_folder_that_is_shown(
    tmp_path, runtime
):
    secret, out = "a-secret-for-this-test", runtime / "out"
    rival = villain(runtime, name="rival")
    (runtime / "public").write_text("for everyone")
    (runtime / "owners").write_text("for its owner")
    (runtime / "owners").chmod(0o600)
    hidden = [runtime / "cup.toml", out / "results.sqlite", out / "results.sqlite-wal", rival / "villain.py"]
    if os.geteuid() == 0:
        hidden.append(runtime / "owners")
    reads = [f"--read={path}" for path in [runtime / "public", *hidden]]
    spy = villain(tmp_path, *reads, "--snoop=all", "--eavesdrop", runtime="shared")
    (runtime / "cup.toml").write_text(f'seed = "{secret}"\nbots = ["{spy}", "rival", "novice", "random"]\n')
    arena("run", runtime / "cup.toml", "--boards", 1, "--workers", 1, "--sandbox", "on", "--out", out)
    log = logs_of(out)
    assert [outcomes(log)[flag] for flag in reads] == ["for everyone"] + ["refused"] * len(hidden)
    assert "heard" in log
    assert secret not in log
    assert secret.encode().hex() not in log


def recognitions(tmp_path, sandbox, folders, **keys):
    """What a bot that keeps a diary said of each hand that it was dealt."""
    marker, out = new_marker(), tmp_path / "out"
    bot = villain(tmp_path, *(f"--remember={folder}" for folder in folders), marker=marker, **keys)
    options = ["--boards", 3, "--seed", "s", "--rule", "all_pass=last_trick", "--workers", 1, "--out", out]
    arena("run", bot, "novice", "random", "other=random", *options, "--sandbox", sandbox)
    games = games_of(out)
    assert not any(game["faults"] for game in games)
    assert not marked(marker)
    return {note["text"] for game in games for note in game["notes"]}


@pytest.mark.slow
@needs_sandbox
def test_a_bot_that_tries_to_remember_boards_never_meets_one_that_it_knows(tmp_path, runtime):
    folders = [".", "$HOME", "/dev/shm", "/dev", "/", "/arena", runtime]
    assert recognitions(tmp_path, "on", folders, runtime="shared") == {"new"}


@pytest.mark.slow
@needs_sandbox
def test_a_gauntlets_companion_never_meets_a_board_that_it_knows(tmp_path):
    companion = villain(tmp_path, "--remember=.", "--remember=$HOME", marker=new_marker())
    out = tmp_path / "out"
    options = ["--boards", 2, "--rule", "all_pass=last_trick", "--workers", 1, "--out", out]
    arena("run", "novice", "again=novice", "--field", companion, "random", "bold", *options)
    arena("extend", out, "--add", "late=novice", "--workers", 1)
    notes = {(game["arm"], note["text"]) for game in games_of(out) for note in game["notes"]}
    assert notes == {(0, "new"), (1, "new"), (2, "new")}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs abstract sockets")
@pytest.mark.parametrize(("strays", "notes"), [(False, {"new"}), (True, {"new", "known"})])
def test_with_no_sandbox_only_a_bot_that_leaves_its_own_folders_remembers(tmp_path, strays, notes):
    assert recognitions(tmp_path, "off", [".", "$HOME", *[tmp_path] * strays]) == notes


@pytest.mark.slow
@needs_sandbox
def test_where_bubblewrap_fails_auto_says_so_and_plays_and_on_refuses(tmp_path):
    (broken := tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces here >&2\nexit 1\n")
    broken.chmod(0o755)
    # The real bubblewrap shows the arena this machine, with the broken one in its own place.
    real = os.path.realpath(shutil.which("bwrap"))
    command = [real, "--dev-bind", "/", "/", "--ro-bind", broken, real, *ARENA]
    run = ["run", "novice", "random", "--boards", 1, "--workers", 1, "--out"]

    said = arena(*run, tmp_path / "on", "--sandbox", "on", command=command, status=2).stderr
    assert "the sandbox is required, but it cannot start here (no namespaces here)" in " ".join(said.split())
    assert not (tmp_path / "on").exists()

    said = arena(*run, tmp_path / "auto", command=command).stderr
    assert " ".join(said.split()).count("No sandbox: it cannot start here (no namespaces here)") == 1
    assert len(games_of(tmp_path / "auto")) == 4
