"""Draws worlds, each as often as it would have led to the calls and cards that were seen.

A chain moves hidden cards, and changes the players' styles, by the Metropolis rule. Each step is given some
`luck`, and takes its new world if that is more than `luck` times as likely as the old.
"""

import numpy as np

from arena.solver.compiling import count, kept
from sample_bots.champion.auction import Setting
from sample_bots.champion.cache import CACHE
from sample_bots.champion.companies import (
    company_in,
    drawn_by,
    is_in_play,
    kinship,
    random_company,
    seat_company,
)
from sample_bots.champion.compiling import compiled, compiled_apart
from sample_bots.champion.dealing import random_below, random_card
from sample_bots.champion.likelihood import POSSIBLE, SURE, Memory, Seen, of_calls, of_cards
from sample_bots.champion.network import Weights, address_of
from sample_bots.champion.players import STYLE
from sample_bots.champion.styles import SHARES
from sample_bots.champion.table import Integers, Reals, lowest, suit_mask

# The share of the steps that change all three seats.
_ALL_THREE = 0.1
# Of the other steps: those that give a seat another style, and those that swap no cards.
_RESTYLING, _ONLY_RESTYLING = 0.2, 0.1
# The share of swaps that keep the lengths of the suits. Those are quick to judge, and often fit.
_WITHIN_A_SUIT = 0.4


@compiled
def _passable(facts: Integers, world: Integers, giver: int, taker: int) -> int:
    return int(world[giver] & ~facts[giver, SURE] & facts[taker, POSSIBLE])


@compiled
def _ways_round(facts: Integers, world: Integers, first: int, second: int, third: int) -> int:
    ways = count(_passable(facts, world, first, second)) * count(_passable(facts, world, second, third))
    return ways * count(_passable(facts, world, third, first))


@compiled
def _swappable(facts: Integers, world: Integers, one: int, other: int) -> int:
    """A card from each of two seats that the other could hold, or 0 if there are no such cards."""
    ones, others = _passable(facts, world, one, other), _passable(facts, world, other, one)
    if not ones:
        return 0
    card = random_card(ones)
    if np.random.random() < _WITHIN_A_SUIT:
        others &= suit_mask(lowest(card) // 13)
    return card | random_card(others) if others else 0


@compiled_apart
def _fit(networks: int, seen: Seen, world: Integers, seat: int, memory: Memory, needed: float) -> float:
    """The likelihood of a seat's moves, or 0 as soon as it is sure to be less than is needed."""
    by_cards = of_cards(networks, seen, world, seat, memory)
    return by_cards * of_calls(networks, seen, world, seat, memory.scores) if by_cards > needed else 0.0


@compiled
def _takes(
    networks: int, seen: Seen, own_seat: int, world: Integers, fits: Reals, memory: Memory, luck: float
) -> bool:
    """Whether the chain takes a world in which all three seats have changed. If so, it mends `fits`."""
    left, across, right = (own_seat + 1) & 3, (own_seat + 2) & 3, (own_seat + 3) & 3
    needed = luck * fits[left] * fits[across] * fits[right]
    lefts_fit = _fit(networks, seen, world, left, memory, needed)
    fit_across = lefts_fit and _fit(networks, seen, world, across, memory, needed / lefts_fit)
    rights_fit = fit_across and _fit(networks, seen, world, right, memory, needed / lefts_fit / fit_across)
    if lefts_fit * fit_across * rights_fit <= needed:
        return False
    fits[left], fits[across], fits[right] = lefts_fit, fit_across, rights_fit
    return True


@compiled
def _regroup(
    networks: int, seen: Seen, own_seat: int, world: Integers, fits: Reals, memory: Memory, luck: float
) -> None:
    """Tries a whole new company with the same hands."""
    old = company_in(world, own_seat)
    seat_company(world, own_seat, random_company(seen.facts))
    if not _takes(networks, seen, own_seat, world, fits, memory, luck):
        seat_company(world, own_seat, old)


@compiled
def _pass_round(
    networks: int, seen: Seen, own_seat: int, world: Integers, fits: Reals, memory: Memory, luck: float
) -> None:
    """Each seat passes on a card. Once all three lack a suit, swaps alone cannot reach every deal."""
    one, across = (own_seat + 1 + 2 * random_below(2)) & 3, own_seat ^ 2
    other, facts = one ^ 2, seen.facts
    ways = _ways_round(facts, world, one, across, other)
    if ways == 0:
        return
    first = random_card(_passable(facts, world, one, across))
    second = random_card(_passable(facts, world, across, other))
    third = random_card(_passable(facts, world, other, one))
    hands = world[one], world[across], world[other]
    world[one] ^= third | first
    world[across] ^= first | second
    world[other] ^= second | third
    ways_back = _ways_round(facts, world, other, across, one)
    if not _takes(networks, seen, own_seat, world, fits, memory, luck * ways_back / ways):
        world[one], world[across], world[other] = hands


@compiled
def _swap(
    networks: int, seen: Seen, own_seat: int, world: Integers, fits: Reals, memory: Memory, luck: float
) -> None:
    """Swaps two cards, or gives one seat another style, or both."""
    first = random_below(3)
    second = (first + 1 + random_below(2)) % 3
    one, other = (own_seat + 1 + first) & 3, (own_seat + 1 + second) & 3
    kind, old_style = np.random.random(), world[STYLE + one]
    pair = 0 if kind < _ONLY_RESTYLING else _swappable(seen.facts, world, one, other)
    needed = luck * fits[one] * fits[other]
    if kind < _RESTYLING:
        needed *= kinship(seen.facts, world, own_seat)
        world[STYLE + one] = drawn_by(SHARES)
        needed /= kinship(seen.facts, world, own_seat)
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
    """Fills `worlds` from the chains in turn. Each takes so many steps for a world.

    With a `heat` above 1, a chain more readily takes a world that fits worse.
    """
    np.random.seed(seed)
    networks, seen = address_of(weights), Seen(Setting(turn_up, all_pass), facts, calls, plays)
    memory, fits = Memory(keys, odds, np.empty(odds.shape[1]), np.empty(52)), np.empty(4)
    for chain in range(len(chains)):
        world = chains[chain]
        for seat in range(4):
            fits[seat] = _fit(networks, seen, world, seat, memory, 0.0)
        for drawn in range(chain, len(worlds), len(chains)):
            for _ in range(steps):
                luck = np.random.random() if heat == 1 else np.random.random() ** heat
                if np.random.random() > _ALL_THREE:
                    _swap(networks, seen, own_seat, world, fits, memory, luck)
                elif is_in_play(facts):
                    _pass_round(networks, seen, own_seat, world, fits, memory, luck)
                else:
                    _regroup(networks, seen, own_seat, world, fits, memory, luck)
            for column in range(len(world)):
                worlds[drawn, column] = world[column]
