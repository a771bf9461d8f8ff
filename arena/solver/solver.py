"""The solver's face: positions in, the declarers' tricks out."""

import numpy as np

from arena.rules import Card
from arena.rules.masks import PACK, mask_of
from arena.rules.tricks import NO_TRUMPS
from arena.solver.entry import can_score, new_memory
from arena.solver.layout import EVERY_TRICK, MOST_TRICKS, NO_TRICK
from arena.solver.position import Position

__all__ = ["Solver"]

MEMORY_MIB = 128


class Solver:
    """Values are the declarers' tricks at the end of the game, those already won included.

    A misère ends at the caller's first trick, so its value is 0 or 1, and a declared abundance at his first
    loss.
    What is learned of one position speeds up the next with the same contract. Use a solver from one thread.
    """

    def __init__(self, memory_mib: int = MEMORY_MIB) -> None:
        self._memory = new_memory(memory_mib)

    def takes(self, position: Position, tricks: int, choices: int = PACK) -> bool:
        """Whether the value is at least this, if the next card is the best in a mask."""
        need, left = tricks - position.tricks_won, position.tricks_left
        if need <= 0 or need > left:
            return need <= 0
        if position.contract.is_misere:
            return need == 1 and not self._can_score(position, NO_TRICK, choices, left)
        return self._can_score(
            position, EVERY_TRICK if position.contract.tricks == 13 else MOST_TRICKS, choices, need
        )

    def tricks(self, position: Position, guess: int | None = None, choices: int = PACK) -> int:
        """The value under best play. A good guess saves time."""
        tricks = (
            position.tricks_won + position.tricks_left * len(position.declarers) // 4
            if guess is None
            else guess
        )
        if self.takes(position, tricks + 1, choices):
            tricks += 1
            while self.takes(position, tricks + 1, choices):
                tricks += 1
            return tricks
        while not self.takes(position, tricks, choices):
            tricks -= 1
        return tricks

    def card_values(self, position: Position) -> dict[Card, int]:
        """The value after each legal card."""
        best = self.tricks(position)
        return {card: self.tricks(position, best, 1 << card) for card in position.legal_cards}

    def _can_score(self, position: Position, aim: int, choices: int, need: int) -> bool:
        hands = np.array(position.masks, np.int64)
        for place, card in enumerate(position.trick):
            hands[(position.leader + place) % 4] |= 1 << card
        trumps = NO_TRUMPS if position.trumps is None else int(position.trumps)
        declarers, played = mask_of(position.declarers), mask_of(position.trick)
        return can_score(
            self._memory, aim, trumps, declarers, hands, int(position.leader), played, choices, need
        )
