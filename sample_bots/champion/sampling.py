"""Draws worlds, each as often as it would have led to the calls and cards that were seen.

A chain starts from any deal that the facts allow. It then swaps hidden cards, and changes the players'
styles, by the Metropolis rule.
"""

import numpy as np

from arena.solver.compiling import count, kept
from sample_bots.champion.auction import Setting
from sample_bots.champion.cache import CACHE
from sample_bots.champion.compiling import compiled
from sample_bots.champion.likelihood import CARDS_PLAYED, POSSIBLE, SURE, Memory, Seen, of_calls, of_cards
from sample_bots.champion.network import Weights, address_of
from sample_bots.champion.players import STYLE
from sample_bots.champion.styles import COMPANY, EXPERT, IS_STRANGER, SHARES
from sample_bots.champion.table import PACK, Integers, Reals, lowest, suit_mask

# Of the steps: those that give a seat another style, and those that swap no cards.
_RESTYLING, _ONLY_RESTYLING = 0.2, 0.1
# The share of swaps that keep the lengths of the suits. Those are quick to judge, and often fit.
_WITHIN_A_SUIT = 0.4


@compiled
def _random_below(limit: int) -> int:
    return int(np.random.random() * limit)


@compiled
def _can_be_dealt(facts: Integers, world: Integers, cards: int) -> bool:
    """Hall's condition: no set of seats has more room than there are cards for it."""
    for seats in range(1, 16):
        room = possible = 0
        for seat in range(4):
            if seats >> seat & 1:
                room += 13 - count(world[seat])
                possible |= facts[seat, POSSIBLE]
        if room > count(cards & possible):
            return False
    return True


@compiled
def _random_card(cards: int) -> int:
    """One of these, as a mask."""
    for _ in range(_random_below(count(cards))):
        cards &= cards - 1
    return cards & -cards


@compiled
def _random_style() -> int:
    left = np.random.random()
    for style in range(len(SHARES)):
        left -= SHARES[style]
        if left < 0:
            return style
    return EXPERT


@compiled
def _deal(facts: Integers, own_seat: int, world: Integers) -> None:
    hidden = PACK
    for seat in range(4):
        world[seat], world[STYLE + seat] = facts[seat, SURE], EXPERT if seat == own_seat else _random_style()
        hidden ^= facts[seat, SURE]
    while hidden:
        card, first = _random_card(hidden), _random_below(4)
        hidden ^= card
        for step in range(4):
            seat = (first + step) & 3
            if facts[seat, POSSIBLE] & card and count(world[seat]) < 13:
                world[seat] ^= card
                if _can_be_dealt(facts, world, hidden):
                    break
                world[seat] ^= card


@kept("void(int64[:, ::1], int64, int64, int64[:, ::1])", CACHE)
def begin_chains(facts: Integers, own_seat: int, seed: int, chains: Integers) -> None:
    """Fills `chains` with any worlds that the facts allow."""
    np.random.seed(seed)
    for chain in range(len(chains)):
        _deal(facts, own_seat, chains[chain])


@compiled
def _swappable(facts: Integers, world: Integers, one: int, other: int) -> int:
    """A card from each of two seats that the other could hold, or 0 if there are no such cards."""
    ones = world[one] & ~facts[one, SURE] & facts[other, POSSIBLE]
    others = world[other] & ~facts[other, SURE] & facts[one, POSSIBLE]
    if not ones:
        return 0
    card = _random_card(ones)
    if np.random.random() < _WITHIN_A_SUIT:
        others &= suit_mask(lowest(card) // 13)
    return card | _random_card(others) if others else 0


@compiled
def _company(facts: Integers, world: Integers) -> float:
    """It counts only in the play. Calls say too little of a style to be worth a slower chain."""
    strangers, played = -1, 0  # the champion's own seat has the expert's style
    for seat in range(4):
        strangers += IS_STRANGER[world[STYLE + seat]]
        played += facts[seat, CARDS_PLAYED]
    return float(COMPANY[strangers]) if played else 1.0


@compiled
def _step(
    networks: int, seen: Seen, own_seat: int, world: Integers, fits: Reals, memory: Memory, heat: float
) -> None:
    """With a `heat` above 1, it more readily takes a world that fits worse."""
    first = _random_below(3)
    second = (first + 1 + _random_below(2)) % 3
    one, other = (own_seat + 1 + first) & 3, (own_seat + 1 + second) & 3
    kind, old_style = np.random.random(), world[STYLE + one]
    pair = 0 if kind < _ONLY_RESTYLING else _swappable(seen.facts, world, one, other)
    luck = np.random.random()
    needed = (luck if heat == 1 else luck**heat) * fits[one] * fits[other]
    if kind < _RESTYLING:
        needed *= _company(seen.facts, world)
        world[STYLE + one] = _random_style()
        needed /= _company(seen.facts, world)
    if not pair and world[STYLE + one] == old_style:
        return
    world[one] ^= pair
    world[other] ^= pair
    # No likelihood is over 1, so the step may fail before the dearer ones are worked out.
    ones_fit, others_fit = of_cards(networks, seen, world, one, memory), fits[other]
    if pair and ones_fit > needed:
        others_fit = of_cards(networks, seen, world, other, memory)
    if ones_fit * others_fit > needed:
        ones_fit *= of_calls(networks, seen, world, one, memory.scores)
    if pair and ones_fit * others_fit > needed:
        others_fit *= of_calls(networks, seen, world, other, memory.scores)
    if ones_fit * others_fit > needed:
        fits[one], fits[other] = ones_fit, others_fit
    else:
        world[one] ^= pair
        world[other] ^= pair
        world[STYLE + one] = old_style


@kept(
    "void(int8[:, ::1], int64, int64, int64[:, ::1], int64[:, :, ::1], int64[:, ::1], int64[::1], "
    "float64[:, ::1], int64, int64, int64, float64, int64[:, ::1], int64[:, ::1])",
    CACHE,
)
def walk_chains(
    weights: Weights,
    turn_up: int,
    all_pass: int,
    facts: Integers,
    calls: Integers,
    plays: Integers,
    keys: Integers,
    odds: Reals,
    own_seat: int,
    seed: int,
    steps: int,
    heat: float,
    chains: Integers,
    worlds: Integers,
) -> None:
    """Fills `worlds` from the chains in turn. Each takes so many steps for a world."""
    np.random.seed(seed)
    networks, seen = address_of(weights), Seen(Setting(turn_up, all_pass), facts, calls, plays)
    memory, fits = Memory(keys, odds, np.empty(odds.shape[1]), np.empty(52)), np.empty(4)
    for chain in range(len(chains)):
        world = chains[chain]
        for seat in range(4):
            fits[seat] = of_cards(networks, seen, world, seat, memory)
            fits[seat] *= of_calls(networks, seen, world, seat, memory.scores)
        for drawn in range(chain, len(worlds), len(chains)):
            for _ in range(steps):
                _step(networks, seen, own_seat, world, fits, memory, heat)
            for column in range(len(world)):
                worlds[drawn, column] = world[column]
