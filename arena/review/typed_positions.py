"""Deals and endings as people type them, which is more freely than a log spells them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, suggest
from arena.inputs.text import read_lines, read_small_file
from arena.records.formats.json_fields import by_seat, field, list_of, table, text, whole_number
from arena.records.formats.jsonl import read_objects
from arena.rules import SEATS, SUITS, Card, Contract, Seat, Suit, make_deal, parse_hand
from arena.rules.calls import TERMS, Trumps
from arena.rules.dealing import check_hands
from arena.solver.position import Position, make_position

_KEYS = ("contract", "declarers", "hands", "trumps", "turn_up", "dealer", "leader", "tricks_won", "plays")
_LIKE_KEYS_IN_A_RECORD = ("players", "tricks")
_SEATS = {name: seat for seat in SEATS for name in (str(seat), seat.name)}
_SUITS = {name: suit for suit in SUITS for name in (str(suit), suit.name, suit.sign)}
_CONTRACTS = {str(contract): contract for contract in Contract}
_SIGNS = str.maketrans({suit.sign: str(suit) for suit in SUITS})
_HOLDING = "([SHDC])([2-9TJQKA]*)"
_START_OF_OBJECT = re.compile(r"[^\s,\[\]]")  # anything but what lies between them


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
    whole = "\n".join(read_small_file(path))
    end = 0
    while True:
        next_object = _START_OF_OBJECT.search(whole, end)
        if next_object is None:
            return
        start = next_object.start()
        line = whole.count("\n", 0, start) + 1
        try:
            fields, end = json.JSONDecoder().raw_decode(whole, start)
        except (ValueError, RecursionError) as error:
            where = getattr(error, "lineno", line)
            cause = getattr(error, "msg", error)
            raise ArenaError(f"{path}, line {where}: not JSON ({cause}).") from None
        if not isinstance(fields, dict):
            raise ArenaError(f"{path}, line {line}: a deal or an ending is a JSON object.")
        yield line, fields


def read_position(fields: Mapping[str, Any]) -> tuple[Contract, list[Position], bool]:
    """The contract, the position before and after each card, and whether the tricks won are known."""
    check_keys(fields)
    contract = field(fields, "contract", read_contract)
    hands = field(fields, "hands", read_hands)
    is_ending = all(len(hand) < 13 for hand in hands)
    if not is_ending:
        _check_deal(fields, hands)
    if contract in (Contract.PASSED_OUT, Contract.GENERAL_MISERE):
        return contract, [], True
    declarers = field(fields, "declarers", read_seats)
    leader = _leader(fields, contract, declarers, is_ending)
    # A declared abundance that is still being played has won every trick so far.
    unbeaten = max(13 - len(hands[leader]), 0) if contract.tricks == 13 else 0
    won = field(fields, "tricks_won", whole_number, unbeaten)
    if won < 0:
        raise ValueError(f"'tricks_won' cannot be {won}")
    positions = [make_position(contract, declarers, _trumps(fields, contract), hands, leader, (), won)]
    if contract.tricks == 13 and (won != unbeaten or leader not in declarers):
        raise ValueError("in a declared abundance the caller leads to every trick, or else it is over")
    if contract.is_misere and is_ending and leader in declarers:
        raise ValueError("the caller of a misère cannot be on lead after the first trick, or else it is over")
    plays: list[Card] = field(fields, "plays", read_cards, [])
    for index, card in enumerate(plays):
        cause = _illegality(positions[-1], card)
        if cause:
            raise ValueError(f"play {index + 1} (trick {index // 4 + 1}): {cause}")
        positions.append(positions[-1].after(card))
    is_counted = not is_ending or contract.tricks in (0, 13) or fields.get("tricks_won") is not None
    return contract, positions, is_counted


def _check_deal(fields: Mapping[str, Any], hands: Sequence[Sequence[Card]]) -> None:
    dealer: Seat | None = field(fields, "dealer", read_seat, None)
    turn_up: Card | None = field(fields, "turn_up", read_card, None)
    try:
        check_hands(hands)
        if dealer is not None and turn_up is not None:
            make_deal(dealer, turn_up, hands)
    except ValueError as error:
        raise ValueError(f"the deal is impossible: {error}") from None


def _leader(fields: Mapping[str, Any], contract: Contract, declarers: list[Seat], is_ending: bool) -> Seat:
    if fields.get("leader") is not None:
        return field(fields, "leader", read_seat)
    if contract.caller_leads and declarers:
        return declarers[0]
    if is_ending:
        raise ValueError("an ending, with fewer than 13 cards in each hand, needs a 'leader'")
    return field(fields, "dealer", read_seat).left


def _trumps(fields: Mapping[str, Any], contract: Contract) -> Suit | None:
    trumps: Suit | None = field(fields, "trumps", read_suit, None)
    turn_up: Card | None = field(fields, "turn_up", read_card, None)
    if turn_up is not None and TERMS[contract].trumps is Trumps.TURN_UP:
        if trumps not in (None, turn_up.suit):
            raise ValueError(
                f"'trumps' says {trumps}, but {contract} is in the suit of the turn-up, {turn_up}"
            )
        return turn_up.suit
    if trumps is None and not contract.is_misere and (turn_up is not None or "trumps" not in fields):
        raise ValueError(f"'trumps' is missing, and {contract} needs them")
    return trumps


def _illegality(position: Position, card: Card) -> str | None:
    if position.is_over:
        return f"{card} comes after the game is over"
    if not position.masks[position.turn] >> card & 1:
        return f"{position.turn} does not hold {card}"
    return None if card in position.legal_cards else f"{position.turn} revokes with {card}"


def check_keys(fields: Mapping[str, Any], keys: Sequence[str] = _KEYS) -> None:
    """Other programs add keys of their own, so only one that is very like a missing key is refused."""
    missing = [key for key in keys if key not in fields]
    for key in fields:
        if key in (*keys, *_KEYS, *_LIKE_KEYS_IN_A_RECORD):
            continue
        meant = get_close_matches(key.lower(), missing, n=1, cutoff=0.78)
        if meant:
            raise ValueError(f"there is no key {key!r}. Did you mean '{meant[0]}'?")


def read_contract(value: object) -> Contract:
    name = "_".join(text(value).lower().replace("è", "e").split())
    if name not in _CONTRACTS:
        raise ValueError(f"{value!r} is not a contract. {suggest(name, _CONTRACTS)}")
    return _CONTRACTS[name]


def read_seat(value: object) -> Seat:
    return Seat.parse(str(_SEATS.get(text(value).strip().upper(), value)))


def read_seats(value: object) -> list[Seat]:
    return [read_seat(value)] if isinstance(value, str) else list_of(read_seat)(value)


def read_suit(value: object) -> Suit:
    return Suit.parse(str(_SUITS.get(text(value).strip().upper(), value)))


def read_card(value: object) -> Card:
    try:
        return Card.parse(_plain(text(value)).translate(_SIGNS))
    except ValueError:
        raise ValueError(f"{value!r} is not a card. The suit comes first, as in 'SA' or 'H7'") from None


def read_cards(value: object) -> list[Card]:
    return list_of(read_card)(value.split() if isinstance(value, str) else value)


def read_hands(value: object) -> tuple[list[Card], ...]:
    hands = {str(_SEATS.get(seat.strip().upper(), seat)): hand for seat, hand in table(value).items()}
    return by_seat(read_hand)(hands)


def read_hand(value: object) -> list[Card]:
    """A list of cards, ranks with dots between the suits, or ranks that each come after their suit."""
    if not isinstance(value, str):
        return read_cards(value)
    plain = re.sub("[,:-]", "", _plain(value)).translate(_SIGNS)
    if re.fullmatch(f"(?:{_HOLDING})+", plain):
        return sorted(
            Card.parse(suit + rank) for suit, ranks in re.findall(_HOLDING, plain) for rank in ranks
        )
    return parse_hand(".".join("" if ranks == "-" else ranks for ranks in _plain(value).split(".")))


def _plain(typed: str) -> str:
    return "".join(typed.upper().split()).replace("10", "T")
