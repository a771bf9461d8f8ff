"""An unfinished game, as someone has typed it."""

from collections.abc import Mapping
from typing import Any

from arena.errors import suggest
from arena.records.formats.json_fields import field, list_of, read_rules, table, text
from arena.records.formats.json_game import read_seeds
from arena.review.typed_positions import check_keys, read_card, read_hands, read_seat, read_suit
from arena.rules import Call, Card, Game, HouseRules, Phase, Seat, Suit, View, make_deal

_KEYS = ("dealer", "turn_up", "hands", "calls", "plays", "trumps")
_Spoken = tuple[Seat | None, Call]
_CALLS = {str(call): call for call in Call}


def read_unfinished(fields: Mapping[str, Any]) -> View:
    """The view of the seat whose turn it is, or a `ValueError` that names what cannot stand."""
    check_keys(fields, _KEYS)
    dealer = field(fields, "dealer", read_seat)
    turn_up = field(fields, "turn_up", read_card)
    hands = field(fields, "hands", read_hands)
    seeds = read_seeds(fields.get("seeds"))
    check_keys(field(fields, "rules", table, dict[str, Any]()), HouseRules._fields)
    rules = read_rules(fields)
    try:
        game = Game(make_deal(dealer, turn_up, hands), rules, seeds)
    except ValueError as error:
        raise ValueError(f"the deal is impossible: {error}. Give each hand as it was dealt") from None
    for number, (seat, call) in enumerate(field(fields, "calls", _read_calls, list[_Spoken]()), start=1):
        if game.phase is not Phase.CALL:
            raise ValueError(f"call {number}: {call} comes after the auction is over")
        if seat not in (None, game.turn):
            raise ValueError(f"call {number}: {seat} calls {call} out of turn; {game.turn} is to speak")
        _apply(game, call, f"call {number}")
    _name_trumps(game, field(fields, "trumps", read_suit, None))
    for index, card in enumerate(field(fields, "plays", _read_plays, list[Card]())):
        if game.phase in (Phase.CALL, Phase.TRUMPS):
            missing = "is still to speak" if game.phase is Phase.CALL else "must first name 'trumps'"
            raise ValueError(f"there are 'plays', but {game.turn} {missing}")
        _apply(game, card, f"play {index + 1} (trick {index // 4 + 1})")
    if game.is_over:
        raise ValueError("the game is over, so nobody has a choice. Leave out its last moves")
    return game.view(game.turn)


def _apply(game: Game, move: Call | Card, where: str) -> None:
    try:
        game.apply(move)
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None


def _name_trumps(game: Game, trumps: Suit | None) -> None:
    if trumps is not None and game.phase is Phase.TRUMPS:
        game.apply(trumps)
    elif game.phase is Phase.PLAY:
        actual = game.view(game.turn).trumps
        if trumps not in (None, actual):
            raise ValueError(f"'trumps' says {trumps}, but the auction gives {actual or 'none'}")


def _read_plays(value: object) -> list[Card]:
    return list_of(read_card)(value.replace(",", " ").split() if isinstance(value, str) else value)


def _read_calls(value: object) -> list[_Spoken]:
    if isinstance(value, str):
        value = value.split("," if "," in value else None)
    return list_of(_read_call)(value)


def _read_call(value: object) -> _Spoken:
    """With its seat, as in a record, or alone."""
    seat, call = value if isinstance(value, list) and len(value) == 2 else (None, value)
    name = "_".join(text(call).lower().replace("è", "e").split())
    if name not in _CALLS:
        raise ValueError(f"{call!r} is not a call. {suggest(name, _CALLS)}")
    return None if seat is None else read_seat(seat), _CALLS[name]
