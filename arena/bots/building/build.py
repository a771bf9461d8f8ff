"""Builds a bot once for each content hash, away from its author's folder."""

import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import trio

from arena.bots.building import dependencies, news, twins
from arena.bots.building.dates import MAKE_NAMES, date_for_build, stand_before_make
from arena.bots.building.library_sources import edition_of, library_source
from arena.bots.building.locks import holding
from arena.bots.building.users import note_builder, note_user
from arena.bots.building.watching import watch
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
        twin = twins.place_of_twin(place, package)
        if twin and _as_it_was_made(twin, package):
            return await _copy_from(twin, place, package)
        return await _build_at(place, package, host)


async def _build_at(place: Path, package: Package, host: Host) -> Built:
    languages = dependencies.languages_of(package.folder)
    # What was compiled serves only at the same paths. The sandbox always shows the same ones.
    needs_workshop = bool(languages) and not host.is_isolated
    draft_place = dependencies.workshop(languages[0]) if needs_workshop else place.with_suffix(".new")
    async with AsyncExitStack() as turns:
        for language in languages:
            await turns.enter_async_context(dependencies.turn_at(language))
            await _provide_libraries(language, host)
        with _draft(draft_place, package) as draft:
            dependencies.copy_libraries(draft.home, package.folder, host, earlier_than=draft.dates.start)
            if not needs_workshop:
                await turns.aclose()
            traces = twins.traces_on_manifest(draft.folder)
            heading = f"Building {package.name}" if package.is_local else None
            await _run_build(dependencies.with_kept_versions(package), host, draft, heading)
            built = _seal(draft, place)
    if twins.traces_on_manifest(place) == traces:
        twins.offer_to_twins(place, package)
    return built


async def _copy_from(twin: Path, place: Path, package: Package) -> Built:
    with _draft(place.with_suffix(".new"), package) as draft:
        remove_tree(draft.folder)
        await twins.copy_build(twin, draft.folder, package)
        return _seal(draft, place)


def _seal(draft: "_Draft", place: Path) -> Built:
    draft.folder.chmod(0o755)  # a build may take away the right to move it
    files = list_files(draft.folder)
    draft.witness.require_unharmed()  # or the snapshot would vouch for the damage
    write_snapshot(place.with_suffix(".seal"), files)
    lease(draft.folder)
    remove_tree(place)
    draft.folder.rename(place)
    lease(place)  # the next draft may have the same path, and its lease would end the first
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


async def _provide_libraries(language: str, host: Host) -> None:
    """Builds a starter's libraries, unless that has been done. If it fails, the bot's own build may not."""
    edition = edition_of(language)
    if dependencies.is_up_to_date(language, host, edition):
        return
    if host.build_network and dependencies.has_just_failed(language, host, edition):
        return  # the bot can fetch its own, and need not wait for the same failure at every edit
    try:
        await keep_libraries(language, host)
    except MissingTool:
        return
    except BuildFailed:
        dependencies.note_failure(language, host, edition)
        news.tell(f"The {language} starter did not build. To see why: arena cache fill {language}")


async def keep_libraries(language: str, host: Host) -> None:
    """Builds the arena's starter from nothing, with the network. The caller has its turn at the language."""
    starter, host = library_source(language), host.with_network()
    _require_tools(starter, host)
    with _draft(dependencies.workshop(language), starter) as draft:
        draft.home.mkdir()
        await _run_build(starter, host, draft, f"Building the libraries for {language}, only this once")
        draft.witness.require_unharmed()
        dependencies.keep(language, host, edition_of(language), draft.home, draft.folder)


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


async def _run_build(package: Package, host: Host, draft: _Draft, heading: str | None) -> None:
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
                excess = await watch(process, host.limits, folder.parent, heading)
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
    advice = outdated_tools(package.folder) + ([] if host.build_network else [_offline_advice(package, host)])
    raise BuildFailed(f"'{package.name}' did not build: {excess or process.how_it_ended()}.", words + advice)


def _offline_advice(package: Package, host: Host) -> str:
    if package.manifest.requirements:
        return (
            f"The build had no network, so Python packages must be in the folder {WHEELS}/. "
            "`arena submit` and `arena check --server` fetch them for you."
        )
    for language in dependencies.languages_of(package.folder):
        if not dependencies.find_kept(language, host):
            return f"The build had no network, and no libraries. Fetch them with: arena cache fill {language}"
    return "The build had no network. It may use the starters' libraries, and any in the bot's own folder."
