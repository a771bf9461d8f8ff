"""What a network is told about a call: the hand, the auction so far, and the call itself."""

from arena.sdk import Call
from arena.solver.compiling import count
from sample_bots.champion.auction import CALLS, HOLDERS, STANDING, STATES, TURN, Setting, best_suit
from sample_bots.champion.compiling import compiled
from sample_bots.champion.network import Layout, Rows, row
from sample_bots.champion.table import SUIT, seen_from

_LOW_CARDS = 8  # those under the ten
_UP_TO_MISERE = int(Call.MISERE) + 1

_layout = Layout()
_HONOURS = _layout.feature(5, 32, 9)
_SMALL_CARDS = _layout.feature(256, 4)
_SHAPE = _layout.feature(9, 10, 4)
_BEST_SUIT = _layout.feature(32, 10)
_STATE = _layout.feature(len(STATES))
_STANDING = _layout.feature(4, CALLS, 8)
_ALL_PASS = _layout.feature(3, 3)
_TURN_UP = _layout.feature(4, 13)
_CALL = _layout.feature(CALLS, CALLS)
_OUTPUT = _layout.feature(CALLS, _UP_TO_MISERE)
CALL_ROWS, FIRST_CALL_OUTPUT = _layout.rows, _OUTPUT[0]


@compiled
def _suit_rows(hand: int, suit: int, turned: int) -> Rows:
    holding, trumps = hand >> 13 * suit & SUIT, count(hand >> 13 * turned & SUIT)
    honours = holding >> _LOW_CARDS
    # A short plain suit is worth more with trumps to ruff it.
    use = 4 if suit == turned else 3 if trumps >= 5 else min(trumps, 2)
    return (
        row(_HONOURS, (use, honours, count(holding))),
        row(_SMALL_CARDS, (holding & (1 << _LOW_CARDS) - 1, count(honours))),
    )


@compiled
def hand_rows(hand: int, setting: Setting) -> Rows:
    turned, longest, shortest = setting.turn_up // 13, 0, 13
    for suit in range(4):
        if suit != turned:
            length = count(hand >> 13 * suit & SUIT)
            longest, shortest = max(longest, length), min(shortest, length)
    best = hand >> 13 * best_suit(hand) & SUIT
    return (
        *_suit_rows(hand, 0, turned),
        *_suit_rows(hand, 1, turned),
        *_suit_rows(hand, 2, turned),
        *_suit_rows(hand, 3, turned),
        row(_SHAPE, (count(hand >> 13 * turned & SUIT), longest, shortest)),
        row(_BEST_SUIT, (best >> _LOW_CARDS, count(best))),
    )


@compiled
def auction_rows(state: int, setting: Setting) -> Rows:
    turn, standing = STATES[state, TURN], STATES[state, STANDING]
    return (
        row(_STATE, (state,)),
        row(_STANDING, (turn, standing, seen_from(turn, STATES[state, HOLDERS]))),
        row(_ALL_PASS, (setting.all_pass, standing)),
        row(_TURN_UP, (turn, setting.turn_up % 13)),
    )


@compiled
def call_rows(state: int, call: int) -> Rows:
    return (row(_CALL, (call, STATES[state, STANDING])),)


@compiled
def call_output(state: int, call: int) -> int:
    return row(_OUTPUT, (call, STATES[state, STANDING]))
