"""What a review found in one game. All of it is hindsight, with every card seen."""

from typing import NamedTuple

from arena.rules import Card, Contract, Seat, Suit

__all__ = ["MissedContract", "Mistake", "Review"]


class Mistake(NamedTuple):
    """A card that changed the result under best play. `move` indexes `FinishedGame.moves`.

    Any of `better` would have brought the seat `best` pence, and the card played brings `price` less.
    """

    seat: Seat
    move: int
    card: Card
    better: tuple[Card, ...]
    best: int
    price: int


class MissedContract(NamedTuple):
    """A contract that was open to a seat at `move`. It pays `best` pence: `price` more than the seat got."""

    seat: Seat
    move: int
    contract: Contract
    trumps: Suit | None
    best: int
    price: int


class Review(NamedTuple):
    """`makes` is the contract's fate under best play from the first lead, or `None` if all passed.

    `only_ways` are the moves at which a seat found the one card, or its equal, to make or beat the contract.
    """

    makes: bool | None
    mistakes: tuple[Mistake, ...]
    missed: tuple[MissedContract, ...]
    only_ways: tuple[int, ...]
