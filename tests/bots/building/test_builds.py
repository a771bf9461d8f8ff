import re
import socket
from dataclasses import replace

import pytest
import trio

from arena.bots.building import news, watching
from arena.bots.building.build import BuildFailed, MissingTool, build
from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate
from arena.bots.running.runtimes import add_runtime, python_libraries
from arena.errors import ArenaError
from arena.referee.conditions import PlayConditions
from tests.commands import arena
from tests.referee.legs import play_as_north, real_player
from tests.villains import in_and_out_of_the_sandbox, needs_sandbox, outcomes, villain, write_manifest


async def built(folder, sandbox="auto", **limits):
    host = PlayConditions(limits=Limits(**limits), sandbox=sandbox).settled(print).host
    return await build(locate(str(folder)), host)


@in_and_out_of_the_sandbox
async def test_a_bot_is_built_once_for_each_hash_and_away_from_its_folder(tmp_path, sandbox):
    write_manifest(tmp_path, run="true", build="python -c 'import uuid; print(uuid.uuid4())' > made")
    made = []

    async def make():
        made.append((await built(tmp_path, sandbox) / "made").read_text())

    async with trio.open_nursery() as nursery:
        nursery.start_soon(make)
        nursery.start_soon(make)
    await make()
    (tmp_path / "change").touch()
    await make()
    assert made[0] == made[1] == made[2] != made[3]
    assert not (tmp_path / "made").exists()


@needs_sandbox
@pytest.mark.parametrize("option", ["--build-network", "--no-build-network"])
def test_a_build_has_the_network_only_where_it_is_allowed_and_never_the_organisers_files(tmp_path, option):
    (tmp_path / "private").write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        flags = [f"--dial={listener.getsockname()[1]}", f"--read={tmp_path}/private", "--write=made"]
        # With no referee to dial, the villain fails once it has trespassed, and its words are shown.
        said = arena("check", villain(tmp_path, build=["python", "villain.py", *flags]), option, status=1)
    found = outcomes("\n".join(line.partition("| ")[2] for line in said.stdout.splitlines()))
    has_network = option == "--build-network"
    assert [found[flag] for flag in flags] == ["done" if has_network else "refused", "refused", 1]
    assert ("The build had no network" in said.stdout) != has_network


@in_and_out_of_the_sandbox
async def test_a_failed_build_shows_the_compilers_words_and_is_not_kept(tmp_path, sandbox):
    (tmp_path / "bot.py").write_text("def play(:\n")
    write_manifest(tmp_path, run="true", build=["python", "-m", "py_compile", "bot.py"])
    for _ in range(2):
        with pytest.raises(BuildFailed, match=r"(?s)did not build.*def play\(:.*SyntaxError"):
            await built(tmp_path, sandbox)


async def test_a_long_list_of_errors_is_shown_from_both_ends(tmp_path):
    write_manifest(tmp_path, run="true", build="seq 1000; exit 1")
    with pytest.raises(BuildFailed) as failure:
        await built(tmp_path)
    shown = [line.removeprefix("  | ") for line in str(failure.value).splitlines() if line.startswith("  | ")]
    assert shown == [*map(str, range(1, 31)), "...", *map(str, range(941, 1001))]


@in_and_out_of_the_sandbox
@pytest.mark.parametrize(
    "keys", [{"build": ["whistc", "bot"]}, {"build": "true && whistc bot"}, {"run": ["whistc"]}]
)
async def test_a_missing_toolchain_is_named(tmp_path, keys, sandbox):
    write_manifest(tmp_path, **{"run": "true"} | keys)
    with pytest.raises(MissingTool, match="needs whistc, which was not found"):
        await built(tmp_path, sandbox)


@pytest.mark.parametrize(
    ("command", "limit", "message"),
    [
        ("sleep 60", {"build_seconds": 0.1}, r"took more than 0\.1 s"),
        ("for n in 1 2 3; do head -c 900000 /dev/zero > $n; done", {"build_disk_mib": 2}, "more than 2 MiB"),
        ("python -c 'import time; x = b\"x\" * 2**26; time.sleep(60)'", {"build_memory_mib": 32}, "memory"),
    ],
)
async def test_a_build_is_held_to_its_limits(tmp_path, command, limit, message):
    write_manifest(tmp_path, run="true", build=command)
    with pytest.raises(BuildFailed, match=message):
        await built(tmp_path, **limit)


@in_and_out_of_the_sandbox
async def test_a_runtime_gives_its_programs_and_libraries(tmp_path, runtime, sandbox):
    python_libraries(runtime).mkdir(parents=True)
    (python_libraries(runtime) / "heavy.py").write_text("print('heavy is loaded')")
    (runtime / "bin").mkdir()
    (runtime / "bin" / "launch").write_text('#!/bin/sh\npython -c "import heavy" && exec python "$@"\n')
    (runtime / "bin" / "launch").chmod(0o755)
    write_manifest(folder := villain(tmp_path), run=["launch", "villain.py"], runtime="shared")
    player = await real_player(folder, sandbox)
    assert (await play_as_north(player, 1)).faults == []
    assert "heavy is loaded" in player.log.text()


async def test_a_runtime_that_is_not_offered_is_named_with_those_that_are(tmp_path, runtime):
    with pytest.raises(MissingTool, match=r"no runtime 'torch'.*offers shared.*arena runtime add"):
        await built(villain(tmp_path, runtime="torch"))


def test_what_cannot_be_a_runtime_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "old/lib/python3.2/site-packages").mkdir(parents=True)
    for name, folder, message in (
        ("../up", "old", "will not do"),
        ("x", "missing", "not a folder"),
        ("x", ".", "holds your home folder"),
        ("x", "old", r"made for python3\.2"),
    ):
        with pytest.raises(ArenaError, match=message):
            add_runtime(name, tmp_path / folder)


@pytest.mark.slow
def test_runtimes_are_added_listed_and_removed(tmp_path):
    arena("runtime", "add", "heavy", tmp_path)
    assert "heavy" in arena("runtime", "list").stdout
    arena("runtime", "remove", "heavy")
    assert "no runtime 'heavy'" in arena("runtime", "remove", "heavy", status=2).stderr
    assert tmp_path.is_dir()


@pytest.mark.slow
@pytest.mark.parametrize("command", [["play"], ["run", "steady", "--boards", 1]], ids=["here", "in a worker"])
def test_a_long_build_shows_what_it_is_doing(tmp_path, command):
    bot = villain(tmp_path, build=f"echo Compiling slowly; sleep 3 # {tmp_path}")
    done = arena(*command, f"slow={bot}", cwd=tmp_path)
    assert re.search(r"Building slow \(\d+ s\) Compiling slowly", done.stderr)
    assert "Compiling" not in done.stdout


async def test_what_the_build_of_an_upload_prints_is_not_told(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "_SECONDS_BEFORE_NEWS", 0)
    write_manifest(tmp_path, run="true", build="echo private; sleep 0.7")
    news.listen((heard := []).append)
    await build(replace(locate(str(tmp_path)), origin=None), PlayConditions().settled(print).host)
    assert heard == []
