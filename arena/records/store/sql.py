"""Turns a row class into a table, so that its columns are declared once and used by name."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import Any, Generic, NamedTuple, TypeVar, get_args

_Row = TypeVar("_Row", bound=NamedTuple)
_SQL_TYPES = {int: "INTEGER", bool: "INTEGER", float: "REAL", str: "TEXT", bytes: "BLOB"}


class Table(Generic[_Row]):
    """Reads and writes one table. Rows come back in the order of `key`, and a `bool` as 0 or 1."""

    def __init__(self, name: str, row: type[_Row], key: str = "", unique: tuple[str, ...] = ()) -> None:
        self.name = name
        self.row = row
        self._key = key
        self._unique = unique
        self._columns = ", ".join(row._fields)

    def create(self, db: Connection) -> None:
        parts = []
        for column, kind in self.row.__annotations__.items():
            sql_type, *or_none = get_args(kind) or [kind]
            parts.append(f"{column} {_SQL_TYPES[sql_type]}" + ("" if or_none else " NOT NULL"))
        parts += [f"PRIMARY KEY ({self._key})"] if self._key else []
        parts += [f"UNIQUE ({columns})" for columns in self._unique]
        storage = " WITHOUT ROWID" if "," in self._key else ""
        db.execute(f"CREATE TABLE {self.name} ({', '.join(parts)}){storage}")

    def select(self, db: Connection, where: str = "1", *values: object) -> Iterator[_Row]:
        query = f"SELECT {self._columns} FROM {self.name} WHERE {where} ORDER BY {self._key or 'rowid'}"
        return map(self.row._make, db.execute(query, values))

    def count(self, db: Connection, where: str = "1", *values: object) -> int:
        (count,) = db.execute(f"SELECT count(*) FROM {self.name} WHERE {where}", values).fetchone()
        return int(count)

    def insert(self, db: Connection, rows: Iterable[tuple[object, ...]], on_conflict: str = "ABORT") -> int:
        """Returns how many rows were written."""
        places = ", ".join("?" * len(self.row._fields))
        statement = f"INSERT OR {on_conflict} INTO {self.name} ({self._columns}) VALUES ({places})"
        return db.executemany(statement, rows).rowcount

    def add(self, db: Connection, **columns: Any) -> _Row:
        """Adds a row with the next `id`, and returns it."""
        self.insert(
            db, [self.row._make((self.row._field_defaults | columns).get(c) for c in self.row._fields)]
        )
        return next(self.select(db, "id = last_insert_rowid()"))

    def update(self, db: Connection, rowid: int, **columns: object) -> None:
        changes = ", ".join(f"{column} = ?" for column in columns)
        db.execute(f"UPDATE {self.name} SET {changes} WHERE rowid = ?", (*columns.values(), rowid))
