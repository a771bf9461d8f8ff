"""A large store, made cheaply by repeating a small tournament's games under new board numbers."""

from pathlib import Path

from arena.records.store import Store


def tile(folder: Path, boards: int) -> None:
    """The result is for measuring only: its deals no longer follow from its secret."""
    with Store.open(folder, write=True) as store, store.transaction():
        done = store.boards_played()
        while done < boards:
            for table in ("deal", "sitting", "game"):
                _, *others = (column[1] for column in store.db.execute(f"PRAGMA table_info({table})"))
                copies = f"SELECT board + ?, {', '.join(others)} FROM {table} WHERE board <= ?"
                store.db.execute(f"INSERT INTO {table} {copies}", (done, min(done, boards - done)))
            done = min(2 * done, boards)
        store.db.execute("UPDATE round SET last_board = ?", (boards,))
        store.db.execute(
            "UPDATE block SET boards = boards + ? WHERE id = 1", (boards - store.boards_played(),)
        )
