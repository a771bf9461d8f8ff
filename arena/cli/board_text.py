"""The games of one board, side by side."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.text import Text

from arena.cli.console import pence
from arena.cli.game_text import card_text, diagram
from arena.inputs.text import printable
from arena.records.record import LEGS, GameRecord
from arena.records.wording import move_words, result_words, words
from arena.rules import SEATS, Trick

_WIDTH = 22


def board_lines(board: Sequence[GameRecord]) -> Iterator[Text]:
    yield from diagram(board[0]._replace(players=()))
    has_arms = any(record.arm for record in board)
    for start in range(0, len(board), LEGS):
        sections = [_column(record, has_arms) for record in board[start : start + LEGS]]
        for columns in zip(*sections, strict=True):
            yield Text()
            for cells in zip_longest(*columns, fillvalue=Text()):
                line = Text("  ").join(_fitted(cell) for cell in cells)
                line.rstrip()
                yield line
    yield Text("\nTricks are in the order N, E, S, W.  > led  * won  ! faulted", "dim")


def _column(record: GameRecord, has_arms: bool) -> list[list[Text]]:
    game = record.game
    heading = [Text(f"Arm {record.arm}, leg {record.leg}" if has_arms else f"Leg {record.leg}", "bold")]
    for seat in SEATS:
        name = Text(printable(record.players[seat]) if record.players else "")
        total = f"{'!' * bool(record.penalties[seat])}{pence(record.total(seat), 0)}"
        heading.append(Text(f"{seat} ") + _fitted(name, _WIDTH - 8) + Text(f"{total:>6}"))
    calls = [Text(f"{seat} {move_words(call)}") for seat, call in game.calls]
    trumps = "" if game.trumps is None else game.trumps.sign
    declarers = f"{'+'.join(map(str, game.declarers))} {trumps}".strip()
    outcome = [Text(f"{declarers} {words(game.contract)}".strip(), "bold"), Text(result_words(game))]
    return [heading, calls, outcome, [_trick(trick) for trick in game.tricks]]


def _trick(trick: Trick) -> Text:
    row = Text()
    for seat in SEATS:
        lead, won = ">" if seat is trick.leader else " ", "*" if seat is trick.winner else ""
        row += _fitted(Text(lead) + card_text(trick.card_of(seat)) + Text(won), 5)
    return row


def _fitted(text: Text, width: int = _WIDTH) -> Text:
    fitted = text.copy()
    fitted.truncate(width, overflow="ellipsis", pad=True)
    return fitted
