"""Users' own SQL, which can read a store and nothing more."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from arena.errors import ArenaError, suggest
from arena.records.store.store import Store

_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_LONGEST_VALUE = 10_000_000
_STEPS_BETWEEN_SIGNALS = 100_000


def views_of(store: Store) -> dict[str, list[str]]:
    """Each view's columns."""
    names = store.db.execute("SELECT name FROM sqlite_master WHERE type = 'view'").fetchall()
    columns = "SELECT name FROM pragma_table_info(?)"
    return {name: [column for (column,) in store.db.execute(columns, [name])] for (name,) in names}


@contextmanager
def query(store: Store, sql: str) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """The names of the columns, and the rows as they are found."""
    views, db = views_of(store), store.db
    with suppress(sqlite3.OperationalError):  # their first use declares a table, which looks like a write
        db.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')")
    db.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY)
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
    db.set_progress_handler(lambda: None, _STEPS_BETWEEN_SIGNALS)  # Ctrl-C is noticed only in Python
    try:
        rows = db.execute(sql)
        if rows.description is None:
            raise ArenaError("the query is empty. Try: SELECT * FROM games LIMIT 5")
        yield [column[0] for column in rows.description], rows
    except (sqlite3.Error, UnicodeError) as error:
        if str(error) == "interrupted":
            raise KeyboardInterrupt from None
        raise ArenaError(_explain(str(error).rstrip("."), views)) from None
    finally:
        db.set_authorizer(None)


def _explain(problem: str, views: dict[str, list[str]]) -> str:
    if re.search(
        "not authorized|authorization denied|cannot modify|may not be|within a transaction", problem
    ):
        return "a query can only read. Use SELECT."
    if "one statement at a time" in problem:
        return "a query is one SELECT, and this has several statements."
    advice = ""
    if missing := re.fullmatch(r"no such (table|column): (?:\w+\.)?(.*)", problem):
        columns = dict.fromkeys(column for view in views.values() for column in view)
        advice = " " + suggest(missing[2], views if missing[1] == "table" else columns)
    return f"the query failed: {problem}.{advice}"
