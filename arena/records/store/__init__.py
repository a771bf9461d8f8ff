"""The SQLite store that holds a run's results. All of the arena's SQL is in this package."""

from arena.records.store.store import RunKind, Store
from arena.records.store.tables import Entrant, Round

__all__ = ["Entrant", "Round", "RunKind", "Store"]
