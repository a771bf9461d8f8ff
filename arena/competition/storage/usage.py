"""How much each team keeps, how much the folder uses, and how much the disk has left. Sizes are in bytes."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.bots.limits import MIB
from arena.cache import cache_folder
from arena.competition.play.regulations import Regulations
from arena.records.store import Store
from arena.records.store.tables import Team
from arena.records.store.teams import Status, Teams
from arena.tournament.folder import log_folders, stored_packages

# Most disks give a file or a folder whole blocks of this size.
_BLOCK = 4096


class Room(NamedTuple):
    """What is left on the folder's disk or the cache's, whichever has less."""

    free: int
    reserve: int  # the setting `reserve_mib`

    @property
    def is_nearly_full(self) -> bool:
        return self.free < self.reserve


class TeamUsage(NamedTuple):
    team: Team
    files: int  # what counts against `team_mib`
    logs: int

    @property
    def total(self) -> int:
        return self.files + self.logs


def room_left(store: Store) -> Room:
    """It reads no files, so it can be asked often."""
    places = [place for place in (store.folder, cache_folder()) if place.exists()]
    free = min(shutil.disk_usage(place).free for place in places)
    return Room(free, reserve=int(Regulations.of(store).reserve_mib * MIB))


def folder_size(folder: Path) -> int:
    """It looks at every file, which takes a second or so late in a large competition."""
    return size_of([folder])


def team_usages(store: Store) -> list[TeamUsage]:
    """The largest comes first. A file that two teams have sent counts for both."""
    teams, logs = Teams(store), log_folders(store)
    versions = teams.versions()
    usages = []
    for team in teams.all():
        own_logs = [logs[version] for version in versions.get(team.id, []) if version in logs]
        usages.append(TeamUsage(team, files=size_of(bots_of(store, team)), logs=size_of(own_logs)))
    return sorted(usages, key=lambda usage: usage.total, reverse=True)


def bots_of(store: Store, team: Team) -> set[Path]:
    """The folders of a team's versions, and of its uploads that wait to be checked."""
    return {
        stored_packages(store) / sent.content_hash
        for sent in Teams(store).submissions(team)
        if sent.content_hash and sent.status != Status.REFUSED
    }


def size_of(folders: Iterable[Path]) -> int:
    """The room that they take together. A file with several links counts once."""
    sizes: dict[int, int] = {}  # by inode
    for folder in folders:
        for parent, _, names in os.walk(folder):
            for path in (parent, *(os.path.join(parent, name) for name in names)):
                with suppress(FileNotFoundError):  # a clean-up may be at work
                    found = os.lstat(path)
                    sizes[found.st_ino] = _in_whole_blocks(found.st_size)
    return sum(sizes.values())


def _in_whole_blocks(size: int) -> int:
    blocks = (size + _BLOCK - 1) // _BLOCK
    return max(blocks, 1) * _BLOCK
