"""What a competition's clean-up asks of the store."""

from arena.records.store.store import Store
from arena.records.store.tables import SUBMISSIONS
from arena.records.store.teams import Status


def superseded_uploads(store: Store) -> set[str]:
    """The hashes of refused uploads that are no team's latest, and that nothing else has."""
    rows = store.db.execute(
        """SELECT content_hash FROM submission WHERE status = ?1 AND content_hash IS NOT NULL
        EXCEPT SELECT content_hash FROM submission WHERE status != ?1
        EXCEPT SELECT content_hash FROM entrant
        EXCEPT SELECT content_hash FROM submission WHERE id IN
            (SELECT max(id) FROM submission WHERE status = ?1 AND content_hash IS NOT NULL GROUP BY team)""",
        [Status.REFUSED],
    )
    return {content_hash for (content_hash,) in rows}


def count_refused(store: Store) -> int:
    return SUBMISSIONS.count(store.db, "status = ?", Status.REFUSED)
