import os
import shutil
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest

from arena.bots.packaging.archives import ArchiveLimits, unpack
from arena.bots.packaging.locate import locate
from arena.errors import ArenaError
from tests.competition.uploads import LOWEST, MANIFEST, tarred, zipped

LIMITS = ArchiveLimits(mib=1, files=10)
BOT = MANIFEST | {"bot.py": LOWEST}


def unpacked(folder, data):
    (folder / "upload").write_bytes(data)
    return unpack(folder / "upload", folder / "inner", LIMITS)


def zipped_link():
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({link: b"../elsewhere"})


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("prefix", ["", "./", "my bot/", "my bot\\"])
def test_a_bot_may_be_packed_as_its_folder_or_its_contents(tmp_path, pack, prefix):
    root = unpacked(tmp_path, pack({prefix + name: data for name, data in BOT.items()}))
    assert {path.name: path.read_bytes() for path in root.iterdir()} == BOT


def under(prefix, files):
    return {f"{prefix}/{name}": data for name, data in files.items()}


WHOLE = {"bot.toml": b'run = ["./run.sh"]\nexclude = ["data/*.log"]', "bot.py": LOWEST, "modèle": b"w"}
WHOLE |= {"run.sh": b"#!/bin/sh\nexec python bot.py\n"}
DESKTOPS = {
    "a Mac's tar": tarred({"._bot": b"\0", **under("bot", WHOLE | {"._bot.py": b"\0", ".DS_Store": b""})}),
    "a Mac's zip": zipped(under("bot", WHOLE) | {"__MACOSX/bot/._bot.toml": b"\0"}),
    "a Mac's accents": tarred({name.replace("è", "e\u0300"): data for name, data in WHOLE.items()}),
    "unmarked UTF-8": zipped({name.replace("è", "??"): data for name, data in WHOLE.items()}).replace(
        b"d??l", "dèl".encode()
    ),
    "Windows": zipped(WHOLE | {"run.sh": WHOLE["run.sh"].replace(b"\n", b"\r\n"), "Thumbs.db": b""}),
    "more litter": zipped(under("bot", WHOLE | {"Icon\r": b"", ".localized": b"", "Desktop.ini": b""})),
    "mixed line endings": zipped(WHOLE | {"run.sh": WHOLE["run.sh"].replace(b"py\n", b"py\r\n")}),
    "a conda environment": zipped(WHOLE | {"env/conda-meta/history": b"", "env/big": bytes(2 << 20)}),
    "folders within folders": zipped(under("a/b", WHOLE) | {"a/README": b""}),
    "a repository": zipped(WHOLE | {f".git/objects/{number}": b"" for number in range(50)}),
    "an environment": zipped(
        WHOLE | {"env/pyvenv.cfg": b"", "env/lib/bot.toml": b"", "env/big": bytes(2 << 20)}
    ),
    "what is excluded": tarred(WHOLE | {f"data/{number}.log": b"" for number in range(50)}),
}


@pytest.mark.parametrize("desktop", DESKTOPS)
def test_an_archive_is_read_as_its_folder_would_be(tmp_path, desktop):
    (folder := tmp_path / "folder").mkdir()
    for name, data in WHOLE.items():
        (folder / name).write_bytes(data)
    (folder / "run.sh").chmod(0o755)
    (tmp_path / "sent.zip").write_bytes(DESKTOPS[desktop])
    bots = [folder, tmp_path / "sent.zip", unpacked(tmp_path, DESKTOPS[desktop])]
    assert len({locate(f"bot={bot}").content_hash for bot in bots}) == 1


def test_one_obvious_python_bot_needs_no_manifest_and_an_environments_links_do_no_harm(tmp_path):
    (tmp_path / "mine.zip").write_bytes(zipped(under("mine", {"main.py": LOWEST, "helper.py": b""})))
    package = locate(str(tmp_path / "mine.zip"))
    assert (package.name, package.manifest.run) == ("mine", ("python", "./main.py"))
    (folder := tmp_path / "folder" / "venv").mkdir(parents=True)
    (folder / "pyvenv.cfg").touch()
    (folder / "python").symlink_to("/usr/bin/env")
    (folder.parent / "main.py").write_bytes(LOWEST)
    (folder.parent / "helper.py").touch()
    assert locate(str(folder.parent)).content_hash == package.content_hash
    (folder.parent / "other.py").write_bytes(LOWEST)
    with pytest.raises(ArenaError, match="no one Python file"):
        locate(str(folder.parent))


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def contents_of(bot):
    folder = locate(f"bot={bot}").folder
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def with_its_tar(folder):
    return folder, shutil.make_archive(str(folder), "gztar", folder.parent, folder.name)


UNTIDY = {
    "one folder down": (under("mine", BOT) | {"README.md": b""}, BOT),
    "a Mac's accents": (BOT | {"mode\u0300le": b"w"}, BOT | {"modèle": b"w"}),
    "conda": (BOT | {"env/conda-meta/history": b"", "env/bin/python": b""}, BOT),
}


@pytest.mark.parametrize("case", UNTIDY)
def test_a_folder_is_read_as_its_archive_would_be(tmp_path, case):
    files, expected = UNTIDY[case]
    for bot in with_its_tar(written(tmp_path / "sent", files)):
        assert contents_of(bot) == expected


def test_an_obvious_bot_is_found_in_a_folder_beside_a_readme(tmp_path):
    for bot in with_its_tar(written(tmp_path / "sent", {"README.md": b"", "mine/main.py": LOWEST})):
        assert contents_of(bot).keys() == {"bot.toml", "main.py"}


@pytest.mark.parametrize("pattern", ["./data", "./data/", "./data/*", ".\\\\data"])
def test_a_path_to_exclude_may_begin_with_a_dot(tmp_path, pattern):
    files = {"bot.toml": f'run = "x"\nexclude = ["{pattern}"]'.encode(), "src/data/kept": b""}
    for bot in with_its_tar(written(tmp_path / "sent", files | {"data/big": b""})):
        assert contents_of(bot) == files


def test_a_link_to_one_of_the_bots_own_files_is_a_copy_of_it(tmp_path):
    folder = written(tmp_path / "sent", BOT | {"lib/libx.so.1": b"x"})
    (folder / "lib/libx.so").symlink_to("libx.so.1")
    os.link(folder / "lib/libx.so.1", folder / "twin")
    for bot in with_its_tar(folder):
        assert contents_of(bot) == BOT | dict.fromkeys(["lib/libx.so.1", "lib/libx.so", "twin"], b"x")


def test_links_count_against_the_limit_as_copies(tmp_path):
    folder = written(tmp_path / "sent", BOT | {"big": bytes(600_000)})
    (folder / "again").symlink_to("big")
    with pytest.raises(ArenaError, match="limit of 1 MiB"):
        unpack(Path(with_its_tar(folder)[1]), tmp_path / "inner", LIMITS)


@pytest.mark.parametrize("run", ['"./bot.py --fast"', '["sh", "-c", "exec ./bot.py"]'])
def test_a_python_script_that_the_shell_starts_is_made_executable(tmp_path, run):
    files = {"bot.toml": f"run = {run}".encode(), "bot.py": b"#!/usr/bin/env python3\n"}
    assert os.access(locate(f"bot={written(tmp_path, files)}").folder / "bot.py", os.X_OK)


BAD = {
    "parent": (zipped({"../escaped": b"x"}), "leads out of its folder"),
    "parent in a tar": (tarred({"a/../../escaped": b"x"}), "leads out of its folder"),
    "backslashes": (zipped({"..\\escaped": b"x"}), "leads out of its folder"),
    "absolute": (tarred({"/nonexistent/escaped": b"x"}), "leads out of its folder"),
    "zip link": (zipped_link(), "is a link"),
    "symbolic link": (tarred({"link": b""}, tarfile.SYMTYPE), "is a link"),
    "hard link": (tarred({"link": b""}, tarfile.LNKTYPE), "is a link"),
    "pipe": (tarred({"pipe": b""}, tarfile.FIFOTYPE), "is a link or a device"),
    "swelling zip": (zipped({"zeros": bytes(2 << 20)}), "limit of 1 MiB"),
    "swelling tar": (tarred({str(n): bytes(400_000) for n in range(3)}), "limit of 1 MiB"),
    "swelling header": (tarred({"n" * (3 << 20): b""}), "headers swell"),
    "many files": (zipped({str(n): b"" for n in range(11)}), "limit of 10 files"),
    "deep": (zipped({"a/" * 40 + "b": b""}), "folders deep"),
    "file and folder": (zipped({"a": b"", "a/b": b""}), "two entries"),
    "cut short": (zipped(BOT)[:-30], "damaged"),
    "cut short tar": (tarred(BOT)[:60], "damaged"),
    "two bots": (zipped({"a/bot.toml": b"", "b/bot.toml": b""}), "bots in both"),
    "swelling litter": (tarred(BOT | {".git/pack": bytes(30 << 20)}), "far more than the limit"),
    "empty": (b"", "not a .zip"),
    "a picture": (b"\x89PNG\0\0", "not a .zip"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_archive_is_refused_with_its_cause(tmp_path, case):
    data, cause = BAD[case]
    with pytest.raises(ArenaError, match=cause):
        unpacked(tmp_path, data)
    assert {path.name for path in tmp_path.iterdir()} == {"upload", "inner"}
