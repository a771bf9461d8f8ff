"""Imagined deals fit what a seat knows, and all are equally likely."""

from collections import Counter
from itertools import permutations
from random import Random

from scipy.stats import chisquare

from arena.rules import SEATS, SUITS, make_deal
from arena.sdk.practice import imagine
from tests.env.views import varied_views

KNOWN = "hand_mask", "legal_mask", "call_log", "play_log", "shown_masks", "trumps", "phase", "seed", "turn_up"


def test_each_table_is_a_true_deal_in_the_same_position():
    views = varied_views(40)
    assert any(view.shown for view in views)
    for view in views:
        (table,) = imagine(view, 1)
        deal = table.game.deal
        assert make_deal(deal.dealer, deal.turn_up, [deal.hand(seat) for seat in SEATS]) == deal
        assert [getattr(table.view(), name) for name in KNOWN] == [getattr(view, name) for name in KNOWN]


def test_every_deal_that_fits_is_equally_likely():
    tested = 0
    for view in (view for view in varied_views(30) if len(view.plays) == 44 and not view.shown):
        others = [seat for seat in SEATS if seat is not view.seat]
        fitting = {
            tuple(frozenset(order[2 * place : 2 * place + 2]) for place in range(3))
            for order in permutations(view.outstanding)
            if not any(
                view.is_void(others[n // 2], card.suit)
                or (card is view.turn_up and others[n // 2] != view.dealer)
                for n, card in enumerate(order)
            )
        }
        tables = imagine(view, 30 * len(fitting), Random(1))
        drawn = Counter(tuple(frozenset(table.view(seat).hand) for seat in others) for table in tables)
        assert drawn.keys() == fitting
        if len(fitting) > 5 and any(view.is_void(seat, suit) for seat in others for suit in SUITS):
            assert chisquare(list(drawn.values())).pvalue > 0.001
            tested += 1
    assert tested >= 5


def test_a_copy_goes_its_own_way():
    for view in varied_views(6):
        (table,) = imagine(view, 1)
        twin, before = table.copy(), repr(table.view())
        moves = []
        while not twin.is_over:
            moves.append(twin.legal[0])
            twin.step(moves[-1])
        assert repr(table.view()) == before
        table.step(*moves)
        assert table.game.finished() == twin.game.finished()
