"""The solver against plain minimax, which knows only the referee's rules, and against DDS."""

from functools import cache
from itertools import combinations
from random import Random

import pytest

from arena.rules import CARDS, SEATS, SUITS, Card, Contract, Seat, Suit, parse_hand
from arena.rules.masks import SUIT_MASKS, cards_in
from arena.rules.tricks import winning_index
from arena.solver.position import Unsolvable, make_position

SIDES = [
    *((Contract.PROP_AND_COP, pair) for pair in combinations(SEATS, 2)),
    *((contract, (seat,)) for contract in Contract if contract >= Contract.SOLO for seat in SEATS),
]


def new_solver(*memory):
    """Imported late, so that collecting the tests compiles nothing."""
    from arena.solver.solver import Solver

    return Solver(*memory)


def minimax(position):
    """The value after each legal card."""
    declarers, is_misere, is_slam = (
        position.declarers,
        position.contract.is_misere,
        position.contract.tricks == 13,
    )

    @cache
    def choices(hands, leader, trick):
        seat = (leader + len(trick)) % 4
        values = {}
        for card in cards_in((trick and hands[seat] & SUIT_MASKS[trick[0].suit]) or hands[seat]):
            rest = (*hands[:seat], hands[seat] ^ 1 << card, *hands[seat + 1 :])
            if len(trick) < 3:
                values[card] = value(rest, leader, (*trick, card))
                continue
            winner = (leader + winning_index([*trick, card], position.trumps)) % 4
            won = winner in declarers
            ends = not rest[0] or (won if is_misere else is_slam and not won)
            values[card] = won + (0 if ends else value(rest, winner, ()))
        return values

    def value(hands, leader, trick):
        wants_tricks = ((leader + len(trick)) % 4 in declarers) != is_misere
        return (max if wants_tricks else min)(choices(hands, leader, trick).values())

    found = choices(position.masks, position.leader, position.trick)
    return {card: position.tricks_won + tricks for card, tricks in found.items()}


def ending(random, contract, declarers, trumps, size):
    """With few suits there are long ones, and with four there are voids. Some are in mid-trick."""
    suits = random.sample(SUITS, random.choice([2, 3, 4, 4]))
    cards = random.sample([card for card in CARDS if card.suit in suits], 4 * size)
    hands = [cards[seat::4] for seat in range(4)]
    position = make_position(contract, declarers, trumps, hands, random.choice(SEATS))
    for _ in range(random.choice([0, 0, 1, 2, 3])):
        position = position.after(random.choice(position.legal_cards))
    return position


@pytest.mark.slow
@pytest.mark.parametrize(("sides", "sizes", "each"), [(SIDES, (1, 2, 3, 3, 3, 4), 60), (SIDES[::7], (5,), 2)])
def test_every_card_has_the_value_that_minimax_gives(sides, sizes, each):
    random, solver = Random(each), new_solver(1)
    for contract, declarers in sides:
        for trumps in (None, None if contract.is_misere else random.choice(SUITS)):
            for _ in range(each // 2):  # in a row, so that each is helped, or misled, by those before
                position = ending(random, contract, declarers, trumps, random.choice(sizes))
                assert solver.card_values(position) == minimax(position), position


@pytest.mark.slow
def test_a_value_is_the_best_of_the_next_values_however_small_the_memory():
    """Too large for minimax, so each position is checked against those that follow from it."""
    random, large, small = Random(1), new_solver(), new_solver(1)
    for contract, declarers in SIDES:
        cards = random.sample(CARDS, 36)
        trumps = None if contract.is_misere else random.choice([None, *SUITS])
        position = make_position(
            contract, declarers, trumps, [cards[seat::4] for seat in range(4)], declarers[0]
        )
        while not position.is_over:
            values = {card: small.tricks(position.after(card)) for card in position.legal_cards}
            best = max if (position.turn in declarers) != contract.is_misere else min
            assert (large.card_values(position), large.tricks(position)) == (values, best(values.values()))
            position = position.after(best(values, key=values.get))


@pytest.mark.slow
def test_a_misere_has_the_result_that_a_search_with_no_short_cuts_gives():
    """Low hands, which are often safe, and longer than minimax can manage."""

    @cache
    def is_caught(position):
        if position.is_over:
            return bool(position.tricks_won)
        later = (is_caught(position.after(card)) for card in position.legal_cards)
        return all(later) if position.turn in position.declarers else any(later)

    random, solver, results = Random(2), new_solver(), []
    for _ in range(30):
        cards = sorted(random.sample(CARDS[:39], 20), key=lambda card: card.rank + 15 * random.random())
        others = random.sample(cards[5:], 15)
        hands = [cards[:5], others[:5], others[5:10], others[10:]]
        position = make_position(Contract.MISERE, [Seat.NORTH], None, hands, random.choice(SEATS))
        results.append(is_caught(position))
        is_caught.cache_clear()
        assert solver.tricks(position) == results[-1], position
    assert 5 < sum(results) < 25


@pytest.mark.slow
def test_full_deals_have_the_values_that_dds_gives():
    from scripts.benchmarks.dds import dds_card_values, full_deals

    solver = new_solver()
    for position in full_deals(Contract.PROP_AND_COP, 200, "tests"):
        expected = dds_card_values(position)
        assert solver.tricks(position) == min(expected.values()), position


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"contract": Contract.GENERAL_MISERE}, "no two sides"),
        ({"contract": Contract.PROP_AND_COP}, "two declarers, not 1"),
        ({"contract": Contract.MISERE}, "no trumps"),
        ({"hands": "AK... A.2.. .43.. .65.."}, "SA cannot be in two places"),
        ({"hands": "AK... Q... .43.. .65.."}, "E has 1"),
        ({"hands": "... ... ... ..."}, "at least one"),
        ({"hands": "A... Q... .43.. .65..", "trick": [Card.SK, Card.H2]}, "E has revoked with H2"),
        ({"tricks_won": 12}, "when 11 have been played"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(changes, cause):
    given = {"contract": Contract.SOLO, "hands": "AK... Q.2.. .43.. .65.."} | changes
    given["hands"] = [parse_hand(hand) for hand in given["hands"].split()]
    with pytest.raises(Unsolvable, match=cause):
        make_position(declarers=[Seat.NORTH], trumps=Suit.HEARTS, leader=Seat.NORTH, **given)
