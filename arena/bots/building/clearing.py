"""Clears the cache: all that is not in use, or what one folder of results needs no longer."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from arena.bots.building.users import USERS, users_of, write_users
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


def release_builds(package_folder: Path, needed: Collection[str]) -> None:
    """Gives up the builds of the bots in a package folder, except for those whose hashes are `needed`.

    A build is removed once its last user has given it up. One that is in use is left for another time.
    """
    packages = package_folder.resolve()
    for users in list((cache_folder() / "builds").glob(f"*{USERS}")):
        content_hash = users.name.partition("-")[0]
        if content_hash not in needed:
            with suppress(FileNotFoundError):  # the cache is being cleared
                _release(users.with_suffix(""), packages / content_hash)


def forget_bot(content_hash: str) -> None:
    """Removes a bot's files and builds, even from under a run. Whoever else needs them makes them again."""
    for entry in (cached_packages() / content_hash, *(cache_folder() / "builds").glob(f"{content_hash}-*")):
        if entry.is_dir():
            remove_tree(entry)
        else:
            entry.unlink(missing_ok=True)


def _release(place: Path, bot: Path) -> None:
    if bot not in users_of(place):
        return
    lock = place.with_suffix(".lock")
    with unless_leased(lock) as is_not_being_built, unless_leased(place) as is_not_running:
        if not (is_not_being_built and is_not_running):
            return
        others = [user for user in users_of(place) if user != bot]
        if others:
            write_users(place, others)
            return
        # With the seal gone first and the list last, a kill leaves nothing that is trusted or forgotten.
        place.with_suffix(".seal").unlink(missing_ok=True)
        remove_tree(place)
        remove_tree(place.with_suffix(".new"))
        lock.unlink(missing_ok=True)
        place.with_suffix(USERS).unlink()


def _remove(entry: Path) -> bool:
    with unless_leased(entry) as is_free:
        if is_free and entry.is_dir():
            remove_tree(entry)
        elif is_free:
            entry.unlink(missing_ok=True)
        return is_free
