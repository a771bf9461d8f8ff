"""What a competition's clean-up asks of the store, and the one thing that it deletes there."""

from collections.abc import Collection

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


def delete_notes(store: Store, boards: range, entrants: Collection[int]) -> None:
    """Those that these entrants wrote on these boards."""
    span = (boards.start, boards.stop)
    if not store.db.execute("SELECT 1 FROM note WHERE board >= ? AND board < ?", span).fetchone():
        return
    authors = ", ".join(map(str, entrants))
    with store.transaction():
        for seat, letter in enumerate("nesw"):
            store.db.execute(
                f"""DELETE FROM note WHERE seat = {seat} AND (board, arm, leg) IN (SELECT board, arm, leg
                FROM game WHERE board >= ? AND board < ? AND entrant_{letter} IN ({authors}))""",
                span,
            )
