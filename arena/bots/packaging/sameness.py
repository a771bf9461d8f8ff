"""Whether two packages are the same bot. Their hashes may differ, since those depend on how each was sent.

The order of the files' dates is no part of this: a fresh clone of a bot is the same bot.
"""

import filecmp
import json
import re
from dataclasses import asdict, replace
from pathlib import Path

from arena.bots.file_snapshots import list_files
from arena.bots.mistakes import hidden_modules
from arena.bots.packaging.date_order import ORDER_FILE
from arena.bots.packaging.manifest import read_manifest
from arena.bots.packaging.package import MANIFEST_NAME, Package
from arena.errors import ArenaError

_PIECE = 1 << 16


def is_same_bot(one: Path, other: Path) -> bool:
    """Compares two kept packages. One that cannot be read is the same only as itself."""
    if one == other:
        return True
    try:
        names = sorted(list_files(one).keys() - {ORDER_FILE})
        other_names = sorted(list_files(other).keys() - {ORDER_FILE})
        if not names:  # it is missing
            return False
        script = _lone_script(one, names)
        other_script = _lone_script(other, other_names)
        if script and other_script:
            return _terms(one) == _terms(other) and _is_same_source(script, other_script)
        return names == other_names and all(_is_same_file(one / name, other / name) for name in names)
    except (ArenaError, OSError):
        return False


def _lone_script(folder: Path, names: list[str]) -> Path | None:
    """The bot's only file, if Python simply runs it, and its name makes no difference."""
    own_files = [name for name in names if name != MANIFEST_NAME]
    if len(own_files) != 1:
        return None
    manifest = read_manifest(folder, is_kept=True)
    plain_run = rf"(sh -c )?python3? (-P )?(\./)?{re.escape(own_files[0])}"
    if not re.fullmatch(plain_run, " ".join(manifest.run)):
        return None
    if hidden_modules(Package(folder.name, folder.name, folder, manifest)):
        return None
    return folder / own_files[0]


def _is_same_source(one: Path, other: Path) -> bool:
    """Python reads both kinds of line ending alike. A file may be large, so only pieces are held."""
    with one.open(encoding="latin-1") as first, other.open(encoding="latin-1") as second:
        while True:
            piece = first.read(_PIECE)
            if piece != second.read(_PIECE):
                return False
            if not piece:
                return True


def _terms(folder: Path) -> str:
    """What else in the manifest bears on play. It is text, in which 1 is not equal to true."""
    manifest = replace(read_manifest(folder, is_kept=True), run=(), name=None, exclude=())
    return json.dumps(asdict(manifest), sort_keys=True)


def _is_same_file(one: Path, other: Path) -> bool:
    if not filecmp.cmp(one, other, shallow=False):
        return False
    with one.open("rb") as file:
        is_script = file.read(2) == b"#!"
    # Some disks and archives mark every file as executable, and some mark none.
    return not is_script or one.stat().st_mode == other.stat().st_mode
