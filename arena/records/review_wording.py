"""A review in a card player's words."""

from collections.abc import Sequence

from arena.records.record import GameRecord
from arena.records.review import MissedContract, Mistake
from arena.records.wording import move_words, words
from arena.rules import Card, Contract, Seat, Suit

HINDSIGHT = (
    "This is hindsight, with all cards seen. A choice can be sound at the table and still appear here."
)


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
        f"It costs {price}d: {_pence(best - price)} instead of {_pence(best)}."
    )


def _missed_words(missed: MissedContract) -> str:
    seat, _, contract, trumps, best, price = missed
    call = (
        "accepted" if contract is Contract.PROP_AND_COP else f"called {undertaking_words(contract, trumps)}"
    )
    return (
        f"{seat.name.title()} could have {call}, which makes against any defence: "
        f"{_pence(best)} instead of {_pence(best - price)}."
    )


def _pence(amount: int) -> str:
    return f"{amount:+}d" if amount else "0d"
