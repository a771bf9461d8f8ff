"""Deletes what bots wrote beside their moves."""

from collections.abc import Collection
from sqlite3 import Connection


def delete_notes(db: Connection, boards: range, entrants: Collection[int]) -> None:
    """Those that these entrants wrote on these boards, and their metrics. Call this in a transaction."""
    authors = ", ".join(map(str, entrants))
    for table in ("note", "metric"):
        db.execute(
            f"""DELETE FROM {table} WHERE board >= ? AND board < ? AND (
            SELECT CASE {table}.seat WHEN 0 THEN entrant_n WHEN 1 THEN entrant_e WHEN 2 THEN entrant_s
            ELSE entrant_w END FROM game WHERE (board, arm, leg) = ({table}.board, {table}.arm, {table}.leg)
            ) IN ({authors})""",
            (boards.start, boards.stop),
        )


def delete_all_writings(db: Connection, boards: range, entrants: Collection[int]) -> None:
    """The details of their faults too, which quote what they printed."""
    delete_notes(db, boards, entrants)
    authors = ", ".join(map(str, entrants))
    db.execute(
        f"UPDATE fault SET detail = '' WHERE board >= ? AND board < ? AND entrant IN ({authors})",
        (boards.start, boards.stop),
    )
