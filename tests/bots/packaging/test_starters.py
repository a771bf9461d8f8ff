"""Every starter, from an installed wheel, in a path with spaces, built offline in the sandbox."""

import json
import os
import re
import shutil
import subprocess
from collections import defaultdict

import pytest
import trio

from arena.bots.building.build import build
from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate
from arena.bots.packaging.package import content_hash
from arena.bots.packaging.starters import STRATEGY_FILES
from arena.bots.running.host import run_arguments
from arena.bots.running.sandbox.sandbox import Sandbox
from tests.bots.building.kept import keep_for_rust
from tests.bots.packaging.starters import every_language, missing_tools, starter
from tests.commands import ROOT, arena, arena_here, games_of, start_arena
from tests.competition.test_look_alikes import leads_in
from tests.installing import installed_wheel, run
from tests.villains import needs_sandbox
from tests.web.serving import enrol, serving

pytestmark = [pytest.mark.slow, needs_sandbox]

OFFLINE = ("--sandbox", "on", "--no-build-network")


def test_the_starters_play_the_same_game_together_without_a_fault(shared, tmp_path):
    languages = [language for language in STRATEGY_FILES if not missing_tools(language)]
    bots = [starter(shared, language) for language in languages]
    options = ("--boards", 140, "--seed", "starters", "--workers", 1, "--out", tmp_path / "out")
    run(installed_wheel(shared), "run", *bots, *OFFLINE, *options, cwd=tmp_path)

    games = games_of(tmp_path / "out")
    assert len(games) == 560
    assert [game["faults"] for game in games if game["faults"]] == []
    calls, versions = defaultdict(set), defaultdict(set)
    for game in games:
        spoken = [(seat, call) for seat, call in game["calls"] if call != "pass"]
        assert [note["seat"] for note in game["notes"]] == [seat for seat, _ in spoken]
        assert all(re.fullmatch(r"expects \d+ tricks", note["text"]) for note in game["notes"])
        counted = [(m["move"], f"expects {m['value']:g} {m['name']}") for m in game["metrics"]]
        assert counted == [(note["move"], note["text"]) for note in game["notes"]]
        for seat, call in spoken:
            calls[game["players"][seat]].add(call)
        versions[game["board"]].add(json.dumps([game["calls"], game["plays"], game["notes"]]))
    assert {language: calls[language] for language in languages} == dict.fromkeys(
        languages, frozenset({"propose", "accept", "solo"})
    )
    # They share one strategy, so it cannot matter who sits where.
    assert [board for board, played in versions.items() if len(played) > 1] == []


@every_language
def test_a_starter_passes_the_check(shared, language):
    bot = starter(shared, language)
    report = json.loads(run(installed_wheel(shared), "check", bot, *OFFLINE, "--json"))
    assert report["passed"]
    assert [step for step in report["steps"] if step["mark"] != "ok"] == []


@every_language
def test_a_starter_run_by_hand_attaches_or_says_what_it_lacks(shared, language):
    package = locate(str(starter(shared, language)))
    path = os.pathsep.join([str(installed_wheel(shared).parent), os.environ["PATH"]])
    environment = {"PATH": path, "ARENA_MEMORY_MIB": "512", "PYTHONDONTWRITEBYTECODE": "1"}
    built = trio.run(build, package, Sandbox(Limits(), build_network=False))
    command = run_arguments(package)

    alone = subprocess.run(command, cwd=built, env=environment, capture_output=True, text=True, timeout=120)
    assert alone.returncode == 1
    assert "ARENA_ADDRESS is not set" in alone.stderr

    with start_arena("play", "--attach", "--port", 0, "--seed", "attach") as table:
        try:
            invitation = next(line for line in table.stderr if "ARENA_ADDRESS=127.0.0.1:" in line)
            environment |= dict(setting.split("=") for setting in invitation.split())
            run(*command, cwd=built, env=environment, timeout=120)
            shown, _ = table.communicate(timeout=120)
        finally:
            table.terminate()
    assert table.returncode == 0
    assert "attached" in shown
    assert "fault" not in shown.lower()


@every_language
def test_a_starter_uses_its_parameter(shared, language, tmp_path):
    bot = starter(shared, language)
    position = json.loads((bot / "position.json").read_text()) | {"calls": ["pass", "pass"], "plays": []}
    (file := tmp_path / "position.json").write_text(json.dumps(position))

    def call(*options):
        return json.loads(run(installed_wheel(shared), "ask", bot, file, "--json", *OFFLINE, *options))[
            "choice"
        ]

    assert (call(), call("--param", f"{language}.solo_tricks=5")) == ("propose", "solo")


@pytest.mark.parametrize("language", ["node", "shell"])
def test_a_starters_fixture_is_what_ask_prints(shared, language):
    bot = starter(shared, language)
    printed = run(installed_wheel(shared), "ask", bot, bot / "position.json", "--json", *OFFLINE)
    assert json.loads(printed) | {"cpu_seconds": 0} == json.loads((bot / "fixture.json").read_text())


def test_the_go_starter_is_seen_to_play_like_the_python_one(shared, tmp_path):
    tokens = enrol(tmp_path, "go", "python")
    arena_here("competition", "set", tmp_path, "--setting", "boards_each=1")
    with serving("serve", tmp_path, "--workers", 1, command=[installed_wheel(shared)]) as server:
        for language, token in tokens.items():
            arena("submit", starter(shared, language), "--to", server.url, "--token", token, timeout=900)
        assert {like for team, like, _ in leads_in(tmp_path) if team == "go"} == {"python", "starter"}


def test_a_bot_on_the_released_go_libraries_still_builds_without_the_network(shared, tmp_path):
    shutil.copytree(starter(shared, "go"), bot := tmp_path / "bot")
    shutil.copytree(ROOT / "arena/starters/released/go", bot, dirs_exist_ok=True)
    (bot / "bot.toml").write_text('build = "go list -deps google.golang.org/grpc tool"\nrun = ["true"]')
    assert trio.run(build, locate(str(bot)), Sandbox(Limits(), build_network=False)).is_dir()


def test_the_node_lock_file_names_no_registry():
    packages = json.loads((ROOT / "arena/starters/node/package-lock.json").read_text())["packages"]
    assert all("integrity" in entry and "resolved" not in entry for name, entry in packages.items() if name)


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """A cache of its own, in which one file has been kept for Rust."""
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    (home := tmp_path / "home").mkdir()
    (home / "library").write_text("genuine")
    return keep_for_rust(home, Sandbox(Limits(), build_network=False))


def rust_like(folder, script):
    folder.mkdir()
    (folder / "Cargo.toml").touch()
    (folder / "bot.toml").write_text(f'build = {json.dumps(script)}\nrun = ["true"]\n')
    return locate(str(folder))


async def test_a_build_cannot_change_the_kept_dependencies(kept, tmp_path):
    host, before = Sandbox(Limits(), build_network=False), content_hash(kept)
    script = f'echo forged >"{kept}/library"; echo forged >~/library; touch ~/planted; cp ~/library seen'
    vandal = await build(rust_like(tmp_path / "vandal", script), host)
    follower = await build(rust_like(tmp_path / "follower", "cp ~/library seen; ls ~ >listed"), host)
    assert (vandal / "seen").read_text() == "forged\n"
    assert (follower / "seen").read_text() == "genuine"
    assert (follower / "listed").read_text() == "library\n"
    assert content_hash(kept) == before


async def test_a_bot_is_newer_than_what_was_kept(kept, tmp_path):
    """Cargo goes by dates, and would hand back the starter's program for a bot that looked older."""
    package = rust_like(tmp_path / "bot", "find Cargo.toml -newer ~/library >newer")
    os.utime(package.folder / "Cargo.toml", (1e9, 1e9))
    os.utime(kept / "library", (1.1e9, 1.1e9))
    built = await build(package, Sandbox(Limits(), build_network=False))
    assert (built / "newer").read_text() == "Cargo.toml\n"
