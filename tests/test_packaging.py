"""The arena as users install it, run from outside the checkout."""

import io
import runpy
import shutil
from zipfile import ZipFile

import pytest

from arena.bots.packaging.starters import STRATEGY_FILES
from arena.web.server.start.downloads import WHEEL_NAME, listed_files
from tests import commands
from tests.commands import ROOT
from tests.installing import install, installed_wheel, repository, run, wheel
from tests.sharing import shared_folder
from tests.web.serving import serving

pytestmark = pytest.mark.slow


@pytest.fixture
def shared(tmp_path_factory):
    return shared_folder(tmp_path_factory)


def test_a_wheel_holds_the_starters_and_the_proto(shared):
    starters = run("git", "ls-files", "arena/starters", cwd=repository(shared)).splitlines()
    with ZipFile(wheel(shared)) as archive:
        packed = {name for name in archive.namelist() if name.startswith("arena/starters/")}
        proto = archive.read("arena/protocol/arena.proto")
    assert packed == set(starters)
    assert packed >= {f"arena/starters/{language}/{name}" for language, name in STRATEGY_FILES.items()}
    assert proto == (ROOT / "proto/soloarena/v1/arena.proto").read_bytes()


def test_a_wheel_plays_a_tournament(shared, tmp_path):
    arena = installed_wheel(shared)
    assert "12 boards, 48 games" in run(arena, "run", "steady", "bold", "--boards", 12, cwd=tmp_path)
    assert run(arena, "verify", "runs/run-1", cwd=tmp_path).startswith("OK: 48 games")
    run(arena, "publish", "runs/run-1", cwd=tmp_path)
    assert (tmp_path / "runs/run-1/site/static/table/cards.js").exists()


def test_an_installed_server_gives_out_its_own_files_and_its_manual(shared, tmp_path):
    arena = installed_wheel(shared)
    with serving("serve", tmp_path / "cup", "--workers", 1, command=[arena]) as server:
        served = ZipFile(io.BytesIO(server.ask(f"downloads/{WHEEL_NAME}").body))
        assert b"<h1>Your first bot</h1>" in server.ask("manual/first-bot.html").body
        assert server.ask("manual/training.png").body.startswith(b"\x89PNG")
        assert ZipFile(io.BytesIO(server.ask("downloads/go-starter.zip").body)).read("my-bot/main.go")
    with ZipFile(wheel(shared)) as built:
        sources = {name for name in built.namelist() if not name.endswith(".so") and "dist-info" not in name}
        given = {name: served.read(name) for name in served.namelist() if "dist-info" not in name}
        assert given == {name: built.read(name) for name in sources}
    assert set(listed_files(repository(shared))) == sources, "a server in a clone gives out the same"


def test_a_git_url_installs_without_a_compiler_and_plays_the_same_games(shared, tmp_path):
    plain = install(f"git+{repository(shared).as_uri()}", tmp_path / "environment", CC="no-such-compiler")
    assert not list((tmp_path / "environment").glob("lib/*/site-packages/arena/**/*.so"))
    with ZipFile(wheel(shared)) as archive:
        assert any(name.endswith(".so") for name in archive.namelist())
    logs = []
    for number, arena in enumerate([plain, installed_wheel(shared)]):
        options = ("--boards", 30, "--seed", "alike", "--rule", "all_pass=last_trick", "--out", number)
        done = commands.arena("run", "steady", "bold", "random", *options, cwd=tmp_path, command=[arena])
        assert "30 boards, 120 games" in done.stdout
        assert done.stderr.count("is not compiled") == (arena == plain)
        logs.append(run(arena, "export", number, cwd=tmp_path))
    assert logs[0] == logs[1]


@pytest.mark.parametrize(
    ("name", "is_compiled_in"),
    [
        ("protocol/__init__.py", True),
        ("rules/cards.py", True),
        ("records/record.py", True),
        ("rules/game.py", True),
        ("cli/app.py", False),
    ],
)
def test_the_set_up_compiles_again_when_a_constant_may_have_changed(shared, tmp_path, name, is_compiled_in):
    checkout = shutil.copytree(repository(shared), tmp_path / "checkout")
    fingerprint = runpy.run_path(checkout / "scripts/environment.py")["fingerprint"]
    before = fingerprint()
    with (checkout / "arena" / name).open("a") as source:
        source.write("CONSTANT = 2\n")
    assert (fingerprint() != before) == is_compiled_in
