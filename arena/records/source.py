"""Games from wherever a user points: a tournament, or a log in JSON Lines."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from arena.errors import ArenaError, suggest
from arena.inputs.text import printable
from arena.records.formats.jsonl import read_jsonl
from arena.records.record import GameRecord
from arena.records.store import Store
from arena.records.store.database import is_store
from arena.records.store.games import stored_games


class Source:
    """The games of a store or a log. In a log, a game with no board number takes that of its line."""

    def __init__(self, path: Path, store: Store | None, refusal: str | None = None) -> None:
        self.path = path
        self.store = store
        self.refusal = refusal

    def games(self, board: int | None = None) -> Iterator[GameRecord]:
        if self.store is None:
            for line, record in read_jsonl(self.path):
                numbered = record if record.board is not None else record._replace(board=line)
                if board in (None, numbered.board):
                    yield numbered
        elif board is None:
            yield from stored_games(self.store)
        else:
            yield from stored_games(self.store, range(board, board + 1))

    def board(self, board: int, leg: int | None = None, arm: int | None = None) -> list[GameRecord]:
        """The games of a board, or some of them. There is at least one."""
        games = list(self.games(board))
        if not games:
            played = "" if self.store is None else f", which has {self.store.boards_played():,} boards played"
            raise ArenaError(f"there is no board {board} in {self.path}{played}.")
        for what, wanted in (("leg", leg), ("arm", arm)):
            there = sorted({getattr(game, what) for game in games})
            if wanted not in (None, *there):
                raise ArenaError(f"board {board} has no {what} {wanted}, only {', '.join(map(str, there))}.")
        return [game for game in games if leg in (None, game.leg) and arm in (None, game.arm)]

    def bot_named(self, name: str) -> str:
        """A bot's name as the games have it."""
        if self.store is not None:
            return self.store.names()[self.store.entrant_named(name)]
        known: set[str] = set()
        for record in self.games():
            known.update(record.players)
            if name in known:
                return name
        advice = printable(suggest(name, sorted(known))) if known else "Its games do not name their players."
        raise ArenaError(f"no bot called '{name}' is in {self.path}. {advice}")


@contextmanager
def open_source(path: Path, write: bool = False) -> Iterator[Source]:
    """A store that cannot be written is still opened for reading, and `refusal` then says why."""
    if is_store(path):
        with ExitStack() as opened:
            try:
                source = Source(path, opened.enter_context(Store.open(path, write)))
            except ArenaError as refusal:
                if not write:
                    raise
                source = Source(path, opened.enter_context(Store.open(path)), str(refusal))
            assert source.store is not None
            source.store.let_go()  # whoever reads the games may take his time
            yield source
    elif path.is_fifo():  # a log is read more than once, and a pipe cannot be
        with path.open("rb") as pipe, NamedTemporaryFile(prefix="piped-", suffix=".jsonl") as copy:
            shutil.copyfileobj(pipe, copy)
            copy.flush()
            yield Source(Path(copy.name), None)
    else:
        yield Source(path, None)
