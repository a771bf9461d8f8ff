import json
import os
import re
import signal
import socket
import sys

import pytest

from tests.commands import arena, arena_here, finish, games_of, start_arena, wait_until
from tests.competition.uploads import LOWEST, zipped
from tests.processes import children_of, has_ended
from tests.villains import needs_sandbox, write_manifest
from tests.web.serving import enrol, serving
from tests.workers.cluster.cluster import Cluster

pytestmark = pytest.mark.slow

RUN = ("run", "steady", "bold", "novice", "random", "--seed", "a secret for the cluster", "--boards")


@pytest.fixture
def cluster(tmp_path):
    return Cluster(tmp_path)


def is_playing(worker):
    """The opening check starts one bot at a time, and a block starts all four."""
    return all(children_of(worker, f"sample_bots.{name}", recursive=True) for name in ("bold", "random"))


@needs_sandbox
def test_the_games_equal_a_local_runs_though_one_worker_is_killed_and_another_joins(cluster, tmp_path):
    doomed = cluster.add_worker("doomed")
    run = start_arena(*RUN, 200, "--out", tmp_path / "spread", "--scheduler", cluster.address)
    wait_until(lambda: is_playing(doomed), 120)
    bots = children_of(doomed, "sample_bots", recursive=True)
    doomed.kill()
    cluster.add_worker("second"), cluster.add_worker("third")
    assert "has left" in finish(run, 0)
    assert all(map(has_ended, bots))

    arena(*RUN, 200, "--out", tmp_path / "local")
    assert games_of(tmp_path / "spread") == games_of(tmp_path / "local")
    assert json.loads(arena_here("standings", tmp_path / "spread", "--json").stdout)["isolated"]
    # Either newcomer may be given the lost block.
    sent = {bot.name for name in ("second", "third") for bot in (tmp_path / name).glob("cache/sources/*")}
    assert sent == {bot.name for bot in (tmp_path / "spread" / "bots").iterdir()}


def test_tuning_on_the_cluster_ends_as_it_does_at_home(cluster, tmp_path):
    cluster.add_worker("only")
    tune = (
        "tune",
        "steady",
        "--range",
        "solo_tricks=3:7",
        "--boards",
        400,
        "--seed",
        "s",
        "--sandbox",
        "off",
        "--json",
    )
    spread = arena(*tune, "--out", tmp_path / "spread", "--scheduler", cluster.address).stdout
    assert any((tmp_path / "only/cache/sources").iterdir())
    assert spread == arena(*tune, "--out", tmp_path / "local").stdout


def test_a_league_on_the_cluster_has_the_games_that_it_has_at_home(cluster, tmp_path):
    cluster.add_worker("only")
    run = ("run", "steady", "--field", "random", "--boards", 4, "--seed", "s", "--sandbox", "off")
    for name, where in (("spread", ("--scheduler", cluster.address)), ("local", ("--workers", 1))):
        arena(*run, "--out", tmp_path / name, *where)
        arena("extend", tmp_path / name, "--add", "bold", *where)
    assert len(list((tmp_path / "only/cache/sources").iterdir())) == 3
    assert games_of(tmp_path / "spread") == games_of(tmp_path / "local")


def test_compare_and_serve_play_on_the_cluster(cluster, tmp_path):
    cluster.add_worker("only")
    package_folder, options = (
        tmp_path / "only" / "cache" / "sources",
        ("--scheduler", cluster.address, "--sandbox", "off"),
    )
    found = arena(
        "compare", "steady", "random", "--max-boards", 4, "--json", "--out", tmp_path / "c", *options
    )
    assert (json.loads(found.stdout)["boards"], len(list(package_folder.iterdir()))) == (4, 4)

    token = enrol(tmp_path / "cup", "team")["team"]
    arena_here("competition", "set", tmp_path / "cup", "--setting", "boards_each=4")
    with serving("serve", tmp_path / "cup", "--trust-entrants", *options) as server:
        server.ask(
            "api/submissions", token, b"import arena.sdk, sample_bots.bold as b\narena.sdk.run(b.Bold())"
        )
        wait_until(lambda: server.ask("api/standings").json["boards"] == 4, 120)
    assert len(list(package_folder.iterdir())) == 5


def test_an_unreachable_scheduler_and_an_empty_cluster_are_named(cluster, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        runs = [
            start_arena(*RUN, 4, "--out", tmp_path / f"out{n}", "--scheduler", at)
            for n, at in enumerate([address, cluster.address, "what://is"])
        ]
        unreachable, empty, nonsense = (finish(run, 2) for run in runs)
    assert f"cannot reach a Dask scheduler at {address}" in unreachable
    assert "cannot reach" in nonsense
    assert f"no workers. Start one with: dask worker {cluster.address}" in empty
    assert not list(tmp_path.glob("out*"))


@needs_sandbox
def test_unfit_workers_are_named_and_no_bot_is_blamed_and_the_run_resumes(cluster, tmp_path):
    """Without the sandbox a bot has the worker's PATH, which gives one worker a tool that others lack."""
    for folder in ("old/arena", "tools", "broken", "bot"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "old/arena/__init__.py").write_text("__version__ = '0.0.1'")
    (tmp_path / "broken/sitecustomize.py").write_text(
        "import shutil\nfind = shutil.which\nshutil.which = lambda name, **more: "
        "name != 'bwrap' and find(name, **more)"
    )
    (tmp_path / "tools/rare-tool").write_text("#!/bin/sh\nexec python -m sample_bots.random")
    (tmp_path / "tools/rare-tool").chmod(0o755)
    write_manifest(tmp_path / "bot", run=["rare-tool"])
    equipped = {"PATH": f"{tmp_path / 'tools'}:{os.environ['PATH']}"}
    on_it = ("--scheduler", cluster.address)

    cluster.add_worker("outdated", PYTHONPATH=tmp_path / "old")
    bare = cluster.add_worker("no sandbox", PYTHONPATH=tmp_path / "broken")
    said = arena(*RUN, 4, "--out", tmp_path / "out", *on_it, status=2).stderr
    assert "it has arena version 0.0.1" in said
    assert "the sandbox is required, but bwrap is not installed" in said
    bare.kill()

    cluster.add_worker("no tool")
    good = cluster.add_worker("good", **equipped)
    run = start_arena(
        "run",
        "bold",
        tmp_path / "bot",
        "--boards",
        100,
        "--sandbox",
        "off",
        "--out",
        tmp_path / "out",
        *on_it,
    )
    wait_until(lambda: is_playing(good), 120)
    good.kill()
    said = finish(run, 2)
    assert "'bot' needs rare-tool" in said
    assert "arena resume" in said

    cluster.add_worker("mended", **equipped)
    arena("resume", tmp_path / "out", *on_it)
    games = games_of(tmp_path / "out")
    assert (len(games), [game["faults"] for game in games if game["faults"]]) == (400, [])


def test_a_scheduler_that_dies_stops_the_run_and_it_can_be_finished_at_home(cluster, tmp_path):
    worker = cluster.add_worker("only")
    run = start_arena(*RUN, 60, "--out", tmp_path / "out", "--scheduler", cluster.address, "--sandbox", "off")
    wait_until(lambda: is_playing(worker), 120)
    cluster.scheduler.kill()
    assert "has stopped answering" in finish(run, 2)
    arena("resume", tmp_path / "out")
    assert len(games_of(tmp_path / "out")) == 240


def test_a_scheduler_that_freezes_stops_the_run(cluster, tmp_path):
    worker = cluster.add_worker("only")
    run = start_arena(*RUN, 60, "--out", tmp_path / "out", "--scheduler", cluster.address, "--sandbox", "off")
    wait_until(lambda: is_playing(worker), 120)
    cluster.scheduler.send_signal(signal.SIGSTOP)
    run.wait(60)
    assert "has stopped answering" in finish(run, 2)


def test_a_teams_bot_that_no_worker_can_run_sits_out_and_the_others_play(cluster, tmp_path):
    for name in ("one", "two"):
        cluster.add_worker(name, ARENA_RUNTIMES=tmp_path / "none")
    (tmp_path / "runtime").mkdir()
    arena_here("runtime", "add", "at-home", tmp_path / "runtime")
    tokens = enrol(tmp_path / "cup", "needy", "plain")
    arena_here("competition", "set", tmp_path / "cup", "--setting", "boards_each=4")
    options = ("--trust-entrants", "--scheduler", cluster.address, "--sandbox", "off")
    with serving("serve", tmp_path / "cup", *options) as server:
        manifest = 'run = ["python", "bot.py"]\nruntime = "at-home"'
        server.ask("api/submissions", tokens["needy"], zipped({"bot.toml": manifest, "bot.py": LOWEST}))
        (absence,) = wait_until(lambda: server.ask("api/team", tokens["needy"]).json["absences"], 120)
        assert "no runtime 'at-home'" in absence["reason"]
        server.ask("api/submissions", tokens["plain"], LOWEST)
        wait_until(lambda: server.ask("api/standings").json["boards"] == 4, 120)
    arena_here("runtime", "remove", "at-home")


def test_a_worker_whose_python_cannot_read_our_messages_is_named(cluster, tmp_path):
    moved = "import pathlib, sys; sys.modules['moved'] = pathlib; pathlib.PosixPath.__module__ = 'moved'"
    newer_python = [sys.executable, "-c", f"{moved}; from arena.cli import main; main()"]
    cluster.add_worker("older")
    options = "--out", tmp_path / "out", "--scheduler", cluster.address
    said = arena(*RUN, 4, *options, command=newer_python, status=2).stderr
    assert re.search(r"The worker tcp://\S+ cannot play: its Python 3\S+ cannot read our messages", said)
