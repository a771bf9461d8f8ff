"""Empties the cache of all that is not in use."""

from pathlib import Path

from arena.bots.running.workspace import remove_tree
from arena.cache import cache_folder, cached_packages, unless_leased


def clear_cache() -> int:
    """Returns how many bots and builds were kept, because a run is using them."""
    builds = cache_folder() / "builds"
    folders = [entry for part in (builds, cached_packages()) for entry in part.glob("*") if entry.is_dir()]
    kept = [folder for folder in folders if not _remove(folder)]
    for file in builds.glob("*"):
        if file.is_file() and not any(folder.stem == file.stem for folder in kept):
            _remove(file)
    if not kept:  # a run may have to build again, without the network
        remove_tree(cache_folder() / "dependencies")
    return len(kept)


def _remove(entry: Path) -> bool:
    with unless_leased(entry) as is_free:
        if is_free and entry.is_dir():
            remove_tree(entry)
        elif is_free:
            entry.unlink(missing_ok=True)
        return is_free
