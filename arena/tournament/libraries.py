"""Fetches a starter's libraries, by building the arena's own starter with the network."""

import fcntl
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

import trio

from arena.bots.build import BuildFailed, keep_dependencies
from arena.bots.dependencies import is_kept, languages_of
from arena.bots.locate import locate
from arena.bots.package import Package
from arena.bots.starters import write_starter
from arena.cache import cache_folder
from arena.tournament.conditions import Conditions


async def fetch_libraries(language: str, conditions: Conditions, again: bool = True) -> None:
    async with _turn_to_fetch(language):
        if again or not is_kept(language):
            with tempfile.TemporaryDirectory() as scratch:
                write_starter(language, Path(scratch, language))
                starter = locate(str(Path(scratch, language)))
            await keep_dependencies(language, starter, replace(conditions, build_network=True).terms().host)


async def provide_for(package: Package, conditions: Conditions) -> None:
    """Lets a bot that is like a starter build without the network. None of its own code is run."""
    for language in () if conditions.build_network else languages_of(package.folder):
        with suppress(BuildFailed):  # the bot's own build will say what is lacking
            await fetch_libraries(language, conditions, again=False)


@asynccontextmanager
async def _turn_to_fetch(language: str) -> AsyncIterator[None]:
    """A second fetch would replace the libraries while the first bot's build was copying them."""
    path = cache_folder() / "builds" / f"{language}.lock"
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with path.open("w") as lock:
        await trio.to_thread.run_sync(fcntl.flock, lock, fcntl.LOCK_EX, abandon_on_cancel=True)
        yield
