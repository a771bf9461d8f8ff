"""Takes what is a team's own out of the store. `competition/teams/erasure.py` has the rules."""

from collections.abc import Sequence

from arena.records.store.games import ALL_BOARDS
from arena.records.store.store import Store
from arena.records.store.tables import ERASED, EVENTS, TEAMS, Event, Team
from arena.records.store.teams import Teams
from arena.records.store.writings import delete_all_writings

_OF_THE_TEAM = "(SELECT entrant FROM submission WHERE team = :team)"


def erase_team(store: Store, team: Team, neutral_name: str) -> None:
    """Only its versions' numbers and their games stay. Call this in a transaction."""
    delete_all_writings(store.db, ALL_BOARDS, [version.id for version in Teams(store).versions_of(team)])
    for statement in (
        "DELETE FROM event WHERE team = :team",
        "DELETE FROM roster_line WHERE team = :team",
        "DELETE FROM submission WHERE team = :team AND entrant IS NULL",
        "UPDATE submission SET content_hash = NULL, report = '[]' WHERE team = :team",
        f"""UPDATE entrant SET name = :name, content_hash = :erased, params = '{{}}'
            WHERE id IN {_OF_THE_TEAM}""",
        f"UPDATE absence SET reason = :erased WHERE entrant IN {_OF_THE_TEAM}",
        # A sample bot's answers are kept under its name, which is shorter than a hash.
        "DELETE FROM probe WHERE length(bot) = 64 AND bot NOT IN (SELECT content_hash FROM entrant)",
    ):
        store.db.execute(statement, {"team": team.id, "name": neutral_name, "erased": ERASED})
    # A whole new row, so that a column which is added later is erased too.
    is_unseen = team.is_withdrawn or team.is_waiting
    blank = Team(team.id, neutral_name, is_withdrawn=is_unseen, entry=team.entry, is_erased=True)
    TEAMS.insert(store.db, [blank], "REPLACE")


def events_of_removed_teams(store: Store) -> list[Event]:
    return list(EVENTS.select(store.db, "removed_team IS NOT NULL"))


def delete_events(store: Store, events: Sequence[Event]) -> None:
    store.db.executemany("DELETE FROM event WHERE id = ?", [(event.id,) for event in events])


def hashes_in_use(store: Store) -> set[str]:
    """Those of all the entrants and uploads."""
    rows = store.db.execute("SELECT content_hash FROM entrant UNION SELECT content_hash FROM submission")
    return {content_hash for (content_hash,) in rows if content_hash}


def clear_free_pages(store: Store) -> bool:
    """Writes the file afresh, and empties its log. Returns false if a reader still holds the old pages."""
    store.db.execute("VACUUM")
    is_blocked, _, _ = store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_blocked
