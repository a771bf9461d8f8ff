"""The bots that a results folder must have, to be resumed or served."""

from pathlib import Path

from arena.bots.packaging.package import content_hash
from arena.records.results_folder import STORED_BOTS
from arena.records.store import Store
from arena.records.store.teams import Status, Teams


def needed_bots(store: Store) -> dict[str, str]:
    """What each is called, by its content hash: every entrant, and every upload that waits for its check."""
    teams, names = Teams(store), store.names()
    needed: dict[str, str] = {}
    for entrant in store.entrants().values():
        if not entrant.is_erased:
            needed.setdefault(entrant.content_hash, f"'{names[entrant.id]}'")
    for sent in teams.with_status(Status.WAITING):
        if sent.content_hash:
            needed.setdefault(sent.content_hash, f"upload {sent.id} from {teams.with_id(sent.team).name}")
    return needed


def is_whole(folder: Path, bot_hash: str) -> bool:
    return content_hash(folder / STORED_BOTS / bot_hash) == bot_hash


def lost_bots(store: Store) -> dict[str, str]:
    """The needed bots whose files are missing or have been changed."""
    return {bot: name for bot, name in needed_bots(store).items() if not is_whole(store.folder, bot)}


def loss_words(folder: Path, lost: dict[str, str]) -> str:
    first_hash, first_name = next(iter(lost.items()))
    others = f" So are those of {len(lost) - 1:,} more." if len(lost) > 1 else ""
    return (
        f"the files of {first_name}, in {folder / STORED_BOTS / first_hash}, are missing or changed.{others}"
    )
