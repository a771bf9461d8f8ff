"""What a run depends on is taken away at several moments. No bot is ever blamed for it."""

import os
import shutil
import signal
import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from arena.records.results_folder import FILE_NAME
from tests.commands import ARENA, arena, games_of, start_arena, wait_until
from tests.processes import children_of, workers_of
from tests.tournament.held_back import BLOCK, start_held_back
from tests.tournament.test_runs import stored
from tests.villains import in_and_out_of_the_sandbox, needs_sandbox, villain, write_manifest

pytestmark = pytest.mark.slow

# It reads its own file and its runtime's for every card, so it would fault the moment that either went.
READER = """
import os, pathlib
from arena.sdk import Bot, run

class Reader(Bot):
    def call(self, view):
        for folder in (".", os.environ["ARENA_RUNTIME"]):
            assert pathlib.Path(folder, "model").read_text() == "weights"
        return super().call(view)

    def play(self, view):
        return view.legal_cards[0]

run(Reader())
"""


def blank(folder):
    for path in folder.rglob("*"):
        if path.is_file():
            with suppress(FileNotFoundError):  # a workspace may go at any moment
                path.write_bytes(b"")


def remove(folder):
    shutil.rmtree(folder, ignore_errors=True)


# What is done, and then the words with which `resume` must refuse. Without any, it must finish at last.
MISHAPS = {
    "cache cleared": (lambda at: arena("cache", "clear", env=at.env), None),
    "cache removed": (lambda at: remove(at.cache), None),
    "cache damaged": (lambda at: blank(at.cache), None),
    "temporary folder removed": (lambda at: remove(at.temporary), None),
    "temporary folder damaged": (lambda at: blank(at.temporary), None),
    "folder renamed": (lambda at: setattr(at, "out", at.out.rename(at.out.with_name("moved"))), None),
    "bots removed": (lambda at: remove(at.out / "bots"), "is missing or has been changed"),
    "bots damaged": (lambda at: blank(at.out / "bots"), "is missing or has been changed"),
    "runtime removed": (lambda at: remove(at.runtime), "which is gone"),
    "runtime damaged": (lambda at: blank(at.runtime), "model is missing or changed"),
}
# The harm is done during play, and is complete before the last of this many blocks begins.
BLOCKS = {"as play begins": 2, "in a later block": 3}
MOMENTS = {
    "as play begins": lambda at, run: (at.out / FILE_NAME).exists(),
    "in a later block": lambda at, run: (
        (at.out / FILE_NAME).exists()
        and stored(at.out)
        and any(children_of(worker) for worker in workers_of(run))
    ),
}


@pytest.fixture
def at(tmp_path):
    at = SimpleNamespace(**{name: tmp_path / name for name in ("cache", "runtime", "out", "bot")})
    at.temporary = Path(tempfile.mkdtemp())  # a socket needs a short path
    for folder in (at.runtime, at.bot):
        folder.mkdir()
        (folder / "model").write_text("weights")
    (at.bot / "bot.py").write_text(READER)
    write_manifest(at.bot, run=["python", "bot.py"], runtime="models")
    places = {"ARENA_CACHE": at.cache, "ARENA_RUNTIMES": tmp_path / "links", "TMPDIR": at.temporary}
    at.env = os.environ | {name: str(path) for name, path in places.items()}
    arena("runtime", "add", "models", at.runtime, env=at.env)
    yield at
    remove(at.temporary)


@needs_sandbox
@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("mishap", MISHAPS)
def test_no_fault_is_stored_and_resume_finishes_or_names_what_is_missing(at, mishap, moment):
    harm, complaint = MISHAPS[mishap]
    boards, gate = BLOCK * BLOCKS[moment], at.out.with_name("gate")
    options = ["--boards", boards, "--workers", 1, "--sandbox", "on", "--out", at.out]
    run = start_held_back(gate, "run", at.bot, "novice", *options, env=at.env)
    wait_until(lambda: MOMENTS[moment](at, run))
    harm(at)
    gate.touch()
    said = run.communicate(timeout=200)[1]
    must_stop = complaint or mishap == "folder renamed"
    assert (run.returncode, "Traceback" in said) == (2 if must_stop else 0, False), said
    if mishap == "cache cleared":
        assert "blame" not in said
    if mishap == "folder renamed":
        assert "Finished boards are stored" not in said
        arena("resume", at.out, env=at.env)
    if complaint:
        said = arena("resume", at.out, env=at.env, status=2).stderr
        assert complaint in " ".join(said.split())
    games = games_of(at.out)
    assert not any(game["faults"] for game in games)
    if complaint:
        assert len(games) <= 4 * (boards - BLOCK)
    else:
        assert len(games) == 4 * boards


def test_the_cache_keeps_what_is_in_use_and_says_so(tmp_path):
    env = os.environ | {"ARENA_CACHE": str(cache := tmp_path / "cache")}
    arena("play", "bold", "bold", "bold", "bold", env=env)
    unused = set((cache / "builds").glob("*"))
    run = start_arena("run", villain(tmp_path, "--hang=all"), "novice", "--out", tmp_path / "out", env=env)
    wait_until((tmp_path / "out" / FILE_NAME).exists)
    assert "in use" in arena("cache", "clear", env=env).stdout
    assert len([build for build in (cache / "builds").glob("*") if build.is_dir()]) == 1
    assert not any(path.exists() for path in unused)
    run.send_signal(signal.SIGINT)
    run.communicate()
    assert "in use" not in arena("cache", "clear", env=env).stdout
    assert not [*(cache / "builds").glob("*"), *(cache / "sources").glob("*")]


@needs_sandbox
@pytest.mark.parametrize(
    ("hard_limit", "remedy"),
    [("--fsize=50000000", "--limit scratch_mib=47"), ("--nproc=2000", "--limit processes=2000")],
)
def test_a_low_hard_limit_is_named_with_its_remedy(tmp_path, hard_limit, remedy):
    run = ["run", "novice", "random", "--boards", 1, "--sandbox", "on", "--out", tmp_path / "out"]
    run += ["--limit", "processes=3000"]
    command = ["prlimit", hard_limit, *ARENA]
    said = arena(*run, command=command, status=2).stderr
    assert (remedy in said, "cannot start" in said) == (True, False)
    arena(*run, *remedy.split(), command=command)


@needs_sandbox
def test_a_sandbox_that_breaks_is_the_arenas_failure(tmp_path):
    breaking = "from arena.bots.running.sandbox.sandbox import Sandbox\n"
    breaking += "Sandbox._view = lambda *_, **__: ['--nonsense']"
    (tmp_path / "sitecustomize.py").write_text(breaking)
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = ["run", villain(tmp_path), f"other={tmp_path / 'villain'}", "--out", tmp_path / "out"]
    said = arena(*run, env=env, status=2).stderr
    assert ("no bot is to blame" in said, "--nonsense" in said, "cannot start" in said) == (True, True, False)


@in_and_out_of_the_sandbox
def test_a_bot_cannot_pass_its_crash_off_as_the_arenas(tmp_path, sandbox):
    (bot := tmp_path / "mimic").mkdir()
    write_manifest(bot, run="echo 'bwrap: No such file or directory' >&2; echo '!' >&0; exit 1")
    said = arena("run", bot, "novice", "--sandbox", sandbox, "--out", tmp_path / "out", status=2).stderr
    assert ("'mimic' cannot start" in said, "blame" in said) == (True, False)
