"""What a network is told about a card: the table, the card's suit, and the card itself.

Of a player's other suits it is told only how many trumps he holds. `likelihood.py` depends on that.
Sets of the other three seats are in the order of play after the one to move.
"""

from typing import NamedTuple

from arena.solver.compiling import count, highest
from sample_bots.champion.compiling import compiled
from sample_bots.champion.network import Layout, Rows, row
from sample_bots.champion.table import (
    NO_TRICK,
    NO_TRICK_OPENLY,
    NO_TRUMPS,
    NOT_LAST_TRICK,
    NOT_MOST_TRICKS,
    SUIT,
    Table,
    above,
    beating,
    seen_from,
    suit_mask,
    tricks_lost,
    trump_count,
)

_layout = Layout()
_SEATING = _layout.feature(4, 8, 4)
_NEEDS = _layout.feature(10, 10)
_TRUMPS = _layout.feature(8, 11)
_TRUMP_HOLDERS = _layout.feature(8, 8)
_TRICK = _layout.feature(3, 5, 9)
_THREATS = _layout.feature(4, 2, 2, 2, 2)
_SUIT = _layout.feature(4)  # simple bots break ties by it
_LENGTHS = _layout.feature(2, 8, 11)
_TOP_CARDS = _layout.feature(2, 4, 6, 6)
_LOW_CARDS = _layout.feature(6, 8, 10)
_HOLDERS = _layout.feature(2, 8, 8)
_HISTORY = _layout.feature(2, 2, 2, 2, 2, 2)
_RUFFING = _layout.feature(2, 7, 5)
_EXPOSED = _layout.feature(6, 6, 2)
_STANDING = _layout.feature(2, 7, 7)
_NEIGHBOURS = _layout.feature(2, 3, 3, 2, 2)
_RANK = _layout.feature(2, 2, 2, 13)
_BESIDE_EXPOSED = _layout.feature(2, 3, 2)
_OUTPUT = _layout.feature(2)
CARD_ROWS, FIRST_CARD_OUTPUT = _layout.rows, _OUTPUT[0]

# Each part that a player can have has three networks: to lead, to follow suit, and for when he cannot.
(
    _CALLER,
    _AGAINST_CALLER,
    _PARTNER,
    _AGAINST_PARTNERS,
    _IN_MISERE,
    _AGAINST_MISERE,
    _AGAINST_OPEN_MISERE,
    _AVOIDING_MOST,
    _AVOIDING_LAST,
) = range(9)
_LEADING, _FOLLOWING, _DISCARDING = range(3)
SITUATIONS = 9 * 3


class Holding(NamedTuple):
    """One suit as a player sees it. Its sets of cards are masks of ranks."""

    suit: int
    is_trumps: int
    mine: int
    out: int
    winners: int  # the ranks that would head the trick
    best: int  # the card that heads it now, if it is of this suit
    exposed: int


@compiled
def situation(table: Table, hand: int) -> int:
    declares = table.declarers >> table.turn & 1
    if table.aim == NOT_MOST_TRICKS:
        part = _AVOIDING_MOST
    elif table.aim == NOT_LAST_TRICK:
        part = _AVOIDING_LAST
    elif table.aim == NO_TRICK:
        part = _IN_MISERE if declares else _AGAINST_MISERE
    elif table.aim == NO_TRICK_OPENLY:
        part = _IN_MISERE if declares else _AGAINST_OPEN_MISERE
    elif count(table.declarers) == 2:
        part = _PARTNER if declares else _AGAINST_PARTNERS
    else:
        part = _CALLER if declares else _AGAINST_CALLER
    if table.place == 0:
        return 3 * part + _LEADING
    return 3 * part + (_FOLLOWING if hand & suit_mask(table.led) else _DISCARDING)


@compiled
def holding_of(table: Table, hand: int, suit: int, exposed: int) -> Holding:
    shift = 13 * suit
    return Holding(
        suit=suit,
        is_trumps=int(suit == table.trumps),
        mine=hand >> shift & SUIT,
        out=(table.unplayed & ~hand) >> shift & SUIT,
        winners=beating(table) >> shift & SUIT if table.place else 0,
        best=1 << table.best >> shift & SUIT if table.place else 0,
        exposed=0 if table.declarers >> table.turn & 1 else exposed >> shift & SUIT,
    )


@compiled
def _allies(table: Table) -> int:
    side = table.declarers if table.declarers >> table.turn & 1 else ~table.declarers
    return seen_from(table.turn, side) if table.declarers else 0


@compiled
def _may_hold(table: Table, suit: int, out: int) -> int:
    """The seats that may have a suit, of which the others hold `out` cards."""
    return seen_from(table.turn, ~table.voids >> 4 * suit) if out else 0


@compiled
def _may_hold_trumps(table: Table, trumps_held: int) -> int:
    return _may_hold(table, max(table.trumps, 0), trump_count(table, table.unplayed) - trumps_held)


@compiled
def _needs(table: Table) -> tuple[int, int]:
    """The tricks that each side still needs. Without trumps, the player's tricks and the best rival's."""
    if table.trumps != NO_TRUMPS:
        return max(table.goal - table.taken, 0), max(14 - table.goal - tricks_lost(table), 0)
    most = 0
    for seat in range(4):
        if seat != table.turn:
            most = max(most, table.won >> 4 * seat & 15)
    return table.won >> 4 * table.turn & 15, most


@compiled
def table_rows(table: Table, hand: int, trumps_held: int) -> Rows:
    allies, trump_holders = _allies(table), _may_hold_trumps(table, trumps_held)
    winner = table.winner - table.turn & 3
    # The trumps that are out, or without trumps the tricks to come.
    remaining = trump_count(table, table.unplayed) - trumps_held
    if table.trumps == NO_TRUMPS:
        remaining = count(table.unplayed) - 1 >> 2
    trick, threats = row(_TRICK, (0, 0, 0)), row(_THREATS, (0, 0, 0, 0, 0))
    if table.place:
        led_out = count(table.unplayed & ~hand & suit_mask(table.led))
        is_ruffed = table.best // 13 != table.led
        kind = 2 if is_ruffed else int(table.led == table.trumps)
        higher = count(above(table.unplayed if is_ruffed else table.unplayed & ~hand, table.best))
        trick = row(_TRICK, (kind, higher, led_out))
        later = 7 >> table.place
        followers = _may_hold(table, table.led, led_out) & later
        ruffers = trump_holders & later & ~followers
        ally_wins = allies >> winner - 1 & 1
        threats = row(
            _THREATS, (table.place, ally_wins, followers & ~allies, ruffers & ~allies, ruffers & allies)
        )
    return (
        row(_SEATING, (table.place, allies, winner)),
        row(_NEEDS, _needs(table)),
        row(_TRUMPS, (trumps_held, remaining)),
        row(_TRUMP_HOLDERS, (trump_holders, allies)),
        trick,
        threats,
    )


@compiled
def _over_highest(mine: int, out: int) -> int:
    """One more than the cards that are out above the highest of these, or 0 if there are none of these."""
    return 1 + count(out >> highest(mine)) if mine else 0


@compiled
def _under_lowest(mine: int, out: int) -> int:
    return 1 + count(out & (mine & -mine) - 1) if mine else 0


@compiled
def _without_highest(mine: int) -> int:
    return mine ^ 1 << highest(mine) if mine else 0


@compiled
def _weakness(exposed: int, live: int) -> int:
    """How many low cards the defenders have to spare under an exposed suit, in its worst round."""
    spare = 0
    for rounds in range(count(exposed)):
        spare = max(spare, count(live & (exposed & -exposed) - 1) - 3 * rounds)
        exposed &= exposed - 1
    return spare


@compiled
def suit_rows(table: Table, holding: Holding, trumps_held: int) -> Rows:
    suit, is_trumps, mine, out, _, best, exposed = holding
    allies, holders = _allies(table), _may_hold(table, suit, out)
    ruffers = _may_hold_trumps(table, trumps_held) & ~holders
    leaders = table.leads >> 4 * suit
    have_led, has_led = seen_from(table.turn, leaders), leaders >> table.turn & 1
    if table.trumps == NO_TRUMPS:
        second = mine & mine - 1
        third = second & second - 1
        under = _under_lowest(mine, out) - 1, _under_lowest(second, out), _under_lowest(third, out)
        key_cards = row(_LOW_CARDS, under)
        can_be_ducked = int(best < exposed & -exposed)
        prospects = row(_EXPOSED, (count(exposed), _weakness(exposed, mine | out), can_be_ducked))
    else:
        second = _without_highest(mine)
        third = _without_highest(second)
        over = is_trumps, _over_highest(mine, out) - 1, _over_highest(second, out), _over_highest(third, out)
        key_cards = row(_TOP_CARDS, over)
        prospects = row(_RUFFING, (is_trumps, trumps_held, count(mine) - 1))
    history = is_trumps, ruffers & allies, ruffers & ~allies, has_led, have_led & allies, have_led & ~allies
    return (
        row(_SUIT, (suit,)),
        row(_LENGTHS, (is_trumps, count(mine) - 1, count(out))),
        row(_HOLDERS, (is_trumps, holders, allies)),
        row(_HISTORY, history),
        key_cards,
        prospects,
    )


@compiled
def touches_lower(holding: Holding, rank: int) -> int:
    """Whether the next lower card that is still in play is the player's own, and so as good as this one."""
    lower = (1 << rank) - 1
    return int(holding.mine & lower > (holding.out | holding.best) & lower)


@compiled
def card_rows(holding: Holding, rank: int) -> Rows:
    _, is_trumps, mine, out, winners, best, exposed = holding
    lower, higher = (1 << rank) - 1, -(2 << rank)
    wins = winners >> rank & 1
    live_above = (mine | out | best) & higher
    touches_higher = int(live_above & -live_above & mine != 0)
    if exposed:
        is_highest_under = int(mine & higher & (exposed & -exposed) - 1 == 0)
        detail = row(_BESIDE_EXPOSED, (wins, count(exposed & lower), is_highest_under))
    else:
        # The cheapest card that wins, or the dearest that does not.
        is_nearest = int((mine & winners & lower if wins else mine & ~winners & higher) == 0)
        detail = row(_RANK, (is_trumps, wins, is_nearest, rank))
    neighbours = wins, count(mine & higher), count(mine & lower), touches_higher, touches_lower(holding, rank)
    return (
        row(_STANDING, (is_trumps, count(out & higher), count(out & lower))),
        row(_NEIGHBOURS, neighbours),
        detail,
    )


@compiled
def card_output(holding: Holding) -> int:
    return row(_OUTPUT, (holding.is_trumps,))
