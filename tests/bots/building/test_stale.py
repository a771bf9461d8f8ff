"""What plays is the source that was sent, whatever was built beside it before."""

import os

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
