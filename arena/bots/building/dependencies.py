"""The starters' libraries, kept so that bots can be built without the network.

What is kept for a language is the home folder that its starter's build left behind. A later build is given a
copy, so nothing that it does can reach the next.
"""

import os
import shutil
import time
from pathlib import Path

from arena.bots.packaging.starters import starter_folder
from arena.bots.running.workspace import remove_tree
from arena.cache import cache_folder

# A bot that has this file is built with that language's tools.
PROJECT_FILES = {"node": "package.json", "go": "go.mod", "java": "pom.xml", "rust": "Cargo.toml"}
_NANOSECONDS = 10**9


def _kept(language: str) -> Path:
    return cache_folder() / "dependencies" / language


def languages_of(folder: Path) -> list[str]:
    return [language for language, name in PROJECT_FILES.items() if (folder / name).exists()]


def is_kept(language: str) -> bool:
    return _kept(language).is_dir()


def is_up_to_date(language: str) -> bool:
    """Whether what is kept came from this arena's starter. An earlier one may have needed less."""
    note = _kept(language).with_suffix(".for")
    return is_kept(language) and note.is_file() and note.read_bytes() == _starters_list(language)


def _starters_list(language: str) -> bytes:
    return (
        (starter_folder(language) / PROJECT_FILES[language]).read_bytes()
        if language in PROJECT_FILES
        else b""
    )


def keep(language: str, home: Path) -> None:
    target = _kept(language)
    target.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    remove_tree(target)
    home.rename(target)
    target.with_suffix(".for").write_bytes(_starters_list(language))


def copy_libraries(home: Path, bot: Path, earlier_than: int) -> None:
    """Makes the home folder for a bot's build. Its files keep their order, but all come before a date.

    Cargo would take a bot with earlier files for the starter, which it has compiled already.
    """
    seconds_back = int(time.time()) + 1 - earlier_than

    def copy_as_older(source: str, target: str) -> None:
        shutil.copy(source, target)
        date = os.stat(source).st_mtime_ns - seconds_back * _NANOSECONDS
        os.utime(target, ns=(date, date))

    home.mkdir()
    for language in filter(is_kept, languages_of(bot)):
        shutil.copytree(_kept(language), home, symlinks=True, copy_function=copy_as_older, dirs_exist_ok=True)
