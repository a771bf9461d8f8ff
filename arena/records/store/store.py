"""A run's store: its entrants, its rounds and the blocks that have been played."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from arena import __version__
from arena.errors import ArenaError, suggest
from arena.records.record import EntrantRole
from arena.records.results_folder import FILE_NAME
from arena.records.store import database
from arena.records.store.game_tables import (
    DEALS,
    FAULTS,
    GAMES,
    METRICS,
    NOTES,
    SITTINGS,
    TABLES_OF_BOARDS,
    DealRow,
)
from arena.records.store.rows import BlockRows, deal_row
from arena.records.store.tables import (
    ABSENCES,
    ARENA,
    BLOCKS,
    ENTRANTS,
    ERASED,
    EVENTS,
    ROUNDS,
    RUN,
    SUBMISSIONS,
    USAGE,
    Absence,
    Entrant,
    Round,
    RunRow,
    UsageRow,
)
from arena.records.store.writings import delete_all_writings
from arena.rules import Deal, HouseRules
from arena.rules.dealing import commitment
from arena.rules.house import parse_rules

_T = TypeVar("_T")


class RunKind(StrEnum):
    TOURNAMENT = "tournament"
    GAUNTLET = "gauntlet"
    COMPARISON = "comparison"
    COMPETITION = "competition"


class Store:
    """Reads and writes one run's results. `tournament/settings.py` gives `settings_json` its typed form."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.db = connection
        self.path = path
        self.folder = path.parent
        self.actor = ARENA
        self._kept: dict[str, Any] | None = None  # what has been read, while a reader sees one moment
        self.reload()

    def reload(self) -> None:
        """Reads the name, rules and settings again, since a competition's organiser may change them."""
        (run,) = RUN.select(self.db)
        self.name = run.name
        self.kind = RunKind(run.kind)
        self.rules = parse_rules(json.loads(run.rules))
        self.settings_json = run.settings
        self.workers = run.workers
        self.trusts_entrants = bool(run.trusts_entrants)

    def record_trust(self, trusts_entrants: bool) -> None:
        RUN.update(self.db, 1, trusts_entrants=trusts_entrants)
        self.reload()

    def record_workers(self, workers: int) -> None:
        RUN.update(self.db, 1, workers=workers)
        self.reload()

    def amend(self, name: str, rules: HouseRules, settings_json: str) -> None:
        RUN.update(self.db, 1, name=name, rules=json.dumps(rules._asdict()), settings=settings_json)
        self.reload()

    @classmethod
    def create(
        cls,
        folder: Path,
        name: str,
        kind: RunKind,
        rules: HouseRules,
        settings_json: str,
        fill: Callable[[Self], object],
    ) -> None:
        """Makes a store. It appears only once `fill` has added its first entrants and round."""
        path = folder / FILE_NAME

        def start(db: sqlite3.Connection) -> None:
            RUN.insert(
                db, [RunRow(name, kind, json.dumps(rules._asdict()), settings_json, __version__, _now())]
            )
            fill(cls(db, path))

        database.create(path, start)

    @classmethod
    @contextmanager
    def open(cls, folder: Path, write: bool = False) -> Iterator[Self]:
        """A reader sees one moment of the store, whatever is being written, until it calls `let_go`."""
        path = database.store_path(folder)
        with database.connect(path, write) as connection:
            store = cls(connection, path)
            if not write:
                store._kept = {}
            yield store

    def require_in_place(self) -> None:
        """SQLite would go on writing to a file that has been moved or deleted."""
        if not self.path.is_file():
            raise ArenaError(
                f"{self.path} has been moved or removed. Put it back, or resume from where it is now."
            )

    def update_file(self) -> None:
        """Moves what SQLite has in its log into the store's own file, so that a copy of that loses little.

        It waits for nobody. What a reader holds back is moved the next time.
        """
        self.db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def let_go(self) -> None:
        """Ends a reader's hold on the file. One that may pause for long must not keep a writer out."""
        self.db.commit()
        self._kept = None

    def _once(self, name: str, read: Callable[[], _T]) -> _T:
        """A long competition has thousands of versions and rounds, and one page asks for them many times."""
        if self._kept is None:
            return read()
        if name not in self._kept:
            self._kept[name] = read()
        return cast(_T, self._kept[name])

    def withhold(self, round_: Round) -> None:
        """From now on, this reader finds the store as if the round, which is the last, had no games yet."""
        conditions = {table.name: f"board < {round_.first_board}" for table in TABLES_OF_BOARDS}
        conditions[BLOCKS.name] = f"round < {round_.id}"
        self._show_only(conditions)

    def begin_at(self, round_: Round) -> None:
        """From now on, this reader finds the store as if there had been no rounds before this one."""
        conditions = {table.name: f"board >= {round_.first_board}" for table in TABLES_OF_BOARDS}
        conditions[ROUNDS.name] = f"id >= {round_.id}"
        conditions[BLOCKS.name] = conditions[ABSENCES.name] = f"round >= {round_.id}"
        conditions[USAGE.name] = f"block IN (SELECT id FROM main.block WHERE round >= {round_.id})"
        self._show_only(conditions)

    def _show_only(self, conditions: dict[str, str]) -> None:
        self.db.execute("PRAGMA query_only = OFF")
        for name, condition in conditions.items():  # a temporary view hides the table that has its name
            self.db.execute(f"CREATE TEMP VIEW {name} AS SELECT * FROM main.{name} WHERE {condition}")
        self.db.execute("PRAGMA query_only = ON")
        if self._kept:
            self._kept.clear()

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        """Everything inside sees one moment, and is stored whole or not at all. These may be nested."""
        if self.db.in_transaction:
            yield
            return
        with self.db:
            self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield

    @contextmanager
    def operation(self, by: str) -> Iterator[None]:
        """A transaction that sees the latest settings, and whose events are put down to `by`."""
        with self.transaction():
            self.reload()
            outer, self.actor = self.actor, by
            try:
                yield
            finally:
                self.actor = outer

    def entrants(self) -> dict[int, Entrant]:
        by_id = self._once("entrants", lambda: {entrant.id: entrant for entrant in ENTRANTS.select(self.db)})
        return dict(by_id)

    def names(self) -> dict[int, str]:
        """What each entrant is called in results: with its version, where there have been several."""
        return dict(self._once("names", self._read_names))

    def _read_names(self) -> dict[int, str]:
        entrants = self.entrants().values()
        revised = {entrant.name for entrant in entrants if entrant.version > 1}
        return {e.id: f"{e.name} v{e.version}" if e.name in revised else e.name for e in entrants}

    def entrant_named(self, name: str) -> int:
        """A bare name means that bot's latest version, and `NAME@N` is version N."""
        entrants = self.entrants().values()
        latest = {entrant.name: entrant.id for entrant in entrants}
        shown = {label: id_ for id_, label in self.names().items()}
        numbered = {f"{entrant.name}@{entrant.version}": entrant.id for entrant in entrants}
        known = numbered | latest | shown
        if name in known:
            return known[name]
        if name.rpartition("@")[0] in latest:
            raise ArenaError(f"{self.folder} has no version {name}. {suggest(name, numbered)}")
        raise ArenaError(f"no bot called '{name}' is in these results. {suggest(name, latest | shown)}")

    def with_role(self, role: EntrantRole) -> list[int]:
        return [entrant.id for entrant in ENTRANTS.select(self.db, "role = ?", role)]

    def add_entrant(
        self, name: str, content_hash: str, role: EntrantRole = EntrantRole.RANKED, params: str = "{}"
    ) -> int:
        """Enters a bot, as the next version of any that has its name."""
        with self.transaction():
            version = 1 + ENTRANTS.count(self.db, "name = ?", name)
            return ENTRANTS.add(
                self.db,
                name=name,
                version=version,
                content_hash=content_hash,
                role=role,
                params=params,
            ).id

    def disqualify(self, entrant: int, reason: str) -> None:
        with self.transaction():
            ENTRANTS.update(self.db, entrant, disqualified=reason)
            self._note_of_version(entrant, "disqualified", reason)

    def reinstate(self, entrant: int) -> None:
        ENTRANTS.update(self.db, entrant, disqualified=None)
        self._note_of_version(entrant, "reinstated", "it was disqualified in a final that is void")

    def note(self, what: str, detail: str, team: int | None = None) -> None:
        """Adds to a competition's history. A team can read what is noted under its id."""
        EVENTS.add(self.db, time=time.time(), team=team, what=what, detail=detail, actor=self.actor)

    def _note_of_version(self, entrant: int, what: str, detail: str) -> None:
        if sent := next(SUBMISSIONS.select(self.db, "entrant = ?", entrant), None):
            self.note(what, f"version {self.entrants()[entrant].version}: {detail}", sent.team)

    def rounds(self) -> list[Round]:
        return list(self._once("rounds", lambda: list(ROUNDS.select(self.db))))

    def stages(self) -> list[Round]:
        """The rounds of staged play. A competition may have thousands of others."""
        return list(ROUNDS.select(self.db, "stage"))

    def last_round(self) -> Round | None:
        return next(ROUNDS.select(self.db, "id = (SELECT max(id) FROM round)"), None)

    def round_name(self, round_id: int) -> str:
        """As a competition's pages have it. The stages of a final are not counted among the rounds."""
        if ROUNDS.count(self.db, "id = ? AND stage", round_id):
            return "the final"
        return f"round {round_id - ROUNDS.count(self.db, 'id < ? AND stage', round_id)}"

    def add_round(
        self,
        boards: int,
        entrants: Sequence[int],
        secret: str,
        deals_file: str | None = None,
        deals: Sequence[Deal] = (),
        *,
        companions: Sequence[int] = (),
        played_for: Sequence[int] | None = None,
        first_board: int | None = None,
        stage: int | None = None,
        places: int = 0,
        budget_end: int = 0,
    ) -> Round:
        """Adds the next boards. Their deals come from the secret, unless they are given.

        The deals for all of a series are given with its first stage. A new round-robin with places to
        settle is a run-off, and a later stage keeps the rule of the one before it.

        With `companions`, the round is a gauntlet, in a store of any kind. Each of the `entrants` plays all
        its boards from chair 0, in the arm that has its place in that list. An id may be in both lists. The
        companions' order is part of the schedule. Each entrant may play on as far as `budget_end`.
        """
        with self.transaction():
            first = first_board or self.boards_planned() + 1
            if stage in (None, 1):  # a series that ended early may have left deals from its file
                self.db.execute("DELETE FROM deal WHERE board >= ?", [first])
            DEALS.insert(self.db, [deal_row(board, deal) for board, deal in enumerate(deals, start=first)])
            run_off = stage == 1 and places > 0 and not companions
            if stage and stage > 1:
                run_off = self.rounds()[-1].run_off
            return ROUNDS.add(
                self.db,
                first_board=first,
                last_board=first + boards - 1,
                field=json.dumps(list(entrants)),
                commitment=commitment(secret),
                secret=secret,
                is_revealed=False,
                deals_file=deals_file,
                began=time.time(),
                stage=stage,
                places=places,
                budget_end=budget_end,
                company=json.dumps(list(companions)),
                for_whom=None if played_for is None else json.dumps(list(played_for)),
                run_off=run_off,
            )

    def add_latecomer(self, entrant: int) -> None:
        """Gives an entrant an arm in every round of a gauntlet. They are open again until it has played."""
        with self.transaction():
            for round_ in self.rounds():
                field = json.dumps([*round_.entrants, entrant])
                ROUNDS.update(self.db, round_.id, field=field, added=round_.added + 1, is_revealed=False)

    def rename_entrant(self, entrant: int, name: str) -> None:
        ENTRANTS.update(self.db, entrant, name=name)

    def copy_round(self, round_: Round) -> None:
        """Adds a round just as another store had it."""
        ROUNDS.insert(self.db, [round_])

    def reveal(self, round_: Round) -> None:
        """Ends a round, and the stages before it that share its secret."""
        self.db.execute("UPDATE round SET is_revealed = 1 WHERE id <= ? AND NOT is_revealed", [round_.id])

    def void(self, rounds: Sequence[Round], reason: str, reopened_from: float | None = None) -> None:
        """A final stays on record, but no longer counts. `competition/play/voiding.py` has the rules."""
        for round_ in rounds:
            ROUNDS.update(
                self.db, round_.id, voided=reason, reopened_from=reopened_from, was_closing_round=False
            )

    def restore(self, rounds: Sequence[Round]) -> None:
        for round_ in rounds:
            ROUNDS.update(self.db, round_.id, voided=None, reopened_from=None)

    def abandon(self, round_: Round) -> None:
        """Ends a round with the boards that it has."""
        ROUNDS.update(self.db, round_.id, abandoned=time.time())
        self.note("abandoned", self.round_name(round_.id))
        self.reveal(round_)

    def has_ended(self, round_: Round) -> bool:
        """Whether it is over or void now, which another process may have brought about."""
        return bool(ROUNDS.count(self.db, "id = ? AND (is_revealed OR voided IS NOT NULL)", round_.id))

    def erased_among(self, entrants: Iterable[int]) -> set[int]:
        """A worker may come back with what one of them printed before it was erased."""
        among = f"id IN ({', '.join(map(str, entrants))})"
        return {entrant.id for entrant in ENTRANTS.select(self.db, f"{among} AND content_hash = ?", ERASED)}

    def record_absence(self, absence: Absence) -> None:
        with self.transaction():
            if self.erased_among([absence.entrant]):
                absence = absence._replace(reason=ERASED)
            ABSENCES.insert(self.db, [absence], "REPLACE")
            self._note_of_version(
                absence.entrant, "absent", f"it could not play in {self.round_name(absence.round)}"
            )

    def absences(self, first_round: int = 1) -> list[Absence]:
        return list(ABSENCES.select(self.db, "round >= ?", first_round))

    def replaced_in(self, round_: Round) -> set[int]:
        return {
            absence.entrant for absence in ABSENCES.select(self.db, "round = ? AND is_replaced", round_.id)
        }

    def deal(self, board: int) -> Deal:
        return next(DEALS.select(self.db, "board = ?", board)).deal

    def boards_played(self, round_: Round | None = None) -> int:
        (count,) = self.db.execute(
            "SELECT total(boards) FROM block WHERE ?1 IS NULL OR round = ?1", (round_ and round_.id,)
        ).fetchone()
        return int(count)

    def boards_by_round(self) -> dict[int, int]:
        return dict(self.db.execute("SELECT round, sum(boards) FROM block GROUP BY round"))

    def boards_by_arm(self, round_: Round) -> dict[int, int]:
        query = "SELECT arm, count(*) FROM sitting WHERE board BETWEEN ? AND ? GROUP BY arm"
        return dict(self.db.execute(query, (round_.first_board, round_.last_board)))

    def last_stored(self) -> float:
        """When the last block came in, in seconds since 1970."""
        return float(self.db.execute("SELECT strftime('%s', max(stored)) FROM block").fetchone()[0] or 0)

    def boards_planned(self) -> int:
        """The number of the last one. A gauntlet's need not begin at 1, so `boards_in_rounds` counts them."""
        return int(self.db.execute("SELECT coalesce(max(last_board), 0) FROM round").fetchone()[0])

    def boards_in_rounds(self) -> int:
        return int(self.db.execute("SELECT total(last_board - first_board + 1) FROM round").fetchone()[0])

    def unplayed(self, boards: range, arm: int | None = None) -> Iterator[int]:
        """Those that this arm has not played, or else those that no arm has."""
        played = self.db.execute(
            "SELECT board FROM sitting WHERE board >= ?1 AND board < ?2 AND (?3 IS NULL OR arm = ?3)",
            (boards.start, boards.stop, arm),
        )
        done = {board for (board,) in played}
        return (board for board in boards if board not in done)

    def is_isolated(self) -> bool:
        """Whether every game so far was played in the sandbox."""
        return not BLOCKS.count(self.db, "NOT is_isolated")

    def add_block(self, round_: Round, rows: BlockRows) -> None:
        db = self.db
        with self.transaction():
            deals = self._first_met(rows.deals) if round_.companions else rows.deals
            block = BLOCKS.add(
                db,
                round=round_.id,
                boards=len(deals),
                seconds=rows.seconds,
                is_isolated=rows.is_isolated,
                stored=_now(),
            ).id
            # In the order of their keys, rows fill SQLite's pages.
            DEALS.insert(db, [] if round_.deals_file else sorted(deals))
            SITTINGS.insert(db, sorted(rows.sitting_rows(block)))
            GAMES.insert(db, sorted(rows.games))
            FAULTS.insert(db, sorted(rows.faults))
            NOTES.insert(db, sorted(rows.notes))
            METRICS.insert(db, sorted(rows.metrics))
            erased = self.erased_among(rows.usage)
            if erased:
                delete_all_writings(db, round_.boards, erased)
            USAGE.insert(db, [UsageRow(block, id_, **vars(usage)) for id_, usage in rows.usage.items()])

    def _first_met(self, deals: Sequence[DealRow]) -> list[DealRow]:
        """In a gauntlet, another arm may have played some of them already."""
        by_board = {deal.board: deal for deal in deals}
        new = self.unplayed(range(min(by_board, default=0), max(by_board, default=0) + 1))
        return [by_board[board] for board in new if board in by_board]


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
