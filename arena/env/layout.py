"""Where each fact lies in an observation, and what each action means. `docs/encoding.md` has the same tables.

A *place* is a seat as the observer sees it: 0 is its own, 1 its left, 2 opposite and 3 its right.
"""

from typing import Final

# Any change to this file is a new version.
VERSION: Final = 1

HAND: Final = 0  # by card
TURN_UP: Final = HAND + 52  # by card
PLAYED: Final = TURN_UP + 52  # by place and card, in complete tricks
TRICK: Final = PLAYED + 4 * 52  # by place and card, in the trick in progress
TRICK_NUMBER: Final = TRICK + 4 * 52  # by card: from 1 to 13, or 0 if it is unplayed
SHOWN: Final = TRICK_NUMBER + 52  # by place from 1, and card
CALLED: Final = SHOWN + 3 * 52  # by place, and call from `propose`
PASSED: Final = CALLED + 4 * 9  # by place, and the best call at the time
VOIDS: Final = PASSED + 4 * 10  # by place and suit
PHASE: Final = VOIDS + 4 * 4
DEALER: Final = PHASE + 4  # by place
CONTRACT: Final = DEALER + 4
DECLARERS: Final = CONTRACT + 10  # by place
TRUMPS: Final = DECLARERS + 4  # by suit
TRICKS_WON: Final = TRUMPS + 4  # by place: from 0 to 13
LEADER: Final = TRICKS_WON + 4  # by place, of the trick in progress
WINNING: Final = LEADER + 4  # likewise
ALL_PASS: Final = WINNING + 4
DEALT_SINGLY: Final = ALL_PASS + 3
STAKES: Final = DEALT_SINGLY + 1  # by stake, and its three bytes from the lowest
OBSERVATION_SIZE: Final = STAKES + 4 * 3

# The actions below these are the cards.
FIRST_CALL: Final = 52
FIRST_SUIT: Final = FIRST_CALL + 10
ACTIONS: Final = FIRST_SUIT + 4
