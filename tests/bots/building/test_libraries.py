"""The starters' libraries are built when first they are needed. Here a script stands in for Cargo."""

import os

import pytest
import trio

from arena.bots.building import library_sources, news
from arena.bots.building.build import BuildFailed, build
from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate
from arena.bots.packaging.starters import write_starter
from arena.bots.running.host import OpenHost
from arena.bots.running.toolchains import toolchains

CARGO = """#!/bin/sh
test "$1" = build || exit 0
test -f ~/library && echo reused >> {log} || echo "fetched${{CARGO_NET_OFFLINE:+ offline}}" >> {log}
test ! -f {log}.broken || test -f mine || exit 1
test -f ~/library || echo "$HOME $(pwd -P)" > ~/library
test -f mine && echo planted > ~/planted
cp ~/library seen && echo "$HOME $(pwd -P)" > paths && ls ~ > listed
mkdir -p ~/target/release
test -f renamed || cp src/strategy.rs ~/target/release/bot
"""


@pytest.fixture
def log(tmp_path, monkeypatch):
    """A line for each build."""
    cargo, log = tmp_path / "bin" / "cargo", tmp_path / "log"
    cargo.parent.mkdir()
    cargo.write_text(CARGO.format(log=log))
    cargo.chmod(0o755)
    monkeypatch.setenv("PATH", f"{cargo.parent}:{os.environ['PATH']}")
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    toolchains.cache_clear()
    yield log
    toolchains.cache_clear()


async def built(folder, *files, network=True):
    write_starter("rust", folder)
    for name in files:
        (folder / name).touch()
    return await build(locate(str(folder)), OpenHost(Limits(), network))


@pytest.mark.parametrize("network", [True, False])
async def test_two_first_bots_in_a_language_share_one_fetch(log, tmp_path, network):
    async with trio.open_nursery() as nursery:
        for name in ("one", "other"):
            nursery.start_soon(lambda name=name: built(tmp_path / name, network=network))
    assert log.read_text().splitlines() == ["fetched", "reused", "reused"]


async def test_the_first_bot_adds_nothing_to_them(log, tmp_path):
    await built(tmp_path / "first", "mine")
    assert (await built(tmp_path / "second") / "listed").read_text().split() == ["library", "target"]


async def test_a_build_has_the_paths_at_which_they_were_made(log, tmp_path):
    folder = await built(tmp_path / "bot")
    assert (folder / "seen").read_text() == (folder / "paths").read_text()


async def test_a_bot_that_renames_its_program_never_gets_the_starters(log, tmp_path):
    with pytest.raises(BuildFailed, match="target/release/bot"):
        await built(tmp_path / "bot", "renamed")


async def test_they_are_built_again_for_a_new_compiler(log, tmp_path, monkeypatch):
    await built(tmp_path / "before")
    monkeypatch.setattr(library_sources, "version_for", lambda file: "2.0")
    await built(tmp_path / "after")
    assert log.read_text().split() == ["fetched", "reused", "fetched", "reused"]


async def test_a_starter_that_fails_is_tried_again_at_once_only_for_a_bot_that_depends_on_it(log, tmp_path):
    news.listen((heard := []).append)
    log.with_suffix(".broken").touch()
    await built(tmp_path / "first", "mine")
    await built(tmp_path / "second", "mine")
    assert log.read_text().split() == ["fetched"] * 3
    assert "The rust starter did not build. To see why: arena cache fill rust" in heard
    log.with_suffix(".broken").unlink()
    await built(tmp_path / "third", network=False)
    assert log.read_text().split()[3:] == ["fetched", "reused"]
