"""Games as a table, a row for each, for spreadsheets and data frames."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from arena.errors import missing_extra
from arena.inputs.text import printable
from arena.records.formats.log_names import CALL_NAMES, CARD_NAMES
from arena.records.record import GameRecord
from arena.rules import SEATS, hand_text

_ROW_GROUP = 16_384
_CALLS = {entry: f"{seat}:{call}" for entry, (seat, call) in CALL_NAMES.items()}


def _by_seat(name: str, kind: str) -> dict[str, str]:
    return {f"{name}_{seat}": kind for seat in "nesw"}


# Each column, and its type in Arrow.
COLUMNS = {
    **dict.fromkeys(("board", "arm", "leg"), "int64"),
    **_by_seat("player", "string"),
    **dict.fromkeys(("dealer", "turn_up", "contract", "declarers", "trumps"), "string"),
    "made": "bool",
    **_by_seat("tricks", "int64"),
    **_by_seat("score", "int64"),
    **_by_seat("penalty", "int64"),
    **_by_seat("fault", "string"),
    **_by_seat("hand", "string"),
    **dict.fromkeys(("calls", "plays"), "string"),
}


def game_rows(records: Iterable[GameRecord]) -> Iterator[tuple[Any, ...]]:
    deal, hands = None, []
    for record in records:
        game = record.game
        if game.deal is not deal:
            deal, hands = game.deal, [hand_text(game.deal.hand(seat)) for seat in SEATS]
        faults = {fault.seat: fault.kind for fault in record.faults}
        yield (
            *(record.board, record.arm, record.leg, *record.players),
            *(str(game.deal.dealer), str(game.deal.turn_up), str(game.contract)),
            "".join(map(str, game.declarers)) or None,
            None if game.trumps is None else str(game.trumps),
            *(game.made, *game.tricks_won, *game.scores, *record.penalties, *map(faults.get, SEATS), *hands),
            " ".join(map(_CALLS.__getitem__, game.call_log)),
            " ".join(map(CARD_NAMES.__getitem__, game.play_log)) or None,
        )


def as_text_cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula. Control characters are spelled."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip()[:1] in ("=", "+", "-", "@") else text


def write_csv(columns: Iterable[str], rows: Iterable[Sequence[object]], out: TextIO) -> None:
    write_csv_rows(chain([list(columns)], rows), out)


def write_csv_rows(rows: Iterable[Sequence[object]], out: TextIO) -> None:
    csv.writer(out).writerows(map(as_text_cell, row) for row in rows)


def write_for_excel(
    columns: Sequence[str], rows: Iterable[Sequence[object]], path: Path, as_workbook: bool
) -> None:
    """Excel reads CSV as UTF-8 only if it begins with a byte-order mark."""
    if not as_workbook:
        with path.open("w", encoding="utf-8-sig", newline="") as out:
            return write_csv(columns, rows, out)
    from openpyxl import Workbook

    sheet = (book := Workbook()).worksheets[0]
    for row in chain([columns], rows):
        sheet.append([printable(cell) if isinstance(cell, str) else cell for cell in row])
    for cell in chain.from_iterable(sheet.iter_rows()):
        if isinstance(cell.value, str):
            cell.data_type = "s"  # and so never a formula
    return book.save(path)


def write_parquet(records: Iterable[GameRecord], out: BinaryIO) -> None:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise missing_extra("Parquet", "parquet") from None
    schema = pyarrow.schema(list(COLUMNS.items()))
    rows = game_rows(records)
    with parquet.ParquetWriter(out, schema, compression="zstd") as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(pyarrow.table(list(map(list, zip(*group, strict=True))), schema=schema))
