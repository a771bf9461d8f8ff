"""How an imagined player tries for tricks: the maxims of `whist_play`, on masks. He sees no other hand."""

from arena.solver.compiling import compiled, count, highest
from sample_bots.champion.table import (
    Table,
    above,
    beating,
    legal_cards,
    lowest,
    may_hold,
    suit_mask,
    yet_to_play,
)


@compiled
def _side(table: Table) -> int:
    return table.declarers if table.declarers >> table.turn & 1 else table.declarers ^ 15


@compiled
def _ruffers(table: Table, others: int, suit: int) -> int:
    return ~may_hold(table, others, suit) & may_hold(table, others, table.trumps)


@compiled
def _has_sequence(holding: int, others: int) -> bool:
    top = highest(holding)
    rest = holding ^ 1 << top
    return rest != 0 and count(above(others, highest(rest))) == count(above(others, top)) <= 2


@compiled
def _draws_trumps(table: Table, hand: int, others: int) -> bool:
    held, out = hand & suit_mask(table.trumps), others & suit_mask(table.trumps)
    if not held or not may_hold(table, others, table.trumps) & ~_side(table):
        return False
    if not table.declarers >> table.turn & 1:
        return held > out and count(held) > count(out)
    if held > out:
        return 3 * count(held) >= count(out)
    return count(out) > 1 and 2 * count(held) >= count(out)


@compiled
def _appeal(table: Table, hand: int, others: int, suit: int) -> int:
    """Ranks a plain suit as a lead: sixteens for the kind of lead, and units for length."""
    holding, out = hand & suit_mask(suit), others & suit_mask(suit)
    ruffers, foes = _ruffers(table, others, suit) & ~(1 << table.turn), _side(table) ^ 15
    if ruffers & foes:
        kind = 0
    elif holding > out:
        return 6 * 16 + count(out)
    elif ruffers:
        kind = 5
    elif count(holding) == 1 and hand & suit_mask(table.trumps):
        kind = 4
    elif _has_sequence(holding, others):
        kind = 3
    elif count(above(out, highest(holding))) == 1 and foes != 1 << (table.turn + 1 & 3):
        kind = 1
    else:
        kind = 2
    return kind * 16 + count(holding)


@compiled
def lead_to_win(table: Table, hand: int, others: int) -> int:
    chosen, most = table.trumps, -1
    if not _draws_trumps(table, hand, others):
        for suit in range(4):
            if suit != table.trumps and hand & suit_mask(suit):
                appeal = _appeal(table, hand, others, suit)
                if appeal > most:
                    chosen, most = suit, appeal
    holding = hand & suit_mask(chosen)
    from_the_top = holding > others & suit_mask(chosen) or _has_sequence(holding, others)
    return highest(holding) if from_the_top else lowest(holding)


@compiled
def _discard(table: Table, hand: int, others: int) -> int:
    chosen, least = 0, 1 << 10
    for suit in range(4):
        holding = hand & suit_mask(suit)
        if holding:
            card, length = lowest(holding), count(holding)
            is_guard = length - 1 == count(above(others, highest(holding))) <= 2
            cost = 64 * (suit == table.trumps) + 32 * (above(others, card) == 0) + 16 * is_guard + length
            if cost < least:
                chosen, least = card, cost
    return chosen


@compiled
def _masters(others: int, suit: int) -> int:
    return suit_mask(suit) & -(1 << highest(others & suit_mask(suit)) + 1)


@compiled
def follow_to_win(table: Table, hand: int, others: int) -> int:
    led, legal = suit_mask(table.led), legal_cards(table, hand)
    foes = yet_to_play(table) & ~_side(table)
    ally_wins = _side(table) >> table.winner & 1
    is_ruffed = _ruffers(table, others, table.led) & foes != 0
    if is_ruffed:
        standing = _masters(others, table.trumps)
    else:
        standing = ~led | (_masters(others, table.led) if may_hold(table, others, table.led) & foes else led)
    winners = legal & beating(table)
    if not winners or (ally_wins and standing >> table.best & 1):
        return lowest(legal) if hand & led else _discard(table, hand, others)
    if winners & standing:
        return lowest(winners & standing)
    if not winners & led:
        return lowest(winners)
    if is_ruffed:
        return lowest(legal if ally_wins else winners)
    if table.place == 1 and not _has_sequence(winners, others):
        return lowest(legal)
    top = highest(winners)
    if ally_wins and above(others, top) == above(others, table.best):
        return lowest(legal)
    return lowest(winners & -(1 << highest(others & led & (1 << top) - 1) + 1))
