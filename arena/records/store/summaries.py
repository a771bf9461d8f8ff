"""What the analysis and the audit ask of a store: sums, counts, and columns in bulk."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any

from arena.records.record import LEGS
from arena.records.store.game_tables import GAMES, SITTINGS, FaultRow, SittingRow
from arena.records.store.store import Store
from arena.records.usage import BotUsage

_IN_RANGE = "WHERE board >= ? AND board < ?"
# The other columns of usage are added up.
_MAXIMA = ("slowest_request_seconds", "slowest_request_decisions", "peak_memory")


def sitting_columns(store: Store, columns: Sequence[str], boards: range) -> Iterator[int]:
    """These columns of one sitting after another, as one stream of numbers."""
    query = f"SELECT {', '.join(columns)} FROM sitting {_IN_RANGE} ORDER BY board, arm"
    return chain.from_iterable(store.db.execute(query, (boards.start, boards.stop)))


def game_columns(store: Store, columns: Sequence[str], boards: range) -> Iterator[Any]:
    """These columns of one game after another, and of its deal, as one stream of values."""
    query = (
        f"SELECT {', '.join(columns)} FROM game JOIN deal USING (board) {_IN_RANGE} ORDER BY board, arm, leg"
    )
    return chain.from_iterable(store.db.execute(query, (boards.start, boards.stop)))


def last_board_played(store: Store) -> int:
    return int(store.db.execute("SELECT coalesce(max(board), 0) FROM sitting").fetchone()[0])


def sittings_of(store: Store, board: int) -> list[SittingRow]:
    return list(SITTINGS.select(store.db, "board = ?", board))


def count_games(store: Store) -> int:
    return GAMES.count(store.db)


def count_sittings(store: Store) -> int:
    return SITTINGS.count(store.db)


def total_usage(store: Store, entrant: int | None = None) -> BotUsage:
    """What one entrant has used in all its blocks, or what all have."""
    totals = [f"coalesce({'max' if c in _MAXIMA else 'sum'}({c}), 0)" for c in BotUsage.__annotations__]
    whose = "" if entrant is None else f"WHERE entrant = {entrant:d}"
    return BotUsage(*store.db.execute(f"SELECT {', '.join(totals)} FROM effort {whose}").fetchone())


def conduct_of(store: Store, entrant: int) -> tuple[int, int, int]:
    """An entrant's games, its spoiled games and its incidents. Those of a void final are left out."""
    games, spoiled, incidents = store.db.execute(
        """SELECT total(games), total(spoiled_games), total(incidents) FROM effort
        JOIN block ON block.id = effort.block JOIN round ON round.id = block.round
        WHERE entrant = ? AND voided IS NULL""",
        [entrant],
    ).fetchone()
    return int(games), int(spoiled), int(incidents)


def boards_towards_enough(store: Store, entrants: Collection[int]) -> dict[int, int]:
    """How many each has played in the rounds that were for some entries only: see `Round.played_for`."""
    rows = store.db.execute(
        f"""SELECT entrant, sum(games) / {LEGS} FROM effort
        JOIN block ON block.id = effort.block JOIN round ON round.id = block.round
        WHERE entrant IN (SELECT value FROM json_each(?)) AND for_whom IS NOT NULL GROUP BY entrant""",
        [json.dumps(list(entrants))],
    )
    return dict.fromkeys(entrants, 0) | dict(rows)


def played_towards_enough(store: Store) -> set[int]:
    """The entrants that have any such boards."""
    rows = store.db.execute(
        """SELECT id FROM entrant WHERE EXISTS (SELECT 1 FROM effort
        JOIN block ON block.id = effort.block JOIN round ON round.id = block.round
        WHERE effort.entrant = entrant.id AND for_whom IS NOT NULL)"""
    )
    return {entrant for (entrant,) in rows}


def fault_totals(store: Store) -> list[tuple[int, str, int, int]]:
    """An entrant, a kind of fault, how many it had, and their penalties."""
    return store.db.execute(
        "SELECT entrant, kind, count(*), sum(penalty) FROM fault GROUP BY 1, 2"
    ).fetchall()


def metric_totals(store: Store) -> list[tuple[str, str, str, int, float, float, float, float]]:
    """A bot, a metric's name and a kind of decision. Then the count, mean, least, most and total."""
    return store.db.execute(
        """SELECT bot, name, kind, count(*), avg(value / :scale) * :scale, min(value), max(value),
            total(value / :scale) * :scale
        FROM metrics GROUP BY bot, name, kind ORDER BY count(*) DESC, name, kind""",
        {"scale": 2.0**40},  # so that a sum of the largest floats is still a number
    ).fetchall()


def latest_faults_of_each(store: Store, count: int) -> dict[int, list[FaultRow]]:
    columns, found = ", ".join(FaultRow._fields), defaultdict[int, list[FaultRow]](list)
    ranked = (
        "SELECT *, row_number() OVER (PARTITION BY entrant ORDER BY board DESC, arm, leg) AS place FROM fault"
    )
    for fault in map(
        FaultRow._make,
        store.db.execute(f"SELECT {columns} FROM ({ranked}) WHERE place <= ? ORDER BY place", [count]),
    ):
        found[fault.entrant].append(fault)
    return found


def widest_boards(store: Store, count: int, first_board: int) -> list[int]:
    """The boards on which one hand's score differed most between two games."""
    spans = ", ".join(f"max(score_{seat}) - min(score_{seat})" for seat in "nesw")
    rows = store.db.execute(
        f"SELECT board, max({spans}) AS swing FROM game WHERE board >= ? GROUP BY board HAVING swing"
        " ORDER BY swing DESC, board LIMIT ?",
        (first_board, count),
    )
    return [board for board, _ in rows]


def damage_to(store: Store) -> str | None:
    """What SQLite finds wrong with the file, if anything."""
    (finding,) = store.db.execute("PRAGMA quick_check(1)").fetchone()
    return None if finding == "ok" else str(finding)
