"""Deals and endings as people type them, which is more freely than a log spells them."""

import json
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, suggest
from arena.inputs.text import read_lines, read_small_file
from arena.records.fields import list_of, text
from arena.records.jsonl import read_objects
from arena.rules import SEATS, SUITS, Card, Contract, Seat, Suit, parse_hand

_KEYS = ("contract", "declarers", "hands", "trumps", "turn_up", "dealer", "leader", "tricks_won", "plays")
_LIKE_KEYS_IN_A_RECORD = ("players", "tricks")
_SEATS = {name: seat for seat in SEATS for name in (str(seat), seat.name)}
_SUITS = {name: suit for suit in SUITS for name in (str(suit), suit.name, suit.sign)}
_CONTRACTS = {str(contract): contract for contract in Contract}
_SIGNS = str.maketrans({suit.sign: str(suit) for suit in SUITS})
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")


def objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object and the line on which it starts. They may be in a list, or run over several lines."""
    if not path.is_file():  # a pipe cannot be read twice
        return read_objects(path)
    first = next((line.strip() for _, line in read_lines(path) if line.strip()), "")
    return _spread_objects(path) if _is_spread(first) else read_objects(path)


def _is_spread(first_line: str) -> bool:
    try:
        return isinstance(json.loads(first_line), list)
    except (ValueError, RecursionError):
        return first_line.startswith(("[", "{"))


def _spread_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    whole, end = "\n".join(read_small_file(path)), 0
    while (gap := _BETWEEN_OBJECTS.match(whole, end)) and gap.end() < len(whole):
        line = whole.count("\n", 0, gap.end()) + 1
        try:
            fields, end = json.JSONDecoder().raw_decode(whole, gap.end())
        except (ValueError, RecursionError) as error:
            where, cause = getattr(error, "lineno", line), getattr(error, "msg", error)
            raise ArenaError(f"{path}, line {where}: not JSON ({cause}).") from None
        if not isinstance(fields, dict):
            raise ArenaError(f"{path}, line {line}: a deal or an ending is a JSON object.")
        yield line, fields


def check_keys(fields: Mapping[str, Any]) -> None:
    """Other programs add keys of their own, so only one that is very like a missing key is refused."""
    missing = [key for key in _KEYS if key not in fields]
    for key in fields:
        is_known = key in _KEYS or key in _LIKE_KEYS_IN_A_RECORD
        if not is_known and (meant := get_close_matches(key.lower(), missing, n=1, cutoff=0.78)):
            raise ValueError(f"there is no key {key!r}. Did you mean '{meant[0]}'?")


def contract(value: object) -> Contract:
    name = "_".join(text(value).lower().replace("è", "e").split())
    if name not in _CONTRACTS:
        raise ValueError(f"{value!r} is not a contract. {suggest(name, _CONTRACTS)}")
    return _CONTRACTS[name]


def seat(value: object) -> Seat:
    return Seat.parse(str(_SEATS.get(text(value).strip().upper(), value)))


def seats(value: object) -> list[Seat]:
    return [seat(value)] if isinstance(value, str) else list_of(seat)(value)


def suit(value: object) -> Suit:
    return Suit.parse(str(_SUITS.get(text(value).strip().upper(), value)))


def card(value: object) -> Card:
    try:
        return Card.parse(_plain(text(value)).translate(_SIGNS))
    except ValueError:
        raise ValueError(f"{value!r} is not a card. The suit comes first, as in 'SA' or 'H7'") from None


def cards(value: object) -> list[Card]:
    return list_of(card)(value.split() if isinstance(value, str) else value)


def hand(value: object) -> list[Card]:
    if not isinstance(value, str):
        return cards(value)
    return parse_hand(".".join("" if ranks == "-" else ranks for ranks in _plain(value).split(".")))


def _plain(typed: str) -> str:
    return "".join(typed.upper().split()).replace("10", "T")
