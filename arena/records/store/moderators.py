"""A competition's moderators, and the hashes of their tokens."""

from arena.records.store.store import Store
from arena.records.store.tables import MODERATORS, Moderator
from arena.records.store.teams import new_token, token_hash


def all_moderators(store: Store) -> list[Moderator]:
    return list(MODERATORS.select(store.db))


def moderator_holding(store: Store, token: str) -> Moderator | None:
    return next(MODERATORS.select(store.db, "token_hash = ?", token_hash(token)), None)


def add_moderator(store: Store, name: str) -> Moderator:
    return MODERATORS.add(store.db, name=name)


def issue_token(store: Store, moderator: Moderator) -> str:
    """A new token, which ends the old one."""
    token = new_token()
    MODERATORS.update(store.db, moderator.id, token_hash=token_hash(token))
    return token


def revoke_token(store: Store, moderator: Moderator) -> None:
    MODERATORS.update(store.db, moderator.id, token_hash=None)
