"""Builds a bot once for each content hash, away from its author's folder."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import trio

from arena.bots.building import dependencies
from arena.bots.building.dates import MAKE_NAMES, date_for_build, stand_before_make
from arena.bots.building.locks import holding
from arena.bots.building.users import note_builder, note_user
from arena.bots.file_snapshots import Listing, Witness, first_loss, list_files, read_snapshot, write_snapshot
from arena.bots.limits import MIB
from arena.bots.packaging.package import WHEELS, Package, require_whole
from arena.bots.running.host import Host
from arena.bots.running.process import Process
from arena.bots.running.runtimes import NoSuchRuntime, find_runtime
from arena.bots.running.tool_versions import outdated_tools
from arena.bots.running.workspace import BIN, make_workspace, remove_tree
from arena.cache import cache_folder, cached_packages, lease
from arena.errors import ArenaError, HostFailure

_WATCH_SECONDS = 0.5
_WATCHES_BETWEEN_WEIGHINGS = 10
_NOT_FOUND = re.compile(
    r"(?:^|: )([\w+-]+): (?:command not found|not found|No such file or directory)$", re.M
)


class BuildFailed(ArenaError):
    """The bot cannot be made ready to run. `evidence` is the build's output, and any advice."""

    def __init__(self, problem: str, evidence: Sequence[str] = ()) -> None:
        super().__init__("\n".join([problem, *evidence]))
        self.problem = problem
        self.evidence = list(evidence)


class MissingTool(BuildFailed):
    """This machine lacks something that the bot needs, which another may have."""


class Built(NamedTuple):
    """The folder that a bot runs from, and its files as they were when they were known to be right."""

    folder: Path
    files: Listing


async def build(package: Package, host: Host) -> Path:
    """The folder that the bot runs from, which `arena cache clear` then leaves alone."""
    return (await build_with_snapshot(package, host)).folder


async def build_with_snapshot(package: Package, host: Host) -> Built:
    """Builds a bot, unless that has been done."""
    _require_tools(package, host)
    found = find_build(package, host)
    if found:
        return found
    place = _place(package, host, host.build_network)
    async with holding(place.with_suffix(".lock")):
        found = _as_it_was_made(place, package)
        if found:
            return found
        note_builder(place, package.folder)
        with _draft(place.with_suffix(".new"), package) as draft:
            dependencies.copy_libraries(draft.home, package.folder, earlier_than=draft.dates.start)
            await _run_build(package, host, draft)
            draft.folder.chmod(0o755)  # a build may take away the right to move it
            files = list_files(draft.folder)
            draft.witness.require_unharmed()  # or the snapshot would vouch for the damage
            write_snapshot(place.with_suffix(".seal"), files)
            lease(draft.folder)
            remove_tree(place)
            draft.folder.rename(place)
    return Built(place, files)


def find_build(package: Package, host: Host) -> Built | None:
    """What a bot can run from without being built, if there is such a folder and it is whole."""
    if package.folder.parent == cached_packages():
        lease(package.folder)
    files = require_whole(package.name, package.folder, package.content_hash)
    if not package.manifest.needs_build:
        return Built(package.folder, files)
    offline = _as_it_was_made(_place(package, host, network=False), package)
    return offline or _as_it_was_made(_place(package, host, host.build_network), package)


def _as_it_was_made(place: Path, package: Package) -> Built | None:
    snapshot = read_snapshot(place.with_suffix(".seal")) if lease(place) else None
    if snapshot is None or first_loss(snapshot, list_files(place)):
        return None
    note_user(place, package.folder)
    return Built(place, snapshot)


async def keep_dependencies(language: str, starter: Package, host: Host) -> None:
    """Builds a starter from nothing, and keeps what it fetched for builds without the network."""
    _require_tools(starter, host)
    with _draft(cache_folder() / "builds" / f"{language}-{os.getpid()}.new", starter) as draft:
        draft.home.mkdir()
        await _run_build(starter, host, draft)
        draft.witness.require_unharmed()
        dependencies.keep(language, draft.home)


def _place(package: Package, host: Host, network: bool) -> Path:
    """A build made with fewer restrictions proves nothing about one with more, so they are kept apart."""
    how = ("sandboxed" if host.is_isolated else "open", "online" if network else "offline")
    return (
        cache_folder() / "builds" / "-".join([package.content_hash, str(sys.implementation.cache_tag), *how])
    )


class _Draft(NamedTuple):
    """A copy of the bot to build in, and the place for the build's home folder."""

    folder: Path
    home: Path
    witness: Witness  # beside those two, where a sandboxed build cannot reach it
    dates: range  # of the bot's files


@contextmanager
def _draft(place: Path, package: Package) -> Iterator[_Draft]:
    remove_tree(place)
    place.mkdir(parents=True, mode=0o700)
    lease(place)
    try:
        witness = Witness(place)
        shutil.copytree(package.folder, place / "bot", copy_function=shutil.copy)
        require_whole(package.name, package.folder, package.content_hash)  # so it was whole when copied
        dates = date_for_build(place / "bot", package.manifest.run)
        yield _Draft(place / "bot", place / "home", witness, dates)
    finally:
        remove_tree(place)


def _require_tools(package: Package, host: Host) -> None:
    manifest = package.manifest
    try:
        if manifest.runtime:
            find_runtime(manifest.runtime)
    except NoSuchRuntime as error:
        raise MissingTool(f"'{package.name}' cannot run: {error}") from None
    for command, for_build in ((manifest.build, True), (manifest.run, False)):
        if command and "/" not in command[0] and not host.has_tool(command[0], package, for_build):
            raise MissingTool(_missing(package, command[0], host))


def _missing(package: Package, tool: str, host: Host) -> str:
    advice = "Install it"
    if (package.folder / tool).exists():
        advice = f"To run the bot's own file, write ./{tool}"
    elif host.is_isolated and shutil.which(tool):
        advice = f"The sandbox does not show {shutil.which(tool)}: offer it with `arena runtime add`"
    return f"'{package.name}' needs {tool}, which was not found. {advice}."


async def _run_build(package: Package, host: Host, draft: _Draft) -> None:
    folder, home = draft.folder, draft.home
    workspace = make_workspace()
    try:
        witness = Witness(workspace)
        async with trio.open_nursery() as nursery:
            command = host.build_command(package, folder, home, workspace)
            for name in MAKE_NAMES:
                make = host.find_tool(name, package, for_build=True)
                if make:
                    stand_before_make(workspace / BIN / name, make, draft.dates)
            process = Process(command, nursery)
            try:
                excess = await _watch(process, host, folder.parent)
            finally:
                await process.stop()
        witness.require_unharmed()  # even after a success, since an emptied `python` succeeds at anything
    finally:
        remove_tree(workspace)
    if not (excess or process.status):
        return
    process.require_reached()
    draft.witness.require_unharmed()
    if not (folder.is_dir() and home.is_dir()) or shutil.disk_usage(folder).free < MIB:
        raise HostFailure(f"the cache in {cache_folder()} was removed during a build, or its disk is full.")
    # Both ends, since the first error is often the cause of the rest.
    words = process.log.excerpt(first=30, last=60).splitlines()
    for tool in _NOT_FOUND.findall(process.log.text()):
        if not host.has_tool(tool, package, for_build=True):
            raise MissingTool(_missing(package, tool, host), words)
    advice = outdated_tools(package.folder) + ([] if host.build_network else [_offline_advice(package)])
    raise BuildFailed(f"'{package.name}' did not build: {excess or process.how_it_ended()}.", words + advice)


def _offline_advice(package: Package) -> str:
    if package.manifest.requirements:
        return (
            f"The build had no network, so Python packages must be in the folder {WHEELS}/. "
            "`arena submit` and `arena check --server` fetch them for you."
        )
    unfilled = [name for name in dependencies.languages_of(package.folder) if not dependencies.is_kept(name)]
    if unfilled:
        return f"The build had no network, and no libraries. Fetch them with: arena cache fill {unfilled[0]}"
    return "The build had no network. It may use the starters' libraries, and any in the bot's own folder."


async def _watch(process: Process, host: Host, draft: Path) -> str | None:
    """Waits for a build to end. Returns early with the limit that it has passed, if it passes one."""
    limits = host.limits
    for watch in range(1, int(limits.build_seconds / _WATCH_SECONDS) + 2):
        with trio.move_on_after(_WATCH_SECONDS):
            await process.exited.wait()
        has_ended = process.exited.is_set()
        if process.usage.exceeds(limits.build_memory_mib * MIB):
            return f"it used more than {limits.build_memory_mib:,} MiB of memory"
        is_time_to_weigh = has_ended or watch % _WATCHES_BETWEEN_WEIGHINGS == 0
        if is_time_to_weigh and _weigh(draft) > limits.build_disk_mib * MIB:
            return f"it wrote more than {limits.build_disk_mib:,} MiB"
        if has_ended:
            return None
    return f"it took more than {limits.build_seconds:g} s"


def _weigh(folder: Path) -> int:
    size = 0
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            with suppress(OSError):  # the build is still at work
                size += max(os.lstat(os.path.join(parent, name)).st_size, 4096)
    return size
