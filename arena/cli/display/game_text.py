"""A game as a card player reads it: the hands, the calls, the tricks and the settlement."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import TYPE_CHECKING

from rich.text import Text

from arena.cli.console import out
from arena.inputs.text import printable
from arena.records.record import GameRecord
from arena.records.review import Review
from arena.records.wording import (
    HINDSIGHT,
    contract_words,
    counted,
    holding_words,
    metrics_words,
    move_words,
    moves_words,
    pence,
    result_words,
    review_remarks,
    words,
)
from arena.rules import SEATS, SUITS, Card, Contract, FinishedGame, Seat, Suit, Trick
from arena.solver.position import GENERAL_MISERE

if TYPE_CHECKING:
    from arena.review.problems import Problem

_HAND_WIDTH = 24
_CARD_WIDTH = 7


def _colour(suit: Suit) -> str:
    return "red" if suit in (Suit.HEARTS, Suit.DIAMONDS) else ""


def card_text(card: Card) -> Text:
    return Text(move_words(card), style=_colour(card.suit))


def game_title(game: "GameRecord | Problem") -> str:
    return f"Board {game.board}, leg {game.leg}" + (f", arm {game.arm}" if game.arm else "")


def leg_cell(record: GameRecord) -> str:
    return str(record.leg) + (f" (arm {record.arm})" if record.arm else "")


def seat_text(record: GameRecord, seat: Seat) -> str:
    name = printable(record.players[seat]) if record.players else ""
    return f"{seat.name.title()} ({name})" if name else seat.name.title()


def fault_mark(record: GameRecord, seat: Seat) -> str:
    return "!" if record.has_faulted(seat) else ""


def brief_contract(game: FinishedGame) -> str:
    """For a narrow column: `N+S prop and cop ♥`."""
    trumps = game.trumps.sign if game.declarers and game.trumps is not None else ""
    return f"{'+'.join(map(str, game.declarers))} {words(game.contract)} {trumps}".strip()


def brief_result(game: FinishedGame) -> str:
    return result_words(game, brief=True)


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
        yield padded(west, margin) + padded(centre, _HAND_WIDTH) + east
    yield from (Text(" " * margin) + line for line in hands[Seat.SOUTH])


def trick_row(trick: Trick) -> Text:
    """The four cards under N, E, S and W, with `>` before the lead and `*` after the winner."""
    row = Text()
    for seat in SEATS:
        card = card_text(trick.card_of(seat))
        cell = Text(">" if seat is trick.leader else " ") + card + Text("*" if seat is trick.winner else "")
        if seat is trick.winner:
            cell.stylize("bold")
        row += padded(cell, _CARD_WIDTH)
    return row


def trick_heading() -> Text:
    return Text("".join(f" {seat.name.title():{_CARD_WIDTH - 1}}" for seat in SEATS), "bold")


def game_lines(record: GameRecord) -> Iterator[Text]:
    yield from _story(record)
    if record.review is not None:
        yield Text()
        yield from (
            Text(line, "cyan") for line in folded(f"Review: {_verdict(record.game, record.review)}", 2)
        )
        yield from (Text(line, "dim") for line in folded(HINDSIGHT, 0))


def _verdict(game: FinishedGame, review: Review) -> str:
    if game.contract is Contract.GENERAL_MISERE:
        play = f"{GENERAL_MISERE}."
    elif review.makes is None:
        play = "there was no play."
    else:
        changes = counted(len(review.mistakes), "card") if review.mistakes else "No card"
        fate = "makes" if review.makes else "fails"
        play = f"under best play the {words(game.contract)} {fate}. {changes} changed the result."
    return play if review.missed else f"{play} Nobody missed a better contract."


def _story(record: GameRecord) -> Iterator[Text]:
    game = record.game
    yield from diagram(record)
    yield Text()
    yield from map(Text, folded("Calls: " + moves_words(game.calls), len("Calls: ")))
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
        yield padded(Text(seat_text(record, seat)), width) + Text(result)


def _said_at(record: GameRecord, move: int) -> Iterator[str]:
    for note in record.notes:
        if note.move == move:
            yield f"{note.seat} notes: {note.text}"
    metrics = [metric for metric in record.metrics if metric.move == move]
    if metrics:
        yield f"{metrics[0].seat} counts: {metrics_words((m.name, m.value) for m in metrics)}"


def _remarks(record: GameRecord, moves: range) -> Iterator[Text]:
    remarks = [(said, "dim") for move in moves for said in _said_at(record, move)]
    for fault in record.faults:
        if (fault.move or 0) in moves:
            detail = f": {fault.detail}" if fault.detail else ""
            remarks.append((f"{fault.seat} faults ({fault.kind}){detail}. A stand-in goes on.", "red"))
    remarks += [(f"Review: {text}", "cyan") for move, _, text in review_remarks(record) if move in moves]
    for remark, style in remarks:
        yield from (Text(line, style) for line in folded(" " * 8 + printable(remark), 10))


def folded(line: str, indent: int) -> list[str]:
    """A line broken between words to fit the terminal, with what runs over indented."""
    return wrap(line, max(out.width, 2 * indent), subsequent_indent=" " * indent)


def padded(text: Text, width: int) -> Text:
    return Text.assemble(text, " " * (width - text.cell_len))
