"""What plays is the source that was sent, whatever was built beside it before."""

import os
import shutil

import pytest

from arena.bots.building.build import build
from arena.bots.packaging.locate import locate
from arena.referee.conditions import PlayConditions
from tests.villains import write_manifest

IF_NEWER = "if [ source -nt {0} ]; then mkdir -p target; cp source {0}; fi"


@pytest.mark.parametrize(
    ("product", "old", "command"),
    [
        ("aaa", b"OLD", "make"),
        ("zzz", b"OLD", "make"),
        ("aaa", b"\0OLD", IF_NEWER),
        ("zzz", b"\0OLD", IF_NEWER),
        ("target/text", b"OLD", IF_NEWER),
    ],
)
async def test_an_old_product_is_made_again(tmp_path, product, old, command):
    (tmp_path / "target").mkdir()
    (tmp_path / "source").write_text("NEW")
    os.utime(tmp_path / "source", (1e9, 1e9))
    (tmp_path / product).write_bytes(old)
    (tmp_path / "Makefile").write_text(f"{product}: source\n\tcp source $@\n")
    write_manifest(tmp_path, build=command.format(product), run="true")
    built = await build(locate(f"bot={tmp_path}"), PlayConditions().settled(print).host)
    assert (built / product).read_text() == "NEW"


async def test_a_file_that_make_would_only_fetch_is_left_as_it_was_sent(tmp_path):
    (tmp_path / "weights").write_text("sent")
    (tmp_path / "Makefile").write_text("bot: weights\n\tcp weights bot\nweights:\n\tfalse\n")
    write_manifest(tmp_path, build="make", run="true")
    built = await build(locate(f"bot={tmp_path}"), PlayConditions().settled(print).host)
    assert (built / "bot").read_text() == "sent"


COPY = "made: source\n\tcp source made\n"
NEEDS_THE_SDK = "made: source\n\tpython -c 'import arena.sdk' && cp source made\n"
BY_PATTERN = "all: first made.text\n\tcp made.text made\nfirst:\n\ttrue\n%.text: source\n\tcp source $@\n"
WAYS = {
    "another folder": ("make -C src", "", COPY),
    "another file": ("cd src && mv Makefile rules && make -f rules", "", COPY),
    "$(MAKE)": ("make -j2", "all:\n\tmkdir once && $(MAKE) -C src\n", COPY),
    "make in a recipe": ("make", "all:\n\tcd src && make\n", COPY),
    "a longer PATH": ("PATH=/nowhere:$PATH make -C src", "", NEEDS_THE_SDK),
    "two colons": ("make -C src", "", COPY.replace(":", "::")),
    "a later pattern": ("make -C src", "", BY_PATTERN),
    "no prerequisites": ("make -C src CC=cp", "", "made:\n\t$(CC) source made\n"),
    "only once": ("make -C src && make -C src", "", COPY + "\tmkdir once\n"),
}


async def made_by(folder, command, outer, inner, run="true"):
    (folder / "src").mkdir()
    (folder / "Makefile").write_text(outer)
    for name, text in {"Makefile": inner, "source": "NEW", "made": "OLD", "made.text": "OLD"}.items():
        (folder / "src" / name).write_text(text)
    write_manifest(folder, build=command, run=run)
    built = await build(locate(f"bot={folder}"), PlayConditions().settled(print).host)
    return (built / "src/made").read_text()


@pytest.mark.parametrize("way", WAYS)
async def test_every_make_in_a_build_makes_its_products_again(tmp_path, way):
    assert await made_by(tmp_path, *WAYS[way]) == "NEW"


@pytest.mark.parametrize("command", ["cp -u src/source src/made", f"{shutil.which('make')} -C src"])
async def test_the_file_that_runs_is_made_again_by_any_tool(tmp_path, command):
    assert await made_by(tmp_path, command, "", COPY, run=["sh", "./src/made"]) == "NEW"


async def test_a_program_that_the_build_does_not_ask_for_is_kept(tmp_path):
    assert await made_by(tmp_path, "make -C src", "", "all:\nmade:\n\tcc -o made made.c\n") == "OLD"
