"""The enums' members, for the compiled modules.

Compiled code reaches these at once. A name from a module that is not compiled is looked up at every use,
and so is a member in its enum, and either takes as long as playing a card.
"""

from typing import Final

from arena.rules import calls, cards

SEATS: Final = cards.SEATS
SUITS: Final = cards.SUITS
CARDS: Final = cards.CARDS
CALLS: Final = calls.CALLS
CONTRACTS: Final = calls.CONTRACTS
PHASES: Final = tuple(calls.Phase)

CALLING: Final = calls.Phase.CALL
NAMING_TRUMPS: Final = calls.Phase.TRUMPS
PLAYING: Final = calls.Phase.PLAY
OVER: Final = calls.Phase.OVER
