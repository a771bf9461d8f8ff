"""A position to be solved."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from arena.errors import ArenaError
from arena.rules import SEATS, Card, Contract, Deal, FinishedGame, Seat, Suit
from arena.rules.masks import SUIT_MASKS, cards_in, mask_of
from arena.rules.tricks import winning_index

__all__ = ["GENERAL_MISERE", "Position", "Unsolvable", "first_lead", "make_position", "opening_position"]

GENERAL_MISERE = "a general misère has no two sides, so it is not solved"


class Unsolvable(ArenaError):
    """The position is impossible, or has no value."""


@dataclass(frozen=True)
class Position:
    """`masks` are the cards still held, and `trick` those on the table, from `leader`'s onwards.

    `tricks_won` are the declarers' so far. Make one with `make_position` or `opening_position`.
    """

    contract: Contract
    declarers: tuple[Seat, ...]
    trumps: Suit | None
    masks: tuple[int, ...]
    leader: Seat
    trick: tuple[Card, ...] = ()
    tricks_won: int = 0
    is_over: bool = False

    @property
    def turn(self) -> Seat:
        return SEATS[(self.leader + len(self.trick)) % 4]

    @property
    def tricks_left(self) -> int:
        """Counting the one in progress."""
        return 0 if self.is_over else self.masks[self.turn].bit_count()

    @property
    def legal_cards(self) -> list[Card]:
        hand = 0 if self.is_over else self.masks[self.turn]
        return cards_in((self.trick and hand & SUIT_MASKS[self.trick[0].suit]) or hand)

    def after(self, card: Card) -> Self:
        if card not in self.legal_cards:
            raise Unsolvable(f"{self.turn} cannot play {card}.")
        masks, trick = tuple(mask & ~(1 << card) for mask in self.masks), (*self.trick, card)
        if len(trick) < 4:
            return replace(self, masks=masks, trick=trick)
        winner = SEATS[(self.leader + winning_index(trick, self.trumps)) % 4]
        is_won = winner in self.declarers
        is_beaten = is_won if self.contract.is_misere else self.contract.tricks == 13 and not is_won
        won, is_over = self.tricks_won + is_won, is_beaten or not any(masks)
        return replace(self, masks=masks, leader=winner, trick=(), tricks_won=won, is_over=is_over)


def opening_position(game: FinishedGame) -> Position:
    """A game's deal and contract, before the first lead."""
    return first_lead(game.deal, game.contract, game.declarers, game.trumps)


def first_lead(deal: Deal, contract: Contract, declarers: Sequence[Seat], trumps: Suit | None) -> Position:
    leader = declarers[0] if contract.caller_leads else deal.dealer.left
    return make_position(contract, declarers, trumps, list(map(deal.hand, SEATS)), leader)


def make_position(
    contract: Contract,
    declarers: Iterable[Seat],
    trumps: Suit | None,
    hands: Sequence[Sequence[Card]],
    leader: Seat,
    trick: Sequence[Card] = (),
    tricks_won: int = 0,
) -> Position:
    """`hands` are what N, E, S and W still hold. An impossible position raises `Unsolvable`."""
    declarers = tuple(sorted(set(declarers)))
    problem = _contract_problem(contract, declarers, trumps) or _cards_problem(hands, leader, trick)
    if problem:
        raise Unsolvable(f"{problem}.")
    position = Position(
        contract, declarers, trumps, tuple(map(mask_of, hands)), leader, tuple(trick), tricks_won
    )
    played = 13 - position.tricks_left
    if not 0 <= tricks_won <= played:
        raise Unsolvable(
            f"the declarers cannot have won {tricks_won} tricks, when {played} have been played."
        )
    if contract.is_misere and tricks_won:
        raise Unsolvable("a misère is over once its caller has won a trick.")
    return position


def _contract_problem(contract: Contract, declarers: Sequence[Seat], trumps: Suit | None) -> str | None:
    if contract is Contract.GENERAL_MISERE:
        return GENERAL_MISERE
    if contract is Contract.PASSED_OUT:
        return "the game was passed out, so there is no play to solve"
    if len(declarers) != (wanted := 2 if contract is Contract.PROP_AND_COP else 1):
        return f"{contract} has {('one declarer', 'two declarers')[wanted - 1]}, not {len(declarers)}"
    return "a misère has no trumps" if contract.is_misere and trumps is not None else None


def _cards_problem(hands: Sequence[Sequence[Card]], leader: Seat, trick: Sequence[Card]) -> str | None:
    if len(hands) != 4:
        return f"a position has 4 hands, not {len(hands)}"
    if len(trick) > 3:
        return "the trick in progress can have at most 3 cards"
    cards = [*trick, *(card for hand in hands for card in hand)]
    if twice := sorted({card for card in cards if cards.count(card) > 1}):
        return f"{' '.join(map(str, twice))} cannot be in two places"
    sizes = [len(hands[seat]) + ((seat - leader) % 4 < len(trick)) for seat in SEATS]
    if len(set(sizes)) > 1 or not sizes[0]:
        counts = ", ".join(f"{seat} has {size}" for seat, size in zip(SEATS, sizes, strict=True))
        return (
            f"the seats need the same number of cards, and at least one. With the trick in progress, {counts}"
        )
    for place, card in enumerate(trick):
        seat = SEATS[(leader + place) % 4]
        if card.suit is not trick[0].suit and any(held.suit is trick[0].suit for held in hands[seat]):
            return f"{seat} has revoked with {card}"
    return None
