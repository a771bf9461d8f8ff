"""Seeded full deals, and what the bridge solver DDS makes of them. The tests use these too."""

from collections.abc import Iterator
from typing import Any

from endplay import dds, types

from arena.rules import SEATS, SUITS, Card, Contract, Seat, deal_board, hand_text
from arena.rules.masks import cards_in
from arena.solver.position import Position, make_position


def full_deals(contract: Contract, count: int, secret: str) -> Iterator[Position]:
    """North declares, with South if he has a partner, and East leads. One deal in five has no trumps."""
    declarers = [Seat.NORTH, Seat.SOUTH][: 2 if contract is Contract.PROP_AND_COP else 1]
    for board in range(1, count + 1):
        hands = list(map(deal_board(secret, board).hand, SEATS))
        yield make_position(contract, declarers, [None, *SUITS][board % 5], hands, Seat.EAST)


def as_dds_deal(position: Position) -> Any:
    deal = types.Deal("N:" + " ".join(hand_text(cards_in(mask)) for mask in position.masks))
    deal.first = types.Player(position.leader)
    deal.trump = types.Denom.nt if position.trumps is None else types.Denom(position.trumps)
    return deal


def dds_card_values(position: Position, every_card: bool = False) -> dict[Card, int]:
    """The declarers' tricks after the best lead, or after each."""
    mode = dds.solve.SolveMode.Default if every_card else dds.solve.SolveMode.OptimalOne
    solved = dds.solve_board(as_dds_deal(position), mode)
    return {Card.parse("SHDC"[card.suit] + card.rank.abbr): 13 - tricks for card, tricks in solved}
