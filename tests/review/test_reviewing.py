"""Reviews against slower ways of finding the same things."""

from itertools import accumulate

import pytest

from arena.data import games
from arena.records.record import Fault, GameRecord
from arena.records.review import MissedContract
from arena.records.wording import review_remarks
from arena.review.reviewing import Reviewer
from arena.review.totals import ReviewTotals
from arena.rules import SEATS, Call, Card, Contract, HouseRules, Seat, Suit
from arena.rules.settlement import settle
from arena.sdk.practice import Table
from arena.solver.position import Position, opening_position
from sample_bots.random import Random
from tests.records.books import BOOK_GAMES
from tests.solver.test_solver import minimax, new_solver

pytestmark = pytest.mark.slow
BY_THE_TRICK = HouseRules(overtrick=1, undertrick=2)
# North has nine tricks with spades for trumps, and no more. The turn-up is West's two of clubs.
STRONG_NORTH = ["AKQJT9876.32.3.3", "54.AKQJ.AKQJ.654", "3.T987.T987.AKQJ", "2.654.6542.T9872"]


@pytest.fixture(scope="module")
def solver():
    return new_solver()


def played(calls, rules=BY_THE_TRICK):
    table = Table.from_hands(STRONG_NORTH, Card.C2, rules)
    table.step(*calls)
    return GameRecord(table.play([Random()] * 4))


def expected(game, values_of, first=0):
    """The mistakes and only ways, from the value of every card and the referee's own settlement."""
    cards = [card for _, card in game.plays]
    positions = list(accumulate(cards, Position.after, initial=opening_position(game)))
    mistakes, right = [], set()
    for index in range(first, len(cards)):
        seat, move, pays = positions[index].turn, len(game.moves) - len(cards) + index, {}
        for card, tricks in values_of(positions[index]).items():
            won = [tricks * (other is game.declarers[0]) for other in SEATS]
            pays[card] = settle(game.contract, game.declarers, won, 0, game.rules)[seat]
        best, got = max(pays.values()), pays[cards[index]]
        if best > got:
            better = tuple(card for card in pays if pays[card] == best)
            mistakes.append((seat, move, cards[index], better, best, best - got))
        elif len(pays) > 1 and [card for card in pays if pays[card] > 0] == [cards[index]]:
            right.add(move)
    return mistakes, right


@pytest.mark.parametrize("rules", [HouseRules(), HouseRules(overtrick=3), BY_THE_TRICK])
@pytest.mark.parametrize(
    "calls",
    [
        [Call.PROPOSE, Call.ACCEPT, Call.PASS, Call.PASS],
        [Call.PASS, Call.PASS, Call.SOLO, Call.PASS],
        [Call.PASS, Call.PASS, Call.PASS, Call.MISERE],
        [Call.ABUNDANCE, Call.PASS, Call.PASS, Call.PASS, Suit.SPADES],
        [Call.DECLARED_ABUNDANCE, Call.PASS, Call.PASS, Call.PASS, Suit.SPADES],
    ],
)
def test_a_review_agrees_with_valuing_every_card(solver, calls, rules):
    record = played(calls, rules)
    review = Reviewer(solver).review(record)
    mistakes, right = expected(record.game, solver.card_values)
    assert list(review.mistakes) == mistakes
    assert right <= set(review.only_ways)
    assert not {mistake.move for mistake in review.mistakes} & set(review.only_ways)


def test_fosters_misere_is_beaten_by_keeping_the_two_of_diamonds(solver):
    record = list(games(BOOK_GAMES))[1]
    review = Reviewer(solver).review(record)
    assert (review.makes, review.mistakes, review.missed) == (False, (), ())
    assert review_remarks(record._replace(review=review)) == [
        (18, Seat.NORTH, "♦9 from North is right: the only way to beat the misère."),
        (48, Seat.NORTH, "♦2 from North is right: the only way to beat the misère."),
    ]
    assert expected(record.game, minimax, first=32) == ([], {48})


def test_the_best_uncalled_contract_is_found_at_the_last_chance_to_call_it(solver):
    def norths(*calls):
        return [m for m in Reviewer(solver).review(played(calls)).missed if m.seat is Seat.NORTH]

    passes = [Call.PASS] * 3
    abundance = MissedContract(Seat.NORTH, 0, Contract.ABUNDANCE, Suit.SPADES, 54, 54)
    assert norths(Call.PASS, *passes) == [abundance]
    assert [m.move for m in norths(Call.PROPOSE, *passes, Call.PASS)] == [4]
    assert [m[:5] for m in norths(Call.ABUNDANCE, *passes, Suit.HEARTS)] == [abundance._replace(move=4)[:5]]
    assert norths(Call.ABUNDANCE, *passes, Suit.SPADES) == []
    assert norths(Call.ABUNDANCE, Call.OPEN_MISERE, *passes) == []


def test_what_a_stand_in_does_is_not_the_bots(solver):
    record = next(games(BOOK_GAMES))._replace(players=("a", "b", "c", "d"))

    def charged(*faults):
        faulty, totals = record._replace(faults=faults), ReviewTotals("a", None)
        totals.add(faulty := faulty._replace(review=Reviewer(solver).review(faulty)))
        return totals.play_totals()[0].price, "stand-in lets" in str(review_remarks(faulty))

    assert charged() == charged(Fault(Seat.NORTH, "crash", 26)) == (12, False)
    assert charged(Fault(Seat.NORTH, "crash", 21)) == charged(Fault(Seat.NORTH, "crash")) == (0, True)
    crashed = played([Call.PASS] * 4)._replace(faults=(Fault(Seat.NORTH, "crash", 0),))
    assert Seat.NORTH not in [missed.seat for missed in Reviewer(solver).review(crashed).missed]
