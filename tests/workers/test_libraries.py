"""The starters' libraries are fetched when first they are needed."""

import os

import trio

from arena.bots.building.dependencies import is_kept
from arena.bots.packaging.locate import locate
from arena.bots.packaging.starters import write_starter
from arena.referee.conditions import PlayConditions
from arena.workers.libraries import provide_for


async def test_two_first_bots_in_a_language_share_one_fetch(tmp_path, monkeypatch):
    npm, fetches = tmp_path / "bin" / "npm", tmp_path / "fetches"
    npm.parent.mkdir()
    npm.write_text(f"#!/bin/sh\necho fetch >> {fetches}\n")
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", f"{npm.parent}:{os.environ['PATH']}")
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    write_starter("node", tmp_path / "bot")
    bot, offline = locate(str(tmp_path / "bot")), PlayConditions(sandbox="off", build_network=False)
    async with trio.open_nursery() as nursery:
        for _ in range(2):
            nursery.start_soon(provide_for, bot, offline)
    assert is_kept("node")
    assert fetches.read_text() == "fetch\n"
