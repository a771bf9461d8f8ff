"""The two limits on what is stored: each team's share, and the room that the disk must have left."""

from pathlib import Path

from arena.bots.limits import MIB
from arena.competition.entries.refusals import NoRoom
from arena.competition.play.regulations import Regulations
from arena.competition.storage.usage import Room, bots_of, room_left, size_of
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.tables import Team


def require_within_share(store: Store, team: Team, bot: Path) -> None:
    """`bot` is a new upload whose files have been shared, so those that the team has already cost nothing."""
    limit = Regulations.of(store).team_mib
    if not limit:
        return
    kept = bots_of(store, team)
    with_upload = size_of([*kept, bot]) / MIB
    if with_upload > limit:
        before = size_of(kept) / MIB
        raise ArenaError(
            f"your team keeps {before:,.1f} MiB on the server, and this upload would add "
            f"{with_upload - before:,.1f} MiB, which is over the limit of {limit:g} MiB. A file that you "
            "have sent before takes no more room, so leave your large files unchanged, or leave them out. "
            "You can also go back to an earlier version, or ask the organiser to raise team_mib."
        )


def require_room(store: Store) -> None:
    if room_left(store).is_nearly_full:
        raise NoRoom(
            "the server's disk is nearly full, so it has paused and takes no uploads. Tell the organiser, "
            "and try again later."
        )


def room_in_words(room: Room) -> str:
    """For the organiser, when the server pauses or goes on."""
    left = f"{room.free // MIB:,} MiB"
    if not room.is_nearly_full:
        return f"The disk has {left} left, so the server takes uploads and plays again."
    return (
        f"The disk is nearly full, so the server refuses uploads and has paused. It has {left} left, and "
        f"reserve_mib is {room.reserve // MIB:,}. Make room for the folder and the cache, and it will go on "
        "by itself."
    )
