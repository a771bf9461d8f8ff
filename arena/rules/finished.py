"""A game that is over."""

from typing import NamedTuple

from arena.rules.calls import CALLS, TERMS, Call, Contract, Move, Role, Trumps
from arena.rules.cards import CARDS, SEATS, Card, Seat, Suit
from arena.rules.dealing import Deal
from arena.rules.house import HouseRules
from arena.rules.settlement import is_made, penalty, role_of
from arena.rules.tricks import Trick, complete_tricks


class FinishedGame(NamedTuple):
    """Everything that happened. Sequences of four are in the order N, E, S, W; the logs are as in `View`."""

    rules: HouseRules
    deal: Deal
    call_log: bytes
    contract: Contract
    declarers: tuple[Seat, ...]
    trumps: Suit | None
    play_log: bytes
    tricks_won: tuple[int, ...]
    scores: tuple[int, ...]

    @property
    def calls(self) -> list[tuple[Seat, Call]]:
        return [(SEATS[entry >> 6], CALLS[entry & 63]) for entry in self.call_log]

    @property
    def plays(self) -> list[tuple[Seat, Card]]:
        return [(SEATS[entry >> 6], CARDS[entry & 63]) for entry in self.play_log]

    @property
    def names_trumps(self) -> bool:
        """Whether the caller chose the trumps, which is a move of its own."""
        return TERMS[self.contract].trumps is Trumps.NAMED

    @property
    def moves(self) -> list[tuple[Seat, Move]]:
        """The calls, the naming of trumps if there was one, and the cards."""
        moves: list[tuple[Seat, Move]] = [*self.calls]
        if self.names_trumps and self.trumps is not None:
            moves.append((self.declarers[0], self.trumps))
        return [*moves, *self.plays]

    @property
    def tricks(self) -> list[Trick]:
        return complete_tricks(self.play_log, self.trumps)

    @property
    def declarers_tricks(self) -> int:
        return sum([self.tricks_won[seat] for seat in self.declarers])

    @property
    def made(self) -> bool | None:
        """Whether the contract was made, or `None` if all passed."""
        return is_made(self.contract, self.declarers_tricks) if self.declarers else None

    def role(self, seat: Seat) -> Role:
        return role_of(seat, self.declarers)

    def penalty_for(self, seat: Seat) -> int:
        """What a fault in this game costs a seat."""
        return penalty(self.contract, self.role(seat), self.scores[seat], self.rules)
