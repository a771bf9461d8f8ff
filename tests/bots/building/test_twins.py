"""Changing only [params] needs no build at home."""

import os

import pytest

from arena.bots.building.build import build
from arena.bots.packaging.locate import locate, open_kept
from arena.referee.conditions import PlayConditions
from tests.villains import in_and_out_of_the_sandbox, write_manifest

STAMP = "python -c 'import uuid; print(uuid.uuid4())' > stamp"
LONG_AGO = 1_700_000_000


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "source").write_text(str(tmp_path))  # so that no test's bot is another's twin
    os.utime(tmp_path / "source", (LONG_AGO, LONG_AGO))
    return tmp_path


def with_depth(bot, depth, command=STAMP):
    write_manifest(bot, build=command, run="true")
    with (bot / "bot.toml").open("a") as file:
        file.write(f"[params]\ndepth = {depth}\n")
    return locate(f"bot={bot}")


async def built(package, sandbox="auto"):
    return await build(package, PlayConditions(sandbox=sandbox).settled(print).host)


async def stamp_of(package):
    return (await built(package) / "stamp").read_text()


@in_and_out_of_the_sandbox
async def test_new_parameters_need_no_build_and_each_bot_reads_its_own(bot, sandbox):
    with_depth(bot, 1)
    os.utime(bot / "bot.toml", (LONG_AGO, LONG_AGO))  # so the edit changes the order of dates too
    first = await built(locate(f"bot={bot}"), sandbox)
    second = await built(with_depth(bot, 2), sandbox)
    assert (first / "stamp").read_text() == (second / "stamp").read_text()
    assert (first / "stamp").stat().st_uid == (second / "stamp").stat().st_uid
    assert "depth = 1" in (first / "bot.toml").read_text()
    assert "depth = 2" in (second / "bot.toml").read_text()


async def test_any_other_change_is_built(bot):
    stamps = [await stamp_of(with_depth(bot, 1)), await stamp_of(with_depth(bot, 2, f"{STAMP}; true"))]
    (bot / "source").write_text(f"{bot} edited")
    stamps.append(await stamp_of(with_depth(bot, 3)))
    assert len(set(stamps)) == 3


async def test_a_new_order_of_dates_is_built(bot):
    (bot / "weights").touch()
    before = await stamp_of(with_depth(bot, 1))
    os.utime(bot / "weights", (LONG_AGO - 60, LONG_AGO - 60))
    assert await stamp_of(with_depth(bot, 2)) != before


@in_and_out_of_the_sandbox
@pytest.mark.parametrize("command", ["grep depth bot.toml > made", "ln bot.toml made"])
async def test_a_build_that_uses_the_parameters_is_run_again(bot, command, sandbox):
    await built(with_depth(bot, 1, command), sandbox)
    assert "depth = 2" in (await built(with_depth(bot, 2, command), sandbox) / "made").read_text()


async def test_data_that_make_would_make_from_the_parameters_is_made_again(bot):
    (bot / "Makefile").write_text("made: bot.toml\n\tgrep depth bot.toml > made\n")
    (bot / "made").write_text("depth = 1")
    with_depth(bot, 1, "make")
    os.utime(bot / "bot.toml", (LONG_AGO, LONG_AGO))
    assert (await built(locate(f"bot={bot}")) / "made").read_text() == "depth = 1"
    assert (await built(with_depth(bot, 2, "make")) / "made").read_text() == "depth = 2\n"


async def test_a_damaged_build_is_not_copied(bot):
    (await built(with_depth(bot, 1)) / "stamp").write_text("damaged")
    assert await stamp_of(with_depth(bot, 2)) != "damaged"


async def test_a_server_builds_every_upload(bot):
    packages = [with_depth(bot, depth) for depth in (1, 2)]
    uploads = [open_kept(package.folder.parent, "bot", package.content_hash) for package in packages]
    assert await stamp_of(uploads[0]) != await stamp_of(uploads[1])
