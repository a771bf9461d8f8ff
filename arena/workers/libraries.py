"""Fetches a starter's libraries, by building the arena's own starter with the network."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from arena.bots.building.build import BuildFailed, keep_dependencies
from arena.bots.building.dependencies import is_up_to_date, languages_of
from arena.bots.building.locks import holding
from arena.bots.packaging.locate import locate
from arena.bots.packaging.package import Package
from arena.bots.packaging.starters import write_starter
from arena.cache import cache_folder
from arena.referee.conditions import PlayConditions


async def fetch_libraries(language: str, conditions: PlayConditions, again: bool = True) -> None:
    # A second fetch would replace the libraries while the first bot's build was copying them.
    async with holding(cache_folder() / "builds" / f"{language}.lock"):
        if again or not is_up_to_date(language):
            with tempfile.TemporaryDirectory() as scratch:
                write_starter(language, Path(scratch, language))
                starter = _with_released_libraries(language, Path(scratch, language))
            await keep_dependencies(language, starter, replace(conditions, build_network=True).host)


def _with_released_libraries(language: str, folder: Path) -> Package:
    """Bots that began from an earlier starter must still build without the network."""
    if language != "go":
        return locate(str(folder))
    for file in (files("arena") / "starters" / "released" / language).iterdir():
        (folder / "released").mkdir(exist_ok=True)
        (folder / "released" / file.name).write_bytes(file.read_bytes())
    starter = locate(str(folder))
    # A Go that is too old for them could not build such a bot anyway.
    script = f"(cd released && go mod download); {starter.manifest.build[-1]}"
    return replace(starter, manifest=replace(starter.manifest, build=("sh", "-c", script)))


async def provide_for(package: Package, conditions: PlayConditions) -> None:
    """Lets a bot that is like a starter build without the network. None of its own code is run."""
    if conditions.build_network:
        return
    for language in languages_of(package.folder):
        with suppress(BuildFailed):  # the bot's own build will say what is lacking
            await fetch_libraries(language, conditions, again=False)
