"""Copies some arms of a gauntlet into another store."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.records.store.game_tables import DEALS, FAULTS, GAMES, METRICS, NOTES, SITTINGS
from arena.records.store.sql import Table
from arena.records.store.store import Store
from arena.records.store.tables import BLOCKS, Round


class CopiedArm(NamedTuple):
    number: int  # in the source
    ids: Mapping[int, int]  # for each bot that sits in it, its id in the target


def copy_arms(source: Store, target: Store, round_: Round, arms: Sequence[CopiedArm]) -> None:
    """They become arms 0, 1 and so on of this round of the target. The bots' time and memory stay behind."""
    ends = round_.first_board, round_.last_board
    stored = max(block.stored for block in BLOCKS.select(source.db))
    block = BLOCKS.add(
        target.db,
        round=round_.id,
        boards=len(round_.boards),
        seconds=0.0,
        is_isolated=source.is_isolated(),
        stored=stored,
    )
    DEALS.insert(target.db, DEALS.select(source.db, "board BETWEEN ? AND ?", *ends))
    tables: list[Table[Any]] = [SITTINGS, GAMES, FAULTS, NOTES, METRICS]
    for arm, (number, ids) in enumerate(arms):
        for table in tables:
            rows = table.select(source.db, "board BETWEEN ? AND ? AND arm = ?", *ends, number)
            table.insert(target.db, (_moved(row, arm, block.id, ids) for row in rows))


def _moved(row: Any, arm: int, block: int, ids: Mapping[int, int]) -> Any:
    changes = {column: ids[getattr(row, column)] for column in row._fields if column.startswith("entrant")}
    if "block" in row._fields:
        changes["block"] = block
    return row._replace(arm=arm, **changes)
