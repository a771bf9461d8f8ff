"""Builds a bot once for each content hash, away from its author's folder."""

import fcntl
import shutil
from pathlib import Path

import trio

from arena.bots.host import Host
from arena.bots.package import Package, cache_folder
from arena.bots.process import Process
from arena.bots.workspace import make_workspace, remove_tree
from arena.errors import ArenaError


class BuildFailed(ArenaError):
    """The bot's own build command failed."""


async def build(package: Package, host: Host) -> Path:
    """The folder that the bot runs from."""
    if not package.manifest.build:
        return package.folder
    built = cache_folder() / "builds" / package.content_hash
    if built.is_dir():
        return built
    built.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with built.with_suffix(".lock").open("w") as lock:
        await trio.to_thread.run_sync(fcntl.flock, lock, fcntl.LOCK_EX, abandon_on_cancel=True)
        if not built.is_dir():
            draft, workspace = built.with_suffix(".new"), make_workspace()
            try:
                remove_tree(draft)
                shutil.copytree(package.folder, draft)
                async with trio.open_nursery() as nursery:
                    process = Process(host.build_command(package, draft, workspace), nursery)
                    try:
                        await process.exited.wait()
                    finally:
                        await process.stop()
                if process.status:
                    raise BuildFailed(
                        f"'{package.name}' did not build: {process.how_it_ended()}.\n"
                        + process.log.last_lines(60)
                    )
                draft.rename(built)
            finally:
                remove_tree(draft)
                remove_tree(workspace)
    return built
