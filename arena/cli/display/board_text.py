"""The games of one board, side by side, in 80 columns."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap

from rich.cells import chop_cells
from rich.text import Text

from arena.analysis.first_difference import FirstDifference, first_difference
from arena.cli.display.game_text import (
    brief_contract,
    brief_result,
    card_text,
    diagram,
    fault_mark,
    padded,
    seat_text,
)
from arena.inputs.text import printable
from arena.records.record import LEGS, GameRecord
from arena.records.wording import counted, move_words, pence, review_remarks
from arena.rules import SEATS, Card, FinishedGame, Seat, Trick

_WIDTH = 18
_CARD_WIDTH = 4


def board_lines(board: Sequence[GameRecord]) -> Iterator[Text]:
    yield from diagram(board[0]._replace(players=()))
    has_arms = any(record.arm for record in board)
    differences = _first_differences(board)
    for start in range(0, len(board), LEGS):
        sections = [
            _column(record, has_arms, differences.get(record.leg)) for record in board[start : start + LEGS]
        ]
        for columns in filter(any, zip(*sections, strict=True)):
            yield Text()
            for cells in zip_longest(*columns, fillvalue=Text()):
                yield Text("  ").join(padded(cell, _WIDTH) for cell in cells)
    yield Text()
    if any(record.game.tricks for record in board):
        yield Text("T is a ten, > marks the lead, and the letter after a trick is its winner.", "dim")
    for leg, difference in differences.items():
        if difference is None:
            yield Text(f"Leg {leg} is the same in both arms.", "dim")
        else:
            yield Text(_difference_words([record for record in board if record.leg == leg], difference))
    for record in board:
        title = _title(record, has_arms)
        for fault in record.faults:
            yield Text(f"! {title}: {seat_text(record, fault.seat)} faults ({printable(fault.kind)}).", "red")
        if record.notes:
            yield Text(f"{title} has {counted(len(record.notes), 'note')}.")
        if record.metrics:
            yield Text(f"{title} has {counted(len(record.metrics), 'metric')}.")
        if found := len(review_remarks(record)):
            yield Text(f"{title} has {counted(found, 'remark')} from its review.")


def _first_differences(board: Sequence[GameRecord]) -> dict[int, FirstDifference | None]:
    """For each leg of which both arms are there, if there are just two."""
    arms = sorted({record.arm for record in board})
    if len(arms) != 2:
        return {}
    old = {record.leg: record for record in board if record.arm == arms[1]}
    return {
        new.leg: first_difference(new, old[new.leg]) for new in board if new.arm == arms[0] and new.leg in old
    }


def _difference_words(arms: Sequence[GameRecord], difference: FirstDifference) -> str:
    game = arms[0].game
    card = _card_number(game, difference)
    where = "in the auction" if card < 0 else f"at trick {card // 4 + 1}"
    moves = [move_words(move) for record in arms for _, move in record.game.moves[difference.move :][:1]]
    choices = f" ({moves[0]} against {moves[-1]})" if len(set(moves)) > 1 else ""
    return f"* Leg {arms[0].leg}: the arms part {where}, with {difference.seat}{choices}: {difference.what}."


def _card_number(game: FinishedGame, difference: FirstDifference) -> int:
    """From 0 for the opening lead, and negative before the play."""
    return difference.move - len(game.call_log) - game.names_trumps


def _title(record: GameRecord, has_arms: bool) -> str:
    return f"Arm {record.arm}, leg {record.leg}" if has_arms else f"Leg {record.leg}"


def _column(record: GameRecord, has_arms: bool, difference: FirstDifference | None) -> list[list[Text]]:
    game = record.game
    heading = [Text(_title(record, has_arms), "bold")]
    heading += [line for seat in SEATS for line in _player(record, seat)]
    move, card = (difference.move, _card_number(game, difference)) if difference else (-1, -1)
    calls = [
        line
        for number, (seat, call) in enumerate(game.calls)
        for line in _wrapped(f"{seat} {move_words(call)}" + " *" * (number == move))
    ]
    outcome = _wrapped(brief_contract(game), "bold") + _wrapped(brief_result(game))
    tricks = [_trick(trick, number == card // 4) for number, trick in enumerate(game.tricks)]
    seats = Text("".join(f" {seat!s:{_CARD_WIDTH - 1}}" for seat in SEATS), "dim")
    return [heading, calls, outcome, [seats, *tricks] if tricks else []]


def _player(record: GameRecord, seat: Seat) -> list[Text]:
    """A long name is folded and never cut, since rivals' names often differ only at the end."""
    total = f" {fault_mark(record, seat)}{pence(record.total(seat), 0)}"
    room = _WIDTH - 2 - len(total)
    name = printable(record.players[seat]) if record.players else ""
    first, *rest = _folded(name, max(room, 2)) or [""]
    return [Text(f"{seat} ") + padded(Text(first), room) + total, *(Text(f"  {part}") for part in rest)]


def _folded(name: str, room: int) -> list[str]:
    """Between its words, where it has any. Some letters are two cells wide, which `wrap` does not know."""
    return [part for line in wrap(name, room) for part in chop_cells(line, room)]


def _trick(trick: Trick, is_marked: bool) -> Text:
    cells = (Text(">" if seat is trick.leader else " ") + _short_card(trick.card_of(seat)) for seat in SEATS)
    return Text.assemble(
        *(padded(cell, _CARD_WIDTH) for cell in cells), (f"{'*' if is_marked else ' '}{trick.winner}", "bold")
    )


def _short_card(card: Card) -> Text:
    """With all of "10", a card would touch the next."""
    text = card_text(card)
    return Text(text.plain.replace("10", "T"), text.style)


def _wrapped(text: str, style: str = "") -> list[Text]:
    return [Text(line, style) for line in wrap(text, _WIDTH, subsequent_indent="  ")]
