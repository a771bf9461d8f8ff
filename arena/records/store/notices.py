"""A competition's announcements."""

import time

from arena.records.store.store import Store
from arena.records.store.tables import NOTICES, Notice


def notices_up(store: Store) -> list[Notice]:
    """Those that have not been taken down, the newest first."""
    return list(NOTICES.select(store.db, "NOT is_taken_down"))[::-1]


def add_notice(store: Store, text: str) -> Notice:
    return NOTICES.add(store.db, time=time.time(), text=text)


def mark_taken_down(store: Store, notice: Notice) -> None:
    NOTICES.update(store.db, notice.id, is_taken_down=True)
