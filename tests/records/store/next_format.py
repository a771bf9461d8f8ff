"""The `arena` command of a later release, whose store has one more format: next_format.py KILL_AT ARGUMENT...

It is killed just before the SQL statement with that number, unless that is 0.
"""

import os
import signal
import sqlite3
import sys
from itertools import count

from arena.cli import main
from arena.records.store import migrations

STEP = (
    "CREATE TABLE spare AS SELECT * FROM game",
    "DELETE FROM game",
    "INSERT INTO game SELECT * FROM spare",
    "ALTER TABLE entrant ADD COLUMN motto TEXT",
)

if __name__ == "__main__":
    kill_at, statements, real_migrate = int(sys.argv.pop(1)), count(1), migrations.migrate

    def migrate(db: sqlite3.Connection):
        db.execute("PRAGMA cache_size = 1")  # so that unfinished work reaches the disk
        db.set_trace_callback(lambda _: next(statements) == kill_at and os.kill(os.getpid(), signal.SIGKILL))
        real_migrate(db)
        db.set_trace_callback(None)

    migrations.LADDER.append(STEP)
    migrations.migrate = migrate
    main()
