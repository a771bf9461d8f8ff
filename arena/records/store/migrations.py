"""Lays out a new store, and brings an old one up to date."""

import re
from functools import cache
from importlib.resources import files
from sqlite3 import Connection

from arena.records.store import game_tables, tables
from arena.records.store.sql import Table
from arena.rules import CARDS, Call, Contract, Seat

# The statements that turn format 1 into format 2, then those that turn 2 into 3, and so on. A step that has
# been released is never changed. A change to `views.sql` alone needs no step.
LADDER: list[tuple[str, ...]] = [
    (
        "ALTER TABLE round ADD COLUMN abandoned REAL",
        "ALTER TABLE absence ADD COLUMN is_replaced INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE round ADD COLUMN stage INTEGER",
        "ALTER TABLE round ADD COLUMN places INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE round ADD COLUMN budget_end INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE round ADD COLUMN voided TEXT",
        "ALTER TABLE round ADD COLUMN was_closing_round INTEGER NOT NULL DEFAULT 0",
        """UPDATE round SET was_closing_round = 1 WHERE is_revealed AND id = (SELECT max(id) FROM round)
            AND began > (SELECT json_extract(settings, '$.competition.deadline') FROM tournament)""",
        "ALTER TABLE submission ADD COLUMN decision_seconds REAL",
        "ALTER TABLE team ADD COLUMN entry INTEGER",
        "ALTER TABLE team ADD COLUMN entered REAL NOT NULL DEFAULT 0",
        "UPDATE team SET entry = (SELECT max(entrant) FROM submission WHERE team = team.id)",
        "UPDATE team SET entered = (SELECT min(received) FROM submission WHERE entrant = entry) WHERE entry",
        "ALTER TABLE team ADD COLUMN details TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE team ADD COLUMN enrolled_as TEXT",
        "ALTER TABLE tournament ADD COLUMN probe_secret TEXT",
        "ALTER TABLE entrant ADD COLUMN params TEXT NOT NULL DEFAULT '{}'",
        """CREATE TABLE event (id INTEGER NOT NULL, time REAL NOT NULL, team INTEGER, what TEXT NOT NULL,
            detail TEXT NOT NULL, removed_team TEXT, PRIMARY KEY (id))""",
        """CREATE TABLE probe (quiz TEXT NOT NULL, bot TEXT NOT NULL, choices BLOB NOT NULL,
            seconds REAL NOT NULL, PRIMARY KEY (quiz, bot)) WITHOUT ROWID""",
    ),
    (
        "CREATE TEMP TABLE old_entrant AS SELECT * FROM entrant",
        "DROP TABLE entrant",
        """CREATE TABLE entrant (id INTEGER NOT NULL, name TEXT NOT NULL, version INTEGER NOT NULL,
            content_hash TEXT NOT NULL, role TEXT NOT NULL, disqualified TEXT, params TEXT NOT NULL,
            PRIMARY KEY (id), UNIQUE (name, version))""",
        """INSERT INTO entrant SELECT id, old.name, version, content_hash,
            CASE WHEN is_substitute THEN 'substitute'
                WHEN kind = 'competition' AND old.name GLOB '* (house)' THEN 'house'
                WHEN kind = 'comparison' AND id > 2 THEN 'companion'
                ELSE 'ranked' END,
            disqualified, params FROM old_entrant AS old, tournament""",
        "DROP TABLE old_entrant",
        "ALTER TABLE tournament ADD COLUMN workers INTEGER",
        # The default was stored as if it had been chosen. It now follows the kind of final.
        """UPDATE tournament SET settings = json_remove(settings, '$.competition.final_places')
            WHERE json_extract(settings, '$.competition.final_places') = 3""",
        """CREATE TABLE notice (id INTEGER NOT NULL, time REAL NOT NULL, text TEXT NOT NULL,
            is_taken_down INTEGER NOT NULL, PRIMARY KEY (id))""",
        """CREATE TABLE metric (board INTEGER NOT NULL, arm INTEGER NOT NULL, leg INTEGER NOT NULL,
            move INTEGER NOT NULL, seat INTEGER NOT NULL, name TEXT NOT NULL, value REAL NOT NULL,
            PRIMARY KEY (board, arm, leg, move, name)) WITHOUT ROWID""",
        "ALTER TABLE event ADD COLUMN actor TEXT",
        "ALTER TABLE tournament ADD COLUMN trusts_entrants INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE team ADD COLUMN joined REAL",
        "ALTER TABLE team ADD COLUMN contact TEXT",
        "ALTER TABLE team ADD COLUMN is_waiting INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE team ADD COLUMN is_erased INTEGER NOT NULL DEFAULT 0",
        """CREATE TABLE moderator (id INTEGER NOT NULL, name TEXT NOT NULL, token_hash TEXT,
            PRIMARY KEY (id), UNIQUE (name), UNIQUE (token_hash))""",
        "CREATE TABLE roster_line (roster INTEGER NOT NULL, team INTEGER, cells TEXT NOT NULL)",
        "ALTER TABLE round ADD COLUMN reopened_from REAL",
        "ALTER TABLE round ADD COLUMN company TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE round ADD COLUMN added INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE round ADD COLUMN for_whom TEXT",
        "ALTER TABLE round ADD COLUMN run_off INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE absence ADD COLUMN disqualified TEXT",
        """UPDATE absence SET disqualified = (SELECT disqualified FROM entrant WHERE id = absence.entrant)
            WHERE reason GLOB 'it was disqualified: *'""",
        # A void final disqualifies nobody. Where a later final stands without the bot, its table is kept.
        """UPDATE entrant SET disqualified = NULL
            WHERE (SELECT voided FROM round WHERE stage ORDER BY id DESC LIMIT 1) IS NOT NULL
            AND id IN (SELECT entrant FROM absence WHERE absence.disqualified IS NOT NULL)""",
    ),
]


def present_format() -> int:
    return 1 + len(LADDER)


def format_of(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_up_to_date(db: Connection) -> bool:
    return format_of(db) == present_format() and not _outdated_views(db)


def lay_out(db: Connection) -> None:
    """Makes the tables and views of a new store."""
    for table in (*vars(tables).values(), *vars(game_tables).values()):
        if isinstance(table, Table):
            table.create(db)
    _add_names(db)
    _finish(db)


def migrate(db: Connection) -> None:
    """Climbs the ladder in one transaction, so that a kill leaves the old format or the new one."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        for step in LADDER[format_of(db) - 1 :]:  # read under the lock: another process may have been first
            for statement in step:
                db.execute(statement)
        _finish(db)


def _finish(db: Connection) -> None:
    for name, statement in _outdated_views(db).items():
        db.execute(f"DROP VIEW IF EXISTS {name}")
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {present_format()}")


@cache
def _views() -> dict[str, str]:
    script = (files(__package__) / "views.sql").read_text("utf-8")
    return {name: statement for statement, name in re.findall(r"^(CREATE VIEW (\w+) [^;]*);", script, re.M)}


def _outdated_views(db: Connection) -> dict[str, str]:
    stored = dict(db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'view'"))
    return {name: statement for name, statement in _views().items() if stored.get(name) != statement}


def _add_names(db: Connection) -> None:
    """The views look up the arena's numbers in these. `place` follows a PBN hand, and serves as a counter."""
    for what, members in (("call", Call), ("contract", Contract), ("seat", Seat)):
        db.execute(f"CREATE TABLE {what}_name ({what} INTEGER PRIMARY KEY, name TEXT NOT NULL)")
        db.executemany(f"INSERT INTO {what}_name VALUES (?, ?)", [(int(m), str(m)) for m in members])
    db.execute(
        "CREATE TABLE card_name (place INTEGER PRIMARY KEY, card INTEGER NOT NULL, name TEXT NOT NULL)"
    )
    pack = sorted(CARDS, key=lambda card: (card.suit, -card.rank))
    db.executemany("INSERT INTO card_name VALUES (NULL, ?, ?)", [(int(card), str(card)) for card in pack])
    db.execute(
        "CREATE TABLE log_byte (byte BLOB PRIMARY KEY, seat INTEGER NOT NULL, move INTEGER NOT NULL)"
        " WITHOUT ROWID"
    )
    log_bytes = [(bytes([byte]), byte >> 6, byte & 63) for byte in range(256)]
    db.executemany("INSERT INTO log_byte VALUES (?, ?, ?)", log_bytes)
