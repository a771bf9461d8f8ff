"""The bot whose build gives a language's libraries. It is always the arena's own starter."""

import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path

from arena.bots.building.dependencies import PROJECT_FILES
from arena.bots.packaging.package import Package
from arena.bots.packaging.starters import starter_files, starter_folder, write_starter
from arena.bots.running.tool_versions import version_for

# What is added to a starter's own build command, which stands for {}.
_SCRIPTS = {
    # Bots that began from an earlier starter must still build without the network. A Go that is too old for
    # those libraries could not build such a bot anyway.
    "go": "(cd released && go mod download); {}",
    # A bot that has renamed its program must never find the starter's.
    "rust": '{} && rm "$HOME/target/release/bot"',
}


def edition_of(language: str) -> str:
    """Changes when the libraries must be built again: with the starter, or with the compiler."""
    files = repr(sorted(starter_files(language).items())).encode()
    return f"{hashlib.sha256(files).hexdigest()} {version_for(PROJECT_FILES[language])}"


def library_source(language: str) -> Package:
    from arena.bots.packaging.locate import locate  # slow to load

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, language)
        write_starter(language, folder)
        for file in (starter_folder("released") / language).glob("*"):
            (folder / "released").mkdir(exist_ok=True)
            (folder / "released" / file.name).write_bytes(file.read_bytes())
        starter = locate(str(folder))
    if language not in _SCRIPTS:
        return starter
    script = _SCRIPTS[language].format(starter.manifest.build[-1])
    return replace(starter, manifest=replace(starter.manifest, build=("sh", "-c", script)))
