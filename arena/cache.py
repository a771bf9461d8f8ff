"""Where this machine keeps what can be made again: builds, libraries and compiled code."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("ARENA_CACHE"):
        return Path(chosen).resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "solo-arena"


def cached_packages() -> Path:
    """Bots' files, each in a folder that is named for their hash."""
    return cache_folder() / "sources"


def cached_hashes() -> list[str]:
    return [folder.name for folder in cached_packages().glob("*")]
