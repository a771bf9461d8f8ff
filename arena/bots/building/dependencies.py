"""The starters' libraries, kept so that bots can be built without the network.

What is kept for a language is the home folder that its starter's build left behind. A later build is given a
copy, so nothing that it does can reach the next.
"""

import shutil
from pathlib import Path

from arena.bots.running.workspace import remove_tree
from arena.cache import cache_folder

# A bot that has this file is built with that language's tools.
PROJECT_FILES = {"node": "package.json", "go": "go.mod", "java": "pom.xml", "rust": "Cargo.toml"}


def _kept(language: str) -> Path:
    return cache_folder() / "dependencies" / language


def languages_of(folder: Path) -> list[str]:
    return [language for language, name in PROJECT_FILES.items() if (folder / name).exists()]


def is_kept(language: str) -> bool:
    return _kept(language).is_dir()


def keep(language: str, home: Path) -> None:
    target = _kept(language)
    target.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    remove_tree(target)
    home.rename(target)


def furnish(home: Path, bot: Path) -> None:
    """Makes the home folder for a bot's build."""
    home.mkdir()
    for language in filter(is_kept, languages_of(bot)):
        shutil.copytree(_kept(language), home, symlinks=True, dirs_exist_ok=True)
