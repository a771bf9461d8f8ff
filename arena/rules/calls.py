"""The calls, the contracts that they lead to, and what each contract undertakes."""

from enum import Enum, auto
from typing import Final, NamedTuple, TypeAlias

from arena.rules.cards import Card, Named, Suit


class _LowerCase(Named):
    def __str__(self) -> str:
        return self.name.lower()


class Call(_LowerCase):
    """The calls, lowest first."""

    PASS = 0
    PROPOSE = 1
    ACCEPT = 2
    SOLO = 3
    MISERE = 4
    ABUNDANCE = 5
    ROYAL_ABUNDANCE = 6
    OPEN_MISERE = 7
    DECLARED_ABUNDANCE = 8
    ROYAL_DECLARED_ABUNDANCE = 9


class Contract(_LowerCase):
    """How an auction can end. From `PROP_AND_COP` up, a contract has the number of its winning call."""

    PASSED_OUT = 0
    GENERAL_MISERE = 1
    PROP_AND_COP = 2
    SOLO = 3
    MISERE = 4
    ABUNDANCE = 5
    ROYAL_ABUNDANCE = 6
    OPEN_MISERE = 7
    DECLARED_ABUNDANCE = 8
    ROYAL_DECLARED_ABUNDANCE = 9

    @property
    def tricks(self) -> int:
        """The tricks undertaken: 0 in the misères."""
        return TERMS[self].tricks

    @property
    def caller_leads(self) -> bool:
        """Whether the first lead is the caller's, and not eldest hand's."""
        return self.tricks == 13

    @property
    def is_misere(self) -> bool:
        """Whether a caller has undertaken to win no trick."""
        return self is Contract.MISERE or self is Contract.OPEN_MISERE


class Phase(_LowerCase):
    """What a game is waiting for."""

    CALL = 0
    TRUMPS = 1
    PLAY = 2
    OVER = 3


class Role(_LowerCase):
    """A seat's part in a contract. Both players in prop and cop are partners."""

    CALLER = 0
    PARTNER = 1
    DEFENDER = 2
    ALL_PASSED = 3


Move: TypeAlias = Call | Suit | Card

CALLS: Final = tuple(Call)
CONTRACTS: Final = tuple(Contract)


class Trumps(Enum):
    NONE = auto()
    TURN_UP = auto()
    NAMED = auto()


class Terms(NamedTuple):
    tricks: int
    units: int  # a solo has a stake of its own instead
    trumps: Trumps
    pays_by_the_trick: bool


TERMS: Final = {
    Contract.PASSED_OUT: Terms(0, 0, Trumps.NONE, False),
    Contract.GENERAL_MISERE: Terms(0, 1, Trumps.NONE, False),
    Contract.PROP_AND_COP: Terms(8, 1, Trumps.TURN_UP, True),
    Contract.SOLO: Terms(5, 1, Trumps.TURN_UP, True),
    Contract.MISERE: Terms(0, 2, Trumps.NONE, False),
    Contract.ABUNDANCE: Terms(9, 3, Trumps.NAMED, True),
    Contract.ROYAL_ABUNDANCE: Terms(9, 3, Trumps.TURN_UP, True),
    Contract.OPEN_MISERE: Terms(0, 4, Trumps.NONE, False),
    Contract.DECLARED_ABUNDANCE: Terms(13, 6, Trumps.NAMED, False),
    Contract.ROYAL_DECLARED_ABUNDANCE: Terms(13, 6, Trumps.TURN_UP, False),
}


class IllegalMove(ValueError):
    """A well-formed move that the rules do not allow at this point."""
