"""What `arena solve` is asked: recorded games, deals from books, and endings."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from arena.analysis import handwriting
from arena.errors import ArenaError
from arena.records.database import is_store
from arena.records.fields import by_seat, field, whole_number
from arena.records.record import GameRecord
from arena.records.source import open_source
from arena.rules import Card, Contract, Seat, Suit, make_deal
from arena.rules.calls import TERMS, Trumps
from arena.rules.dealing import check_hands
from arena.solver.position import Position, Unsolvable, make_position, opening_position


class Problem(NamedTuple):
    """`positions` has the first, and then one after each card played. It is empty if all passed.

    An ending that does not give the tricks already won is not `is_counted`, so its contract has no fate.
    """

    board: int
    leg: int
    arm: int
    contract: Contract
    positions: Sequence[Position] = ()
    is_counted: bool = True


def problems(path: Path, board: int | None, leg: int | None, arm: int | None) -> Iterator[Problem]:
    """Those that fit, of which there is at least one."""
    found = False
    for problem in _stored(path, board) if is_store(path) else _written(path, board):
        if leg in (None, problem.leg) and arm in (None, problem.arm):
            found = True
            yield problem
    if not found:
        wanted = [f"{k} {v}" for k, v in (("board", board), ("leg", leg), ("arm", arm)) if v is not None]
        raise ArenaError(f"there is no {', '.join(wanted) or 'game'} in {path}.")


def _stored(path: Path, board: int | None) -> Iterator[Problem]:
    with open_source(path) as source:
        yield from map(_of_record, source.games(board))


def _of_record(record: GameRecord) -> Problem:
    game, cards = record.game, (card for _, card in record.game.plays)
    positions = accumulate(cards, Position.after, initial=opening_position(game)) if game.declarers else ()
    return Problem(record.board or 0, record.leg, record.arm, game.contract, list(positions))


def _written(path: Path, board: int | None) -> Iterator[Problem]:
    for line, fields in handwriting.objects(path):
        key = _label(fields, "board", line), _label(fields, "leg", 0), _label(fields, "arm", 0)
        if board in (None, key[0]):
            try:
                yield _read_problem(fields, key)
            except (ValueError, Unsolvable) as error:
                stop = "" if str(error).endswith((".", "?")) else "."
                raise ArenaError(f"{path}, line {line}: {error}{stop}") from None


def _label(fields: Mapping[str, Any], key: str, default: int) -> int:
    """Another program may label its games in its own way."""
    with suppress(ValueError):
        return whole_number(fields.get(key))
    return default


def _read_problem(fields: Mapping[str, Any], key: tuple[int, int, int]) -> Problem:
    handwriting.check_keys(fields)
    contract = field(fields, "contract", handwriting.contract)
    hands = field(fields, "hands", by_seat(handwriting.hand))
    is_ending = all(len(hand) < 13 for hand in hands)
    if not is_ending:
        _check_deal(fields, hands)
    if contract in (Contract.PASSED_OUT, Contract.GENERAL_MISERE):
        return Problem(*key, contract)
    declarers = field(fields, "declarers", handwriting.seats)
    leader = _leader(fields, contract, declarers, is_ending)
    # A declared abundance that is still being played has won every trick so far.
    unbeaten = max(13 - len(hands[leader]), 0) if contract.tricks == 13 else 0
    if (won := field(fields, "tricks_won", whole_number, unbeaten)) < 0:
        raise ValueError(f"'tricks_won' cannot be {won}")
    positions = [make_position(contract, declarers, _trumps(fields, contract), hands, leader, (), won)]
    if contract.tricks == 13 and (won != unbeaten or leader not in declarers):
        raise ValueError("in a declared abundance the caller leads to every trick, or else it is over")
    if contract.is_misere and is_ending and leader in declarers:
        raise ValueError("the caller of a misère cannot be on lead after the first trick, or else it is over")
    plays: list[Card] = field(fields, "plays", handwriting.cards, [])
    for index, card in enumerate(plays):
        if cause := _illegality(positions[-1], card):
            raise ValueError(f"play {index + 1} (trick {index // 4 + 1}): {cause}")
        positions.append(positions[-1].after(card))
    is_counted = not is_ending or contract.tricks in (0, 13) or fields.get("tricks_won") is not None
    return Problem(*key, contract, positions, is_counted)


def _check_deal(fields: Mapping[str, Any], hands: Sequence[Sequence[Card]]) -> None:
    dealer: Seat | None = field(fields, "dealer", handwriting.seat, None)
    turn_up: Card | None = field(fields, "turn_up", handwriting.card, None)
    try:
        check_hands(hands)
        if dealer is not None and turn_up is not None:
            make_deal(dealer, turn_up, hands)
    except ValueError as error:
        raise ValueError(f"the deal is impossible: {error}") from None


def _leader(fields: Mapping[str, Any], contract: Contract, declarers: list[Seat], is_ending: bool) -> Seat:
    if fields.get("leader") is not None:
        return field(fields, "leader", handwriting.seat)
    if contract.caller_leads and declarers:
        return declarers[0]
    if is_ending:
        raise ValueError("an ending, with fewer than 13 cards in each hand, needs a 'leader'")
    return field(fields, "dealer", handwriting.seat).left


def _trumps(fields: Mapping[str, Any], contract: Contract) -> Suit | None:
    trumps: Suit | None = field(fields, "trumps", handwriting.suit, None)
    turn_up: Card | None = field(fields, "turn_up", handwriting.card, None)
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
