"""Reads a JSON game record by playing it through the rules, and names the first thing that cannot stand."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from arena.records.formats.json_fields import (
    by_seat,
    field,
    list_of,
    read_deal,
    read_rules,
    table,
    text,
    whole_number,
)
from arena.records.record import EntrantRole, Fault, GameRecord, Metric, Note
from arena.records.validate import check_result, checked_penalties
from arena.rules import SEATS, Call, Card, Contract, FinishedGame, Game, Phase, Seat, Suit


def from_json(fields: Mapping[str, Any]) -> GameRecord:
    """The record's game, or a `ValueError`."""
    game = Game(read_deal(fields), read_rules(fields))
    _make_calls(game, field(fields, "calls", list_of(lambda call: call)))
    trumps: Suit | None = field(fields, "trumps", Suit.parse, None)
    if game.phase is Phase.TRUMPS:
        if trumps is None:
            raise ValueError(f"{game.turn} must name trumps, but 'trumps' is null")
        game.apply(trumps)
    _check_contract(game, fields, trumps)
    _play_cards(game, field(fields, "plays", list_of(lambda card: card)))
    finished = game.finished()
    tricks, scores = (field(fields, key, by_seat(whole_number)) for key in ("tricks", "scores"))
    check_result(finished, tricks, scores)
    faults: list[Fault] = field(fields, "faults", list_of(_read_fault), [])
    return GameRecord(
        finished,
        board=_number_if_any(fields.get("board")),
        leg=_number_if_any(fields.get("leg")) or 0,
        arm=_number_if_any(fields.get("arm")) or 0,
        players=field(fields, "players", lambda names: by_seat(text, "")(names) if names else (), ()),
        seeds=read_seeds(fields.get("seeds")),
        penalties=_checked_penalties(finished, fields, faults),
        faults=tuple(faults),
        notes=tuple(field(fields, "notes", _read_notes, [])),
        roles=_read_roles(fields.get("roles")),
        metrics=_read_metrics(fields.get("metrics"), finished),
    )


def _make_calls(game: Game, calls: Sequence[object]) -> None:
    for number, entry in enumerate(calls, start=1):
        try:
            if not isinstance(entry, list) or len(entry) != 2:
                raise ValueError(f"{entry!r} is not a seat and a call")
            seat, call = Seat.parse(entry[0]), Call.parse(entry[1])
            if game.phase is not Phase.CALL:
                raise ValueError(f"{seat} calls {call} after the auction is over")
            if seat is not game.turn:
                raise ValueError(f"{seat} calls {call} out of turn; {game.turn} is to speak")
            game.apply(call)
        except ValueError as error:
            raise ValueError(f"call {number}: {error}") from None
    if game.phase is Phase.CALL:
        raise ValueError(
            f"call {len(calls) + 1} is missing: the auction is not over, and {game.turn} is to speak"
        )


def _check_contract(game: Game, fields: Mapping[str, Any], trumps: Suit | None) -> None:
    view = game.view(game.turn)
    declarers = sorted(field(fields, "declarers", list_of(Seat.parse)))
    for key, claimed, actual in (
        ("contract", field(fields, "contract", Contract.parse), view.contract),
        ("declarers", " ".join(map(str, declarers)), " ".join(map(str, view.declarers))),
        ("trumps", trumps, view.trumps),
    ):
        if claimed != actual:
            raise ValueError(f"'{key}' says {claimed or 'none'}, but the auction gives {actual or 'none'}")


def _play_cards(game: Game, cards: Sequence[object]) -> None:
    for index, card in enumerate(cards):
        try:
            game.apply(Card.parse(card))
        except ValueError as error:
            raise ValueError(f"play {index + 1} (trick {index // 4 + 1}): {error}") from None
    if not game.is_over:
        played = len(cards)
        raise ValueError(
            f"play {played + 1} (trick {played // 4 + 1}) is missing: the game is not over, "
            f"and {game.turn} is to play"
        )


def _checked_penalties(
    game: FinishedGame, fields: Mapping[str, Any], faults: Sequence[Fault]
) -> tuple[int, ...]:
    """A record may leave out its faults or its penalties, and then the one implies the other."""
    claimed: tuple[int, ...] = field(fields, "penalties", by_seat(whole_number, 0), ())
    offenders = {fault.seat for fault in faults}
    if claimed and fields.get("faults") is None:
        offenders = {seat for seat in SEATS if claimed[seat]}
    return checked_penalties(game, claimed, offenders, faults)


def _read_fault(value: object) -> Fault:
    fault = table(value)
    return Fault(
        field(fault, "seat", Seat.parse),
        field(fault, "kind", text),
        _number_if_any(fault.get("move")),
        field(fault, "detail", text, ""),
    )


def _number_if_any(value: object) -> int | None:
    """Another program may label boards, legs or moves in its own way, which does not make the game wrong."""
    try:
        return whole_number(value)
    except ValueError:
        return None


def read_seeds(value: object) -> tuple[int, ...]:
    seeds = value if isinstance(value, dict) else {}
    return tuple((_number_if_any(seeds.get(str(seat))) or 0) % 2**53 for seat in SEATS)


def _read_roles(value: object) -> tuple[EntrantRole, ...]:
    """Another program may use this name for something else, such as who declared, which is passed over."""
    given = value if isinstance(value, dict) else {}
    try:
        return tuple(EntrantRole(given[str(seat)]) for seat in SEATS)
    except (KeyError, ValueError):
        return ()


def _read_metrics(value: object, game: FinishedGame) -> tuple[Metric, ...]:
    """Another program may use this name for figures of its own, which are passed over."""
    if not value or not isinstance(value, list):
        return ()
    seats = {move: seat for move, (seat, _) in enumerate(game.moves)}
    metrics = {}
    for entry in value:
        if not isinstance(entry, dict):
            continue
        move, name, number = _number_if_any(entry.get("move")), entry.get("name"), entry.get("value")
        if move is None or move not in seats or not isinstance(name, str):
            continue
        if isinstance(number, int | float) and abs(number) <= sys.float_info.max:
            name = name.encode(errors="replace").decode()  # JSON allows half a character, and SQLite does not
            metrics[move, name] = Metric(seats[move], move, name, float(number))
    return tuple(metrics.values())


def _read_notes(value: object) -> list[Note]:
    """Another program may use this name for prose of its own, which is passed over."""
    entries = value if isinstance(value, list) else []
    return [
        Note(field(note, "seat", Seat.parse), field(note, "move", whole_number), field(note, "text", text))
        for note in entries
        if isinstance(note, dict) and {"seat", "move", "text"} <= note.keys()
    ]
