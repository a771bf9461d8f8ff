"""A tournament's store: its entrants, its rounds and the blocks that have been played."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from arena import __version__
from arena.errors import ArenaError, suggest
from arena.records import database
from arena.records.rows import BlockRows, Row, deal_row
from arena.rules import CARDS, SEATS, Deal, HouseRules
from arena.rules.dealing import commitment
from arena.rules.house import parse_rules


class Kind(StrEnum):
    TOURNAMENT = "tournament"
    COMPARISON = "comparison"
    COMPETITION = "competition"


@dataclass(frozen=True)
class Entrant:
    id: int
    name: str
    version: int
    content_hash: str
    is_substitute: bool
    disqualified: str | None  # the reason


@dataclass(frozen=True)
class Round:
    id: int
    boards: range
    entrants: tuple[int, ...]
    commitment: str
    is_revealed: bool
    deals_file: str | None
    secret: str = field(repr=False)
    began: float

    @property
    def public_secret(self) -> str | None:
        return self.secret if self.is_revealed else None


class Store:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.db = connection
        self.path = path
        self.folder = path.parent
        self.reload()

    def reload(self) -> None:
        """A competition's organiser may change these while it runs."""
        name, kind, rules, settings = self.db.execute(
            "SELECT name, kind, rules, settings FROM tournament"
        ).fetchone()
        self.name: str = name
        self.kind = Kind(kind)
        self.rules = parse_rules(json.loads(rules))
        self.settings: dict[str, Any] = json.loads(settings)

    def amend(self, name: str, rules: HouseRules, settings: Mapping[str, Any]) -> None:
        self.db.execute(
            "UPDATE tournament SET name = ?, rules = ?, settings = ?",
            (name, json.dumps(rules._asdict()), json.dumps(settings)),
        )
        self.reload()

    @classmethod
    def create(
        cls,
        folder: Path,
        name: str,
        kind: Kind,
        rules: HouseRules,
        settings: Mapping[str, Any],
        fill: Callable[[Self], object],
    ) -> None:
        """Makes a store. It appears only once `fill` has added its first entrants and round."""
        path = folder / database.FILE_NAME

        def start(connection: sqlite3.Connection) -> None:
            connection.execute(
                "INSERT INTO tournament (name, kind, rules, settings, arena_version) VALUES (?, ?, ?, ?, ?)",
                (name, kind, json.dumps(rules._asdict()), json.dumps(settings), __version__),
            )
            fill(cls(connection, path))

        database.create(path, start)

    @classmethod
    @contextmanager
    def open(cls, folder: Path, write: bool = False) -> Iterator[Self]:
        path = database.store_path(folder)
        with database.connect(path, write) as connection:
            yield cls(connection, path)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything inside is stored, or nothing is. An inner one is part of the outer."""
        if self.db.in_transaction:
            yield
            return
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def entrants(self) -> dict[int, Entrant]:
        rows = self.db.execute("SELECT * FROM entrant ORDER BY id")
        return {row[0]: Entrant(row[0], row[1], row[2], row[3], bool(row[4]), row[5]) for row in rows}

    def names(self) -> dict[int, str]:
        """What each entrant is called in results: with its version, where there have been several."""
        entrants = self.entrants().values()
        revised = {entrant.name for entrant in entrants if entrant.version > 1}
        return {e.id: f"{e.name} v{e.version}" if e.name in revised else e.name for e in entrants}

    def entrant_named(self, name: str) -> int:
        """A bare name means that bot's latest version."""
        known = {e.name: e.id for e in self.entrants().values()} | {n: i for i, n in self.names().items()}
        if name not in known:
            raise ArenaError(f"no bot called '{name}' is in {self.folder}. {suggest(name, known)}")
        return known[name]

    def add_entrant(self, name: str, content_hash: str, is_substitute: bool = False) -> int:
        """Enters a bot, as the next version of any that has its name."""
        added = self.db.execute(
            "INSERT INTO entrant (name, version, content_hash, is_substitute) "
            "SELECT ?1, count(*) + 1, ?2, ?3 FROM entrant WHERE name = ?1",
            (name, content_hash, is_substitute),
        )
        assert added.lastrowid is not None
        return added.lastrowid

    def disqualify(self, entrant: int, reason: str) -> None:
        self.db.execute("UPDATE entrant SET disqualified = ? WHERE id = ?", (reason, entrant))

    def conduct(self, entrant: int) -> tuple[int, int, int]:
        """An entrant's games, those that it spoiled, and the incidents that spoiled them."""
        games, spoiled, incidents = self.db.execute(
            "SELECT total(games), total(spoiled_games), total(incidents) FROM effort WHERE entrant = ?",
            (entrant,),
        ).fetchone()
        return int(games), int(spoiled), int(incidents)

    def rounds(self) -> list[Round]:
        return [
            Round(
                number,
                range(first, last + 1),
                tuple(json.loads(ids)),
                hashed,
                bool(revealed),
                file,
                secret,
                began,
            )
            for number, first, last, ids, hashed, secret, revealed, file, began in self.db.execute(
                "SELECT * FROM round ORDER BY id"
            )
        ]

    def add_round(
        self,
        boards: int,
        entrants: Sequence[int],
        secret: str,
        deals_file: str | None = None,
        deals: Sequence[Deal] = (),
    ) -> Round:
        """Adds the next boards. Their deals come from the secret, unless they are given."""
        with self.transaction():
            (first,) = self.db.execute("SELECT coalesce(max(last_board), 0) + 1 FROM round").fetchone()
            self.db.execute(
                "INSERT INTO round (first_board, last_board, field, commitment, secret, deals_file, began) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    first,
                    first + boards - 1,
                    json.dumps(list(entrants)),
                    commitment(secret),
                    secret,
                    deals_file,
                    time.time(),
                ),
            )
            self._insert("deal", [deal_row(board, deal) for board, deal in enumerate(deals, start=first)])
            return self.rounds()[-1]

    def reveal(self, round_: Round) -> None:
        self.db.execute("UPDATE round SET is_revealed = 1 WHERE id = ?", (round_.id,))

    def deal(self, board: int) -> Deal:
        return _read_deal(self.db.execute("SELECT * FROM deal WHERE board = ?", (board,)).fetchone())

    def deals(self) -> Iterator[tuple[int, Deal]]:
        """The boards that have been played."""
        for row in self.db.execute(
            "SELECT * FROM deal WHERE board IN (SELECT board FROM sitting) ORDER BY 1"
        ):
            yield row[0], _read_deal(row)

    def boards_played(self, round_: Round | None = None) -> int:
        (count,) = self.db.execute(
            "SELECT total(boards) FROM block WHERE ?1 IS NULL OR round = ?1", (round_ and round_.id,)
        ).fetchone()
        return int(count)

    def last_stored(self) -> float:
        """When the last block came in, in seconds since 1970."""
        return float(self.db.execute("SELECT strftime('%s', max(stored)) FROM block").fetchone()[0] or 0)

    def boards_planned(self) -> int:
        return sum(len(round_.boards) for round_ in self.rounds())

    def unplayed(self, boards: range) -> list[int]:
        played = self.db.execute(
            "SELECT board FROM sitting WHERE board >= ? AND board < ?", (boards.start, boards.stop)
        )
        done = {board for (board,) in played}
        return [board for board in boards if board not in done]

    def is_isolated(self) -> bool:
        """Whether every game so far was played in the sandbox."""
        return not self.db.execute("SELECT count(*) FROM block WHERE NOT is_isolated").fetchone()[0]

    def add_block(self, round_: Round, rows: BlockRows) -> None:
        with self.transaction():
            block = self.db.execute(
                "INSERT INTO block (round, boards, seconds, is_isolated) VALUES (?, ?, ?, ?)",
                (round_.id, len(rows.deals), rows.seconds, rows.is_isolated),
            ).lastrowid
            if round_.deals_file is None:
                self._insert("deal", rows.deals)
            self._insert("sitting", [(*key, *sums, block) for key, sums in rows.sittings.items()])
            self._insert("game", rows.games)
            self._insert("fault", rows.faults)
            self._insert("note", rows.notes)
            self._insert("effort", [(block, id_, *astuple(effort)) for id_, effort in rows.efforts.items()])

    def _insert(self, table: str, rows: list[Row]) -> None:
        if rows:
            # In key order, SQLite fills its pages.
            self.db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", sorted(rows))


def _read_deal(row: Row) -> Deal:
    return Deal(SEATS[row[1]], CARDS[row[2]], row[3:])
