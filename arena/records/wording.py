"""Cards, calls and positions in a card player's words."""

from collections.abc import Iterable

from arena.rules import SUITS, Call, Card, Contract, FinishedGame, Move, Phase, Seat, Suit, View


def words(value: object) -> str:
    """A call, a contract or a role as it is spoken."""
    return str(value).replace("_", " ").replace("misere", "misère")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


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


def result_words(game: FinishedGame) -> str:
    if game.made is None:
        return ""
    if game.contract.is_misere:
        return "made" if game.made else f"caught at trick {len(game.tricks)}"
    return f"{'made' if game.made else 'lost'} with {counted(game.declarers_tricks, 'trick')}"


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
