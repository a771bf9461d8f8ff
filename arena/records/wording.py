"""Cards, calls, pence, positions and reviews in a card player's words."""

from collections.abc import Iterable, Sequence

from arena.records.record import GameRecord
from arena.records.review import MissedContract, Mistake
from arena.rules import SUITS, Call, Card, Contract, FinishedGame, Move, Phase, Seat, Suit, View

HINDSIGHT = (
    "This is hindsight, with all cards seen. A choice can be sound at the table and still appear here."
)


def words(value: object) -> str:
    """A call, a contract or a role as it is spoken."""
    return str(value).replace("_", " ").replace("misere", "misère")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def pence(value: float | None, places: int = 2) -> str:
    """An amount with its sign. Zero has none, and an amount that is not known is a dash."""
    if value is None:
        return "-"
    return f"{value:+,.{places}f}" if round(value, places) else f"{0:.{places}f}"


def interval(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{pence(low)} to {pence(high)}"


def share_words(share: float) -> str:
    return "under 1%" if share < 0.01 else f"{share:.0%}"


def figure(value: float) -> str:
    """A number of any size: whole if it is large, and otherwise to four digits."""
    return f"{value:,.0f}" if 1_000 <= abs(value) < 1e15 else f"{value:.4g}"


def metrics_words(metrics: Iterable[tuple[str, float]]) -> str:
    return ", ".join(f"{name} = {figure(value)}" for name, value in metrics)


def listed(items: Sequence[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def places_in_words(settled: Sequence[int], too_close: Sequence[int], is_over: bool) -> str:
    clauses = [
        f"{'places' if places[1:] else 'place'} {listed(places)} {'are' if places[1:] else 'is'} {state}"
        for places, state in ((settled, "settled"), (too_close, "too close to call"))
        if places
    ]
    return f"{'' if is_over else 'so far, '}{', and '.join(clauses)}.".capitalize()


def duration_words(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(max(5, 5 * round(seconds / 5)), "second")


def size_words(size: int) -> str:
    """`size` is in bytes."""
    for unit, length in (("GiB", 1 << 30), ("MiB", 1 << 20)):
        if size >= length:
            return f"{size / length:,.1f} {unit}"
    return f"{size / 1024:,.0f} KiB"


def rank_words(card: Card) -> str:
    return "10" if card.rank == 10 else card.name[1]


def move_words(move: Move) -> str:
    if isinstance(move, Card):
        return move.suit.sign + rank_words(move)
    return words(move) if isinstance(move, Call) else move.name.lower()


def holding_words(cards: Iterable[Card], suit: Suit) -> str:
    return " ".join(rank_words(card) for card in sorted(cards, reverse=True) if card.suit is suit) or "-"


def hand_words(cards: Iterable[Card]) -> str:
    held = list(cards)
    return "  ".join(f"{suit.sign} {holding_words(held, suit)}" for suit in SUITS)


def contract_words(game: FinishedGame | View) -> str:
    if not game.declarers:
        return words(game.contract)
    trumps = "" if game.trumps is None else f" in {move_words(game.trumps)}"
    return f"{words(game.contract)}{trumps} by {' and '.join(seat.name.title() for seat in game.declarers)}"


def result_words(game: FinishedGame, brief: bool = False) -> str:
    if game.made is None:
        return ""
    if game.contract.is_misere:
        return "made" if game.made else f"caught{',' if brief else ' at'} trick {len(game.tricks)}"
    tricks = counted(game.declarers_tricks, "trick")
    return f"{'made' if game.made else 'lost'}{',' if brief else ' with'} {tricks}"


def moves_words(moves: Iterable[tuple[Seat, Move]]) -> str:
    return ", ".join(f"{seat} {move_words(move)}" for seat, move in moves)


def position_lines(view: View) -> list[str]:
    """A decision as the seat that owes it sees it."""
    rows = [
        (view.seat.name.title(), hand_words(view.hand)),
        ("Dealer", f"{view.dealer.name.title()}, who turned up {move_words(view.turn_up)}"),
        ("Calls", moves_words(view.calls) or "none yet"),
    ]
    if view.contract not in (None, Contract.PASSED_OUT):
        rows.append(("Contract", contract_words(view)))
    rows += [(f"{seat.name.title()} shows", hand_words(cards)) for seat, cards in view.shown.items()]
    if view.phase is Phase.PLAY:
        played = view.plays[len(view.plays) - len(view.trick) :]
        rows.append((f"Trick {len(view.tricks) + 1}", moves_words(played) or f"{view.seat} to lead"))
    rows.append(("Legal", ", ".join(map(move_words, view.legal))))
    return [f"{label + ':':13}{text}" for label, text in rows]


def undertaking_words(contract: Contract, trumps: Suit | None) -> str:
    return words(contract) + ("" if trumps is None else f" in {move_words(trumps)}")


def cards_words(cards: Sequence[Card]) -> str:
    *others, last = map(move_words, sorted(cards, key=lambda card: (card.suit, -card.rank)))
    return f"{', '.join(others)} or {last}" if others else last


def review_remarks(record: GameRecord) -> list[tuple[int, Seat, str]]:
    """Each finding's move, seat and words, in the order of the game."""
    if record.review is None:
        return []
    return sorted(
        [(found.move, found.seat, _missed_words(found)) for found in record.review.missed]
        + [(found.move, found.seat, _mistake_words(record, found)) for found in record.review.mistakes]
        + [_only_way(record, move) for move in record.review.only_ways]
    )


def _card_from(record: GameRecord, move: int) -> str:
    seat, card = record.game.moves[move]
    return f"{move_words(card)} from {seat.name.title()}" + "'s stand-in" * record.is_stand_in(seat, move)


def _only_way(record: GameRecord, move: int) -> tuple[int, Seat, str]:
    game = record.game
    seat = game.moves[move][0]
    aim = "make" if seat in game.declarers else "beat"
    return (
        move,
        seat,
        f"{_card_from(record, move)} is right: the only way to {aim} the {words(game.contract)}.",
    )


def _mistake_words(record: GameRecord, mistake: Mistake) -> str:
    seat, move, _, better, best, price = mistake
    contract = words(record.game.contract)
    if not best > 0 > best - price:
        effect, instead = "gives ground", "was better"
    elif seat in record.game.declarers:
        effect, instead = f"lets the {contract} be beaten", "would have made it"
    else:
        effect, instead = f"lets the {contract} make", "would have beaten it"
    return (
        f"{_card_from(record, move)} {effect}; {cards_words(better)} {instead}. "
        f"It costs {price}d: {pence(best - price, 0)}d instead of {pence(best, 0)}d."
    )


def _missed_words(missed: MissedContract) -> str:
    seat, _, contract, trumps, best, price = missed
    call = (
        "accepted" if contract is Contract.PROP_AND_COP else f"called {undertaking_words(contract, trumps)}"
    )
    return (
        f"{seat.name.title()} could have {call}, which makes against any defence: "
        f"{pence(best, 0)}d instead of {pence(best - price, 0)}d."
    )
