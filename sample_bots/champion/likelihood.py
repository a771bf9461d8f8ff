"""How likely a seat was to call and play as it did, if it had a certain hand and style.

The sampler asks this of thousands of hands that differ in a card or two. A card's score depends only on its
own suit and the number of trumps held, so what is worked out for one holding is remembered for the next hand.
"""

from typing import NamedTuple

import numpy as np

from arena.solver.compiling import count
from sample_bots.champion.auction import LEGAL, STATES, Setting, best_suit
from sample_bots.champion.compiling import compiled
from sample_bots.champion.players import STYLE, score_calls, score_cards
from sample_bots.champion.styles import CALL_SHARPNESS, CARD_NETWORKS, CARD_SHARPNESS, ODD_CALLS, ODD_CARDS
from sample_bots.champion.table import (
    NO_TRUMPS,
    PACK,
    SUIT,
    Integers,
    Reals,
    exposed_cards,
    lowest,
    suit_mask,
    table_in,
    trump_count,
)

# The columns of the facts about a seat: the cards that it was surely dealt, those that it may have been dealt
# besides, the suit that it named, and how many calls and cards of its own are listed.
SURE, POSSIBLE, NAMED, CALLS_MADE, CARDS_PLAYED = range(5)

_ODD_TRUMPS = 0.05  # how much less likely it is to name a suit that is not the best
_NEGLIGIBLE = -8.0  # a power of e

_SLOT_BITS = 13
_SCRAMBLER = 0x2545F4914F6CDD1D  # any large odd number would do
# For each card played, a slot has the summed odds of a holding's legal cards, and the odds of that card.
_ALL, _CHOSEN = 0, 13


class Seen(NamedTuple):
    """What each seat has done."""

    setting: Setting
    facts: Integers  # by seat
    calls: Integers  # by seat and turn: the state, and the call
    plays: Integers  # by seat and turn, as 13 * seat + turn: the table, and the card


class Memory(NamedTuple):
    keys: Integers  # by slot: the player and the holding that its odds are for, or 0
    odds: Reals  # by slot
    sums: Reals  # room to add up the odds of four suits
    scores: Reals


def empty_slots() -> tuple[Integers, Reals]:
    return np.zeros(1 << _SLOT_BITS, np.int64), np.empty((1 << _SLOT_BITS, 2 * 13))


@compiled
def of_calls(networks: int, seen: Seen, world: Integers, seat: int, scores: Reals) -> float:
    hand, style, likelihood = world[seat], world[STYLE + seat], 1.0
    for turn in range(seen.facts[seat, CALLS_MADE]):
        state, made = seen.calls[seat, turn, 0], seen.calls[seat, turn, 1]
        best = score_calls(networks, style, seen.setting, state, hand, scores)
        legal, total = STATES[state, LEGAL], 0.0
        at_random, chosen = ODD_CALLS[style] / count(legal), 0.0
        while legal:
            call = lowest(legal)
            legal &= legal - 1
            power = CALL_SHARPNESS[style] * (scores[call] - scores[best])
            if power > _NEGLIGIBLE:
                odds = 1.0 if call == best else np.exp(power)
                total += odds
                chosen += odds * (call == made)
        likelihood *= at_random + (1 - ODD_CALLS[style]) * chosen / total
    named = seen.facts[seat, NAMED]
    return likelihood if named in (NO_TRUMPS, best_suit(hand)) else likelihood * _ODD_TRUMPS


@compiled
def _suits_allowed(plays: Integers, seat: int, turn: int) -> int:
    """Whether a player could follow suit is seen by all, so this is the same whatever his hand."""
    table = table_in(plays, 13 * seat + turn)
    followed = table.place > 0 and plays[13 * seat + turn, -1] // 13 == table.led
    return table.unplayed & (suit_mask(table.led) if followed else PACK)


@compiled
def _work_out(
    networks: int, seen: Seen, world: Integers, seat: int, suit: int, odds: Reals, scores: Reals
) -> None:
    style = world[STYLE + seat]
    for turn in range(seen.facts[seat, CARDS_PLAYED]):
        cards = world[seat] & suit_mask(suit) & _suits_allowed(seen.plays, seat, turn)
        odds[_ALL + turn] = odds[_CHOSEN + turn] = 0.0
        if cards:
            table = table_in(seen.plays, 13 * seat + turn)
            trumps_held = trump_count(table, world[seat] & table.unplayed)
            score_cards(networks, style, table, cards, trumps_held, exposed_cards(table, world), scores)
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            of_card = np.exp(CARD_SHARPNESS[style] * scores[card])
            odds[_ALL + turn] += of_card
            if card == seen.plays[13 * seat + turn, -1]:
                odds[_CHOSEN + turn] = of_card


@compiled
def of_cards(networks: int, seen: Seen, world: Integers, seat: int, memory: Memory) -> float:
    hand, style, played = world[seat], world[STYLE + seat], seen.facts[seat, CARDS_PLAYED]
    if played == 0:
        return 1.0
    trumps_held, sums = trump_count(table_in(seen.plays, 13 * seat), hand), memory.sums
    whose = CARD_NETWORKS[style] << 21 | trumps_held << 17 | seat << 15
    for index in range(2 * 13):
        sums[index] = 0.0
    for suit in range(4):
        key = whose | suit << 13 | hand >> 13 * suit & SUIT
        slot = (key * _SCRAMBLER >> 64 - _SLOT_BITS) & (1 << _SLOT_BITS) - 1
        if memory.keys[slot] != key:
            memory.keys[slot] = key
            _work_out(networks, seen, world, seat, suit, memory.odds[slot], memory.scores)
        for turn in range(played):
            sums[_ALL + turn] += memory.odds[slot, _ALL + turn]
            sums[_CHOSEN + turn] += memory.odds[slot, _CHOSEN + turn]
    likelihood = 1.0
    for turn in range(played):
        at_random = ODD_CARDS[style] / count(hand & _suits_allowed(seen.plays, seat, turn))
        likelihood *= at_random + (1 - ODD_CARDS[style]) * sums[_CHOSEN + turn] / sums[_ALL + turn]
    return likelihood
