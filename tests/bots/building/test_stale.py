"""What plays is the source that was sent, and data that is up to date is kept."""

import os
import shutil
import zipfile

import pytest

from arena.bots.building.build import BuildFailed, build
from arena.bots.packaging.archives import pack
from arena.bots.packaging.locate import locate, open_kept
from arena.bots.packaging.package import content_hash, keep_package
from arena.bots.packaging.sameness import is_same_bot
from arena.referee.conditions import PlayConditions
from tests.bots.building.kept import keep_for_rust
from tests.villains import write_manifest

IF_NEWER = "if [ source -nt {0} ]; then mkdir -p target; cp source {0}; fi"
COMPILED = b"\x7fELF OLD"
MADE_AT = 1_700_000_001


def bot_with(folder, product, old, source_later_by, command="make", rule="{0}: source"):
    """A bot whose source says NEW, with the product of an earlier build."""
    (folder / "target").mkdir(parents=True)
    (folder / "source").write_text("NEW")
    (folder / product).write_bytes(old)
    (folder / "Makefile").write_text(rule.format(product) + "\n\tcp source $@\n")
    write_manifest(folder, build=command.format(product), run="true")
    os.utime(folder / product, (MADE_AT, MADE_AT))
    os.utime(folder / "source", (MADE_AT, MADE_AT + source_later_by))
    return folder


async def built_from(package):
    return await build(package, PlayConditions().settled(print).host)


@pytest.mark.parametrize(
    ("product", "old", "source_later_by", "command"),
    [
        ("aaa", b"OLD", 0, "make"),
        ("zzz", b"OLD", 0, "make"),
        ("zzz", b"OLD", -0.5, "make"),  # as a clone leaves them
        ("zzz", COMPILED, -60, "make"),
        ("aaa", COMPILED, -60, IF_NEWER),
        ("zzz", b"\0OLD", 60, IF_NEWER),
        ("target/text", b"OLD", 60, IF_NEWER),
        ("zzz", b"OLD", 60, "cp -u source {0}"),
    ],
)
async def test_an_old_product_is_made_again(tmp_path, product, old, source_later_by, command):
    built = await built_from(locate(f"bot={bot_with(tmp_path, product, old, source_later_by, command)}"))
    assert (built / product).read_text() == "NEW"


async def test_a_program_is_made_again_even_if_its_rule_names_no_source(tmp_path):
    built = await built_from(locate(f"bot={bot_with(tmp_path, 'bot', COMPILED, 60, rule='{0}:')}"))
    assert (built / "bot").read_text() == "NEW"


async def library_from(folder, recipe, source_later_by=60):
    """A library that the build needs, and whose rule names no source."""
    bot = bot_with(folder, "lib.so", COMPILED, source_later_by, command="make all")
    (bot / "Makefile").write_text(f"all: lib.so\n\tcp lib.so linked\n\tmkdir once\nlib.so:\n\t{recipe}\n")
    built = await built_from(locate(f"bot={bot}"))
    return (built / "linked").read_bytes()


@pytest.mark.parametrize(
    ("recipe", "source_later_by"),
    [
        ("false", 60),
        ("no-such-downloader -o $@", 60),
        ("echo half > $@; false", 60),
        ("cat source; false", -60),  # as with a script that downloads it
    ],
)
async def test_a_library_that_cannot_be_fetched_again_is_used_as_sent(tmp_path, recipe, source_later_by):
    assert await library_from(tmp_path, recipe, source_later_by) == COMPILED


async def test_a_library_is_made_again_even_if_its_rule_names_no_source(tmp_path):
    assert await library_from(tmp_path, "cat s* > $@") == b"NEW"


async def test_a_library_that_another_make_builds_is_not_linked_from_old_parts(tmp_path):
    (tmp_path / "part").write_bytes(COMPILED)
    (tmp_path / "rules").write_text("lib.so: part\n\tcp part $@\npart: source\n\tcp source $@\n")
    assert await library_from(tmp_path, "$(MAKE) -f rules") == b"NEW"


@pytest.mark.parametrize("recipe", ["cat s*; false", "no-such-compiler source"])
@pytest.mark.parametrize("source_later_by", [0, 60])
async def test_an_edit_that_does_not_compile_never_leaves_the_old_library(tmp_path, recipe, source_later_by):
    with pytest.raises(BuildFailed):
        await library_from(tmp_path, recipe, source_later_by)


def as_folder(bot):
    return locate(str(bot))


def as_zip(bot):
    return locate(shutil.make_archive(bot, "zip", bot))


def as_tar(bot):
    return locate(shutil.make_archive(bot, "gztar", bot))


def as_submitted(bot):
    bot.with_suffix(".zip").write_bytes(pack(as_folder(bot)))
    return locate(str(bot.with_suffix(".zip")))


def as_stored(bot):
    """The stored copy and a cluster's are both made from the files' contents alone."""
    package = as_folder(bot)
    keep_package(package, bot.with_name("stored"))
    return open_kept(bot.with_name("stored"), "bot", package.content_hash)


@pytest.mark.parametrize("sent", [as_folder, as_zip, as_tar, as_submitted, as_stored])
@pytest.mark.parametrize(("source_later_by", "weights"), [(-60, "OLD"), (-1.5, "NEW"), (60, "NEW")])
async def test_data_is_kept_only_if_it_is_later_than_its_source(tmp_path, sent, source_later_by, weights):
    bot = bot_with(tmp_path / "bot", "weights.txt", b"OLD", source_later_by)
    package = sent(bot)
    assert (await built_from(package) / "weights.txt").read_text() == weights
    assert package.content_hash == as_folder(bot).content_hash


async def test_data_that_is_later_than_a_folder_of_sources_is_kept(tmp_path):
    bot = bot_with(tmp_path, "weights.txt", b"OLD", -60, rule="{0}: target")
    shutil.copy2(bot / "source", bot / "target")
    assert (await built_from(locate(f"bot={bot}")) / "weights.txt").read_text() == "OLD"


def test_the_same_files_in_another_order_are_the_same_bot(tmp_path):
    one = as_folder(bot_with(tmp_path / "one", "weights.txt", b"OLD", -60))
    other = as_folder(bot_with(tmp_path / "other", "weights.txt", b"OLD", 60))
    assert one.content_hash != other.content_hash
    assert is_same_bot(one.folder, other.folder)


def test_dates_that_say_nothing_are_no_part_of_the_hash(tmp_path):
    bot = bot_with(tmp_path / "bot", "weights.txt", b"OLD", -60)
    write_manifest(bot, run="true")
    assert as_folder(bot).content_hash == content_hash(bot)
    write_manifest(bot, build="make", run="true")
    for path in bot.iterdir():
        os.utime(path, (MADE_AT, MADE_AT))
    assert as_folder(bot).content_hash == content_hash(bot)


async def test_an_edit_to_a_copy_of_a_stored_bot_is_built(tmp_path):
    stored = as_stored(bot_with(tmp_path / "bot", "weights.txt", b"OLD", -60))
    copy = shutil.copytree(stored.folder, tmp_path / "copy")
    (copy / "source").write_text("EDITED")
    assert (await built_from(as_folder(copy)) / "weights.txt").read_text() == "EDITED"


async def test_a_zip_with_no_dates_is_built_afresh(tmp_path):
    bot = bot_with(tmp_path / "bot", "weights.txt", b"OLD", -60)
    with zipfile.ZipFile(tmp_path / "bot.zip", "w") as archive:
        for name in ("bot.toml", "Makefile", "source", "weights.txt"):
            archive.writestr(zipfile.ZipInfo(name, (1980, 0, 0, 0, 0, 0)), (bot / name).read_bytes())
    assert (await built_from(locate(str(tmp_path / "bot.zip"))) / "weights.txt").read_text() == "NEW"


async def test_libraries_that_were_only_just_kept_are_older_than_any_of_the_bots_files(tmp_path, monkeypatch):
    """Or Cargo would hand back the starter's program."""
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    (tmp_path / "home").mkdir()
    (tmp_path / "home/starter").touch()
    keep_for_rust(tmp_path / "home", PlayConditions().settled(print).host)
    bot = bot_with(tmp_path / "bot", "made", b"OLD", -60, 'find source -newer "$HOME/starter" > {0}')
    (bot / "Cargo.toml").touch()
    assert (await built_from(as_folder(bot)) / "made").read_text() == "source\n"


async def test_a_file_that_make_would_only_fetch_is_left_as_it_was_sent(tmp_path):
    (tmp_path / "weights").write_text("sent")
    (tmp_path / "Makefile").write_text("bot: weights\n\tcp weights bot\nweights:\n\tfalse\n")
    write_manifest(tmp_path, build="make", run="true")
    built = await build(locate(f"bot={tmp_path}"), PlayConditions().settled(print).host)
    assert (built / "bot").read_text() == "sent"


COPY = "made: source\n\tcp source made\n"
NEEDS_THE_SDK = "made: source\n\tpython -c 'import arena.sdk' && cp source made\n"
BY_PATTERN = "all: first made.text\n\tcp made.text made\nfirst:\n\ttrue\n%.text: source\n\tcp source $@\n"
LINK = "link: source\n\tcp source link\n"
WAYS = {
    "another folder": ("make -C src", "", COPY),
    "another file": ("cd src && mv Makefile rules && make -f rules", "", COPY),
    "$(MAKE)": ("make -j2", "all:\n\tmkdir once && $(MAKE) -C src\n", COPY),
    "make in a recipe": ("make", "all:\n\tcd src && make\n", COPY),
    "a longer PATH": ("PATH=/nowhere:$PATH make -C src", "", NEEDS_THE_SDK),
    "two colons": ("make -C src", "", COPY.replace(":", "::")),
    "a later pattern": ("make -C src", "", BY_PATTERN),
    "a missing link": ("make -C src", "", ".INTERMEDIATE: link\nmade: link\n\tcp link $@\n" + LINK),
    "a silent make": ("make -s -C src", "", ".SILENT:\n" + COPY),
    "a shell of its own": ("make -C src", "", "SHELL := /bin/bash\n" + COPY + "\tmkdir once\n"),
    "a generated include": ("make -C src", "", COPY + "-include rules\nrules: source\n\ttouch rules\n"),
    "only once": ("make -C src && make -C src", "", COPY + "\tmkdir once\n"),
}


async def made_by(folder, command, outer, inner, run="true"):
    (folder / "src").mkdir()
    (folder / "Makefile").write_text(outer)
    for name, text in {"Makefile": inner, "source": "NEW", "made": "OLD", "made.text": "OLD"}.items():
        (folder / "src" / name).write_text(text)
    write_manifest(folder, build=command, run=run)
    for path in folder.rglob("*"):
        os.utime(path, (MADE_AT, MADE_AT))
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
