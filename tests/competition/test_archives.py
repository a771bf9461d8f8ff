import stat
import tarfile
import zipfile

import pytest

from arena.competition.archives import unpack
from arena.errors import ArenaError
from arena.tournament.settings import Regulations
from tests.competition.uploads import LOWEST, MANIFEST, tarred, zipped

LIMITS = Regulations(unpacked_mib=1, upload_files=10)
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


def test_a_zip_from_a_mac_has_an_extra_folder(tmp_path):
    root = unpacked(tmp_path, zipped({"bot/bot.toml": b"", "__MACOSX/bot/._bot.toml": b"\0"}))
    assert root.name == "bot"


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
    "no manifest": (zipped({"bot.py": LOWEST}), "no bot.toml"),
    "empty": (b"", "not a .zip"),
    "a picture": (b"\x89PNG\0\0", "not a .zip"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_archive_is_refused_with_its_cause(tmp_path, case):
    data, cause = BAD[case]
    with pytest.raises(ArenaError, match=cause):
        unpacked(tmp_path, data)
    assert {path.name for path in tmp_path.iterdir()} == {"upload", "inner"}
