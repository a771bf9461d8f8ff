"""Twins are bots that differ only in their [params]. On an author's machine, one's build serves the other.

Each still gets a built folder of its own, with its own `bot.toml` in it.
"""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import trio

from arena.bots.packaging.date_order import ORDER_FILE, order_without
from arena.bots.packaging.package import MANIFEST_NAME, Package, content_hash
from arena.errors import HostFailure


def _twin_note(place: Path, package: Package) -> Path:
    """The file that names a build which this bot's twins may copy. `place` is that of its own build."""
    shared = (
        content_hash(package.folder, leaving_out=(MANIFEST_NAME, ORDER_FILE)),
        order_without(package.folder, MANIFEST_NAME),
        replace(package.manifest, params={}),
    )
    shared_hash = hashlib.sha256(repr(shared).encode()).hexdigest()
    return place.with_name(place.name.replace(package.content_hash, shared_hash)).with_suffix(".twin")


def offer_to_twins(place: Path, package: Package) -> None:
    if package.is_local:
        _twin_note(place, package).write_text(place.name, "utf-8")


def place_of_twin(place: Path, package: Package) -> Path | None:
    if not package.is_local:
        return None
    try:
        name = _twin_note(place, package).read_text("utf-8")
    except FileNotFoundError:
        return None
    return place.with_name(name) if name else None


def traces_on_manifest(folder: Path) -> tuple[int, ...]:
    """These change if a build reads `bot.toml`. Its product may then hold the parameters."""
    try:
        found = (folder / MANIFEST_NAME).lstat()
    except OSError:
        return ()
    return found.st_atime_ns, found.st_mtime_ns, found.st_nlink, found.st_mode


async def copy_build(twin: Path, target: Path, package: Package) -> None:
    # Unlike shutil, cp keeps the owner, which is the sandbox's user.
    copied = await trio.run_process(["cp", "-pRP", twin, target], capture_stderr=True, check=False)
    if copied.returncode:
        raise HostFailure(f"a build could not be copied: {copied.stderr.decode(errors='replace').strip()}")
    shutil.copyfile(package.folder / MANIFEST_NAME, target / MANIFEST_NAME)
