"""Leaks that are planted in `steady` are named first, and each difference is put in the right words."""

import pytest

from arena.analysis.first_difference import first_difference
from arena.analysis.ratings.reasons import reasons_in
from arena.records.record import Fault, GameRecord
from arena.rules import Call, Contract, Role, Seat
from arena.sdk.practice import legs
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.random import Random
from sample_bots.steady import Steady

FIELD = Steady(), Bold(), Novice()


class NoMisere(Steady):
    def call(self, view):
        return Call.PASS if (call := super().call(view)) is Call.MISERE else call


class GoesAlone(Steady):
    def call(self, view):
        return Call.SOLO if (call := super().call(view)) is Call.PROPOSE else call


class LeadsItsBestTrump(Steady):
    def play(self, view):
        is_the_moment = not view.plays and view.contract is Contract.SOLO and view.role is Role.DEFENDER
        return ((is_the_moment and view.holding(view.trumps)[-1:]) or [super().play(view)])[0]


class NeverRuffsInDefence(Steady):
    def play(self, view):
        card, plain = super().play(view), [card for card in view.legal_cards if card.suit is not view.trumps]
        ruffs = view.trick and card.suit is view.trumps and view.role is Role.DEFENDER
        return min(plain, key=lambda card: card.rank) if ruffs and plain else card


class KeepsHighCardsInMisere(Steady):
    def play(self, view):
        follows = view.trick and view.holding(view.trick[0].suit)
        return (
            follows[0]
            if follows and view.contract.is_misere and view.role is Role.CALLER
            else super().play(view)
        )


def compared(new, old, boards):
    for board in range(1, boards + 1):
        for arm, bot in enumerate((new, old)):
            for leg, (players, table) in enumerate(legs((bot, *FIELD), "leaks", board)):
                yield GameRecord(table.play(players), board, leg, arm)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("leaky", "named"),
    [
        (NoMisere, "passed where OLD called misère"),
        (GoesAlone, "called solo where OLD proposed"),
        (LeadsItsBestTrump, "the opening lead, defending a solo"),
        (NeverRuffsInDefence, "discarded where OLD trumped, defending a solo"),
        (KeepsHighCardsInMisere, "followed suit lower than OLD, playing a misère"),
    ],
)
def test_a_planted_leak_is_named_first(leaky, named):
    first, *_ = reasons_in(compared(leaky(), Steady(), 1_000), 1_000)
    assert first.what == named
    assert first.difference < 0


def test_the_reasons_of_two_unlike_bots_add_up_to_their_difference():
    records = list(compared(Random(), Steady(), 40))
    whole = sum((-1) ** record.arm * record.game.scores[record.leg] for record in records) / 160
    assert sum(reason.difference for reason in reasons_in(records, 40)) == pytest.approx(whole)


def test_a_fault_is_a_difference_even_if_the_stand_in_chose_the_same():
    new, *_, old = list(compared(Steady(), Steady(), 1))[:5]
    assert first_difference(new, old) is None
    faulted = new._replace(faults=(Fault(Seat.NORTH, "crash", 2),), penalties=(-18, 0, 0, 0))
    assert first_difference(faulted, old) == (2, Seat.NORTH, "NEW faulted", None)
    assert first_difference(new, faulted._replace(arm=1)).what == "OLD faulted"


def test_a_companion_that_varies_is_not_blamed_on_either_bot():
    (players, table), (_, again) = (next(legs((Steady(), *FIELD), "leaks", 1)) for _ in range(2))
    again.step(Call.OPEN_MISERE)  # from East, who is eldest
    difference = first_difference(GameRecord(table.play(players)), GameRecord(again.play(players)))
    assert difference == (0, Seat.EAST, "a companion chose differently by itself", None)
