"""The compiled code. Numba loads no cache from a bot's read-only folder, so it is copied out."""

import shutil
from pathlib import Path

from arena.solver import compiling

_PACKAGE = Path(__file__).parent
_BUILT = _PACKAGE / "compiled"
_SOURCES = [*_PACKAGE.glob("*.py"), *_PACKAGE.parent.glob("*.py")]

# Hashed apart, since the order of the two packages' paths changes as the bot is copied about.
CACHE = compiling.cache_for([Path(compiling.__file__)]) / compiling.cache_for(_SOURCES).name


def keep_with_the_bot() -> None:
    shutil.copytree(_numba_folder(), _BUILT)


def _numba_folder() -> Path:
    """Numba names it after the sources' path, which need not be the same in the build and in a game."""
    from numba.core.caching import UserProvidedCacheLocator

    return CACHE / str(UserProvidedCacheLocator.get_suitable_cache_subpath(__file__))


if _BUILT.is_dir() and not _numba_folder().exists():
    shutil.copytree(_BUILT, _numba_folder(), copy_function=shutil.copyfile)
