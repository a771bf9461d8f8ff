"""A game as a card player reads it: the hands, the calls, the tricks and the settlement."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from arena.cli.console import pence
from arena.inputs.text import printable
from arena.records.record import GameRecord
from arena.records.wording import (
    contract_words,
    counted,
    holding_words,
    move_words,
    moves_words,
    result_words,
    words,
)
from arena.rules import SEATS, SUITS, Card, Contract, Seat, Suit, Trick

_HAND_WIDTH = 24
_CARD_WIDTH = 7


def _colour(suit: Suit) -> str:
    return "red" if suit in (Suit.HEARTS, Suit.DIAMONDS) else ""


def card_text(card: Card) -> Text:
    return Text(move_words(card), style=_colour(card.suit))


def seat_text(record: GameRecord, seat: Seat) -> str:
    name = printable(record.players[seat]) if record.players else ""
    return f"{seat.name.title()} ({name})" if name else seat.name.title()


def holdings_text(cards: Sequence[Card]) -> list[Text]:
    """A line for each suit."""
    return [Text.assemble((suit.sign, _colour(suit)), " " + holding_words(cards, suit)) for suit in SUITS]


def diagram(record: GameRecord) -> Iterator[Text]:
    deal = record.game.deal
    hands = {seat: [Text(seat_text(record, seat), "bold"), *holdings_text(deal.hand(seat))] for seat in SEATS}
    margin = max(_HAND_WIDTH, *(line.cell_len + 2 for line in hands[Seat.WEST]))
    middle = [
        Text(),
        Text(f"{deal.dealer.name.title()} deals", "dim"),
        Text("Turn-up ", "dim") + card_text(deal.turn_up),
    ]
    yield from (Text(" " * margin) + line for line in hands[Seat.NORTH])
    for west, centre, east in zip(hands[Seat.WEST], [*middle, Text(), Text()], hands[Seat.EAST], strict=True):
        yield _padded(west, margin) + _padded(centre, _HAND_WIDTH) + east
    yield from (Text(" " * margin) + line for line in hands[Seat.SOUTH])


def trick_row(trick: Trick) -> Text:
    """The four cards under N, E, S and W, with `>` before the lead and `*` after the winner."""
    row = Text()
    for seat in SEATS:
        card = card_text(trick.card_of(seat))
        cell = Text(">" if seat is trick.leader else " ") + card + Text("*" if seat is trick.winner else "")
        if seat is trick.winner:
            cell.stylize("bold")
        row += _padded(cell, _CARD_WIDTH)
    return row


def trick_heading() -> Text:
    return Text("".join(f" {seat.name.title():{_CARD_WIDTH - 1}}" for seat in SEATS), "bold")


def game_lines(record: GameRecord) -> Iterator[Text]:
    game = record.game
    yield from diagram(record)
    yield Text()
    yield Text("Calls: " + moves_words(game.calls))
    before_play = len(game.moves) - len(game.play_log)
    yield from _remarks(record, range(before_play))
    yield Text(f"Contract: {contract_words(game)}", "bold")
    if game.contract is Contract.PASSED_OUT:
        yield from _settlement(record) if record.faults else ()
        return
    yield Text()
    yield Text("Trick ", "bold") + trick_heading() + Text(" > led  * won", "not bold dim")
    for number, trick in enumerate(game.tricks):
        yield Text(f"{number + 1:>5} ") + trick_row(trick)
        yield from _remarks(record, range(before_play + 4 * number, before_play + 4 * number + 4))
    yield Text()
    if result := result_words(game):
        yield Text(f"The {words(game.contract)} is {result}.", "bold")
    yield from _settlement(record)


def _settlement(record: GameRecord) -> Iterator[Text]:
    width = max(Text(seat_text(record, seat)).cell_len for seat in SEATS)
    for seat in SEATS:
        penalty = f", penalty {record.penalties[seat]}d" if record.penalties[seat] else ""
        tricks = counted(record.game.tricks_won[seat], "trick")
        result = f"  {tricks:9} {pence(record.game.scores[seat], 0):>5}d{penalty}"
        yield _padded(Text(seat_text(record, seat)), width) + Text(result)


def _remarks(record: GameRecord, moves: range) -> Iterator[Text]:
    for note in record.notes:
        if note.move in moves:
            yield Text(f"        {note.seat} notes: {printable(note.text)}", "dim")
    for fault in record.faults:
        if (fault.move or 0) in moves:
            detail = f": {printable(fault.detail)}" if fault.detail else ""
            yield Text(
                f"        {fault.seat} faults ({printable(fault.kind)}){detail}. A stand-in goes on.", "red"
            )


def _padded(text: Text, width: int) -> Text:
    return Text.assemble(text, " " * (width - text.cell_len))
