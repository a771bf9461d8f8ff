"""The two ways in which imagined players choose a card, and a game played out by them."""

from arena.solver.compiling import compiled, highest
from sample_bots.champion.ducking import avoid_trick, force_trick, keep_a_loser
from sample_bots.champion.habits import GRABS
from sample_bots.champion.table import (
    NO_TRUMPS,
    NOT_LAST_TRICK,
    Integers,
    Table,
    above,
    after,
    exposed_cards,
    is_over,
    legal_cards,
    lowest,
    outcome,
    suit_mask,
)
from sample_bots.champion.winning import follow_to_win, lead_to_win

_TWOS = 1 | 1 << 13 | 1 << 26 | 1 << 39
_MULTIPLIER = 6364136223846793005  # of a 64-bit congruential generator

# A world is a row: the four hands as they were dealt, and then the habit of each seat.
HABIT = 4


@compiled
def careful_card(table: Table, hand: int, exposed: int) -> int:
    others = table.unplayed & ~hand
    if table.trumps != NO_TRUMPS:
        return follow_to_win(table, hand, others) if table.place else lead_to_win(table, hand, others)
    if table.aim == NOT_LAST_TRICK:
        return keep_a_loser(table, hand, others)
    if table.declarers & ~(1 << table.turn):
        return force_trick(table, hand, others, exposed)
    return avoid_trick(table, hand, others)


@compiled
def _ranks(cards: int) -> int:
    return (cards | cards >> 13 | cards >> 26 | cards >> 39) & 0x1FFF


@compiled
def grabbing_card(table: Table, hand: int) -> int:
    """A beginner's: the highest that may win, from whichever side, and otherwise the lowest."""
    legal = legal_cards(table, hand)
    trumps = 0 if table.trumps == NO_TRUMPS else legal & suit_mask(table.trumps)
    plain = legal ^ trumps
    if table.trumps != NO_TRUMPS:
        if table.place == 0:
            top = _TWOS << highest(_ranks(legal))
            return lowest(plain & top if plain & top else trumps & top)
        higher = above(legal, table.best)
        if higher:
            return highest(higher)
        if trumps and table.best // 13 != table.trumps:
            return lowest(trumps)
    return lowest(plain & _TWOS << lowest(_ranks(plain)) if plain else trumps)


@compiled
def play_out(table: Table, world: Integers) -> int:
    """The `outcome` when each seat plays by its habit."""
    while not is_over(table):
        hand = world[table.turn] & table.unplayed
        legal = legal_cards(table, hand)
        if not legal & legal - 1:
            card = highest(legal)
        elif GRABS[world[HABIT + table.turn]]:
            card = grabbing_card(table, hand)
        else:
            card = careful_card(table, hand, exposed_cards(table, world))
        table = after(table, card)
    return outcome(table)


@compiled
def can_be_caught(start: Table, world: Integers, tries: int) -> bool:
    """Whether a misère falls to any of several defences, which vary the suits led and discarded.

    Good defenders look for the weak suit, and the maxims alone would flatter the caller.
    """
    whim = world[0] ^ world[1] << 7
    for _ in range(tries):
        table = start
        while not is_over(table):
            hand = world[table.turn] & table.unplayed
            others = table.unplayed & ~hand
            if table.declarers >> table.turn & 1:
                card = avoid_trick(table, hand, others)
            else:
                whim = whim * _MULTIPLIER + 1
                fancied = legal_cards(table, hand) & suit_mask(whim >> 60 & 3) if whim >> 62 & 1 else 0
                card = force_trick(table, fancied if fancied else hand, others, exposed_cards(table, world))
            table = after(table, card)
        if outcome(table):
            return True
    return False
