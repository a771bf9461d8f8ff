"""How an imagined player handles the misères: the maxims of `misere_play`, on masks."""

from arena.solver.compiling import compiled, count, highest
from sample_bots.champion.table import (
    Table,
    above,
    below,
    legal_cards,
    lowest,
    may_hold,
    suit_mask,
    yet_to_play,
)

_HUGE = 1e9


@compiled
def _danger(holding: int, out: int) -> float:
    """How exposed a suit is: each round that it ducks uses up about two of the others' low cards."""
    if not out:
        return -1.0
    excess, length = 0, count(holding)
    for rounds in range(length):
        excess = max(excess, count(out & (holding & -holding) - 1) - 2 * rounds)
        holding &= holding - 1
    return excess / length


@compiled
def _weakness(exposed: int, unplayed: int) -> int:
    """How many low cards the defenders have to spare under an exposed suit, in its worst round."""
    spare = 0
    for rounds in range(count(exposed)):
        spare = max(spare, count(below(unplayed, lowest(exposed))) - 3 * rounds)
        exposed &= exposed - 1
    return spare


@compiled
def avoid_trick(table: Table, hand: int, others: int) -> int:
    following = hand & suit_mask(table.led)
    if table.place and following:
        under = below(following, table.best)
        if under:
            return highest(under)
        return lowest(following) if table.place < 3 else highest(following)
    chosen, most = 0, -_HUGE
    for suit in range(4):
        holding, out = hand & suit_mask(suit), others & suit_mask(suit)
        if not holding:
            continue
        if table.place:
            card = highest(holding)
            appeal = 10_000 * _danger(holding, out) + card % 13
        else:
            card = lowest(holding)
            appeal = -256.0 * (above(out, card) == 0) - 16 * max(2, count(below(out, card))) - count(holding)
        if appeal > most:
            chosen, most = card, appeal
    return chosen


@compiled
def keep_a_loser(table: Table, hand: int, others: int) -> int:
    chosen, least, legal = 0, 1 << 10, legal_cards(table, hand)
    while legal:
        card = lowest(legal)
        legal &= legal - 1
        use = 16 * count(above(others, card)) - count(below(others, card))
        if use < least:
            chosen, least = card, use
    return chosen


@compiled
def _caller_may_follow(table: Table, others: int, exposed: int, suit: int) -> bool:
    return (exposed & suit_mask(suit) if exposed else may_hold(table, others, suit) & table.declarers) != 0


@compiled
def _follow_against(table: Table, legal: int, others: int, exposed: int) -> int:
    under = below(legal, table.best)
    if not yet_to_play(table) & table.declarers:
        return highest(under if under and table.declarers >> table.winner & 1 else legal)
    if not _caller_may_follow(table, others, exposed, table.led):
        return highest(legal)
    if exposed:
        callers_lowest = lowest(exposed & suit_mask(table.led))
        under = below(legal, callers_lowest)
        return highest(under if under and table.best < callers_lowest else legal)
    return highest(under) if under else lowest(legal)


@compiled
def force_trick(table: Table, hand: int, others: int, exposed: int) -> int:
    if table.place and hand & suit_mask(table.led):
        return _follow_against(table, hand & suit_mask(table.led), others, exposed)
    chosen, most = 0, -_HUGE
    for suit in range(4):
        holding, out, shown = hand & suit_mask(suit), others & suit_mask(suit), exposed & suit_mask(suit)
        if not holding:
            continue
        follows = _caller_may_follow(table, others, exposed, suit)
        appeal = 10_000.0 * follows + 100 * _weakness(shown, table.unplayed)
        if table.place:
            card = highest(holding)
            appeal += _danger(holding, out)
        elif shown:
            under = below(holding, lowest(shown))
            card = highest(under if under else holding)
        else:
            card = lowest(holding)
            appeal -= 16 * count(below(out, card)) + follows * count(holding)
        if appeal > most:
            chosen, most = card, appeal
    return chosen
