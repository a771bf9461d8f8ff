"""Edited starters, built without the network on the libraries that the other tests share."""

import json
import re
import shutil

import pytest
import trio

from arena.bots.building.build import build
from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate
from arena.bots.packaging.starters import STRATEGY_FILES
from arena.bots.running.sandbox.sandbox import Sandbox
from tests.bots.packaging.starters import starter
from tests.commands import arena, arena_here, games_of
from tests.test_docs import blocks
from tests.villains import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]

OFFLINE = ("--sandbox", "on", "--no-build-network")
# As Cargo would write it on another day: it names a version that the starter's build did not fetch.
OTHER_CARGO_LOCK = """version = 4
[[package]]
name = "itoa"
version = "1.0.10"
source = "{source}"
"""


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def built_offline(bot):
    return trio.run(build, locate(str(bot)), Sandbox(Limits(), build_network=False))


def test_the_manuals_search_plays_and_the_rust_game_passes_the_test_games(shared, tmp_path):
    """The same build shows that Cargo compiles the bot alone, whatever its lock file says."""
    bot = shutil.copytree(starter(shared, "rust"), tmp_path / "searcher")
    (bot / "src/search.rs").write_text(blocks("search.md", "rust")[0])
    edit(bot / "src/main.rs", "mod strategy;", "mod search;\nmod strategy;")
    edit(bot / "src/main.rs", "strategy::play", "search::play")
    source = re.search(
        r'source = "(.*)"', (built_offline(starter(shared, "rust")) / "Cargo.lock").read_text()
    )
    (bot / "Cargo.lock").write_text(OTHER_CARGO_LOCK.format(source=source[1]))
    arena_here("export", "--test-games", "--out", bot / "test-games.jsonl")
    edit(bot / "bot.toml", ', "test-games.jsonl"', "")
    unit_tests = 'cargo test --release --target-dir "$HOME/target" -- --include-ignored game > tested'
    edit(bot / "bot.toml", " && cp", f" --locked 2> compiled && {unit_tests} && cp")

    options = (
        "--boards",
        8,
        "--seed",
        "search",
        "--limit",
        "decision_seconds=0.004",
        "--out",
        tmp_path / "out",
    )
    arena("run", bot, "steady", "bold", "novice", *OFFLINE, *options)
    games = games_of(tmp_path / "out")
    assert [game["faults"] for game in games if game["faults"]] == []
    assert "simulations" in {metric["name"] for game in games for metric in game["metrics"]}
    built = built_offline(bot)
    assert "5 passed" in (built / "tested").read_text()
    assert re.findall(r"Compiling (\S+)", (built / "compiled").read_text()) == ["bot"]


def test_a_node_bot_builds_with_a_lock_file_from_another_day(shared, tmp_path):
    bot = shutil.copytree(starter(shared, "node"), tmp_path / "bot")
    lock = json.loads((bot / "package-lock.json").read_text())
    lock["packages"]["node_modules/long"] = {"version": "5.2.3"}
    (bot / "package-lock.json").write_text(json.dumps(lock))
    assert (built_offline(bot) / "node_modules/long").is_dir()


def test_a_bot_with_a_library_of_its_own_keeps_its_own_lock_file(shared, tmp_path):
    bot = shutil.copytree(starter(shared, "rust"), tmp_path / "bot")
    edit(bot / "Cargo.toml", "[dependencies]", '[dependencies]\nrand = "0.9"')
    (bot / "Cargo.lock").write_text("# mine")
    (bot / "bot.toml").write_text('build = "true"\nrun = ["true"]')
    assert (built_offline(bot) / "Cargo.lock").read_text() == "# mine"


def test_an_edit_to_the_cpp_starter_compiles_only_that_file_and_plays(shared, tmp_path):
    bot = shutil.copytree(starter(shared, "cpp"), tmp_path / "bot")
    edit(bot / STRATEGY_FILES["cpp"], "expects ", "hopes for ")
    edit(bot / "bot.toml", 'build = ["make"', """build = ["sh", "-c", '"$@" > compiled', "sh", "make\"""")
    position = json.loads((bot / "position.json").read_text()) | {"calls": ["pass", "pass"], "plays": []}
    (tmp_path / "position.json").write_text(json.dumps(position))
    assert "hopes for" in arena("ask", bot, tmp_path / "position.json", *OFFLINE).stdout
    assert (built_offline(bot) / "compiled").read_text() == "Compiling strategy.cpp\n"
