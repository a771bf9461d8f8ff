"""The encoding holds all that a view does, and nothing else."""

import re
from random import Random

import numpy as np
import pytest

from arena import env
from arena.data import batches, examples
from arena.env import action_of, decode, encode, layout, load_weights, save_weights
from arena.rules import CARDS, SEATS, SUITS, AllPass, Call, Deal, Game, HouseRules, Seat
from arena.sdk.practice import imagine
from tests.commands import ROOT
from tests.env.views import varied_views


def test_the_mask_is_the_legal_moves_and_actions_come_back_as_moves():
    views = varied_views(60)
    for view, legal in zip(views, encode(views).legal, strict=True):
        assert list(map(repr, map(decode, np.flatnonzero(legal)))) == list(map(repr, view.legal))
    assert [action_of(decode(action)) for action in range(env.ACTIONS)] == list(range(66))
    assert encode([]).observations.shape == (0, env.OBSERVATION_SIZE)


def test_redealing_the_unseen_cards_changes_no_observation():
    rng, views = Random(1), varied_views(40)
    redealt = [imagine(view, 1, rng)[0].view(view.seat) for view in views]
    assert all(map(np.array_equal, encode(views), encode(redealt)))


def test_turning_the_table_changes_no_observation():
    for view in varied_views(10):
        deal = imagine(view, 1)[0].game.deal
        turned = Game(Deal(deal.dealer.left, deal.turn_up, deal.masks[3:] + deal.masks[:3]), view.rules)
        for _, call in view.calls:
            turned.apply(call)
        if view.trumps is not None and turned.view(view.seat).trumps is None:
            turned.apply(view.trumps)
        for _, card in view.plays:
            turned.apply(card)
        assert np.array_equal(*encode([view, turned.view(view.seat.left)]).observations)


def test_all_that_a_view_holds_can_be_read_back():
    views = varied_views(60)
    for view, row in zip(views, encode(views).observations, strict=True):
        places = [Seat((view.seat + place) % 4) for place in range(4)]

        def part(start, *shape, row=row):
            return row[start : start + int(np.prod(shape))].reshape(shape)

        def members(start, among, *shape):
            return [[among[n] for n in np.flatnonzero(one)] for one in part(start, *shape or [1], len(among))]

        assert members(layout.HAND, CARDS) == [view.hand]
        assert members(layout.TURN_UP, CARDS) == [[view.turn_up]]
        assert members(layout.DEALER, places) == [[view.dealer]]
        assert members(layout.TRUMPS, SUITS) == [[view.trumps] * (view.trumps is not None)]
        assert sorted(members(layout.DECLARERS, places)[0]) == list(view.declarers)
        assert members(layout.SHOWN, CARDS, 3) == [view.shown.get(seat, []) for seat in places[1:]]
        assert members(layout.VOIDS, SUITS, 4) == [
            [of for of in SUITS if view.is_void(s, of)] for s in places
        ]
        assert list(part(layout.TRICKS_WON, 4)) == [view.tricks_of(seat) for seat in places]
        played, trick = members(layout.PLAYED, CARDS, 4), members(layout.TRICK, CARDS, 4)
        found = {
            (s, card, row[layout.TRICK_NUMBER + card])
            for p, s in enumerate(places)
            for card in played[p] + trick[p]
        }
        assert found == {(seat, card, n // 4 + 1) for n, (seat, card) in enumerate(view.plays)}
        called = members(layout.CALLED, list(Call)[1:], 4)
        assert called == [
            [call for who, call in view.calls if who is seat and call != Call.PASS] for seat in places
        ]
        assert members(layout.WINNING, places) == [[view.winning[0]] if view.winning else []]


def test_every_auction_and_every_house_rule_has_an_observation_of_its_own():
    deal = imagine(varied_views(1)[0], 1)[0].game.deal
    waiting, views = [Game(deal, HouseRules())], []
    while waiting:
        game = waiting.pop()
        views.append(game.view(SEATS[0]))
        for call in game.view(game.turn).legal_calls[:4]:
            waiting.append(game.copy())
            waiting[-1].apply(call)
    others = HouseRules(unit=262), HouseRules(undertrick=9), HouseRules(all_pass=AllPass.LAST_TRICK)
    views += [Game(deal, rules).view(SEATS[0]) for rules in others]
    assert len({row.tobytes() for row in encode(views).observations}) == len(views) > 500


def test_the_manual_gives_the_layout():
    listed = re.findall(r"^\| `([A-Z_]+)` \| (\d+) \|", (ROOT / "docs/encoding.md").read_text(), re.M)
    names = [
        name
        for name in dir(layout)
        if name.isupper() and name not in ("VERSION", "ACTIONS", "OBSERVATION_SIZE")
    ]
    assert {name: int(start) for name, start in listed} == {name: getattr(layout, name) for name in names}


def test_weights_for_another_encoding_are_refused(tmp_path):
    save_weights(path := tmp_path / "weights.npz", {"layer": np.eye(2)})
    assert list(load_weights(path)) == ["layer"]
    np.savez(path, layer=np.eye(2), encoding_version=0)
    with pytest.raises(ValueError, match=r"weights\.npz is for version 0 .* has version 1"):
        load_weights(path)
    np.savez(path, layer=np.eye(2))
    with pytest.raises(ValueError, match="does not say which encoding"):
        load_weights(path)


@pytest.mark.parametrize("value", [{"w": np.ones(2)}, None, [np.ones(2), np.ones(3)]])
def test_weights_that_could_not_be_loaded_are_not_saved_over_the_last(tmp_path, value):
    save_weights(path := tmp_path / "weights.npz", {"layer": np.eye(2)})
    with pytest.raises(ValueError, match="'nested' is not an array of numbers"):
        save_weights(path, {"nested": value})
    assert list(load_weights(path)) == ["layer"]


@pytest.mark.parametrize("action", [-1, 66, np.zeros(2, int)])
def test_a_bad_action_is_refused(action):
    with pytest.raises(ValueError, match="action"):
        decode(action)


@pytest.mark.slow
def test_a_log_streams_as_arrays_with_each_examples_board(finished):
    found = list(batches(finished, "steady", forced=False, size=500))
    observations, legal, actions, payoffs, boards = map(np.concatenate, zip(*found, strict=True))
    wanted = [
        (view, move, payoff) for view, move, payoff in examples(finished, "steady") if len(view.legal) > 1
    ]
    assert {len(batch.actions) for batch in found[:-1]} == {500}
    assert np.array_equal(observations, encode(view for view, _, _ in wanted).observations)
    assert list(zip(actions, payoffs, strict=True)) == [(action_of(move), pay) for _, move, pay in wanted]
    assert legal[np.arange(len(actions)), actions].all()
    assert [int(view.dealer) for view, _, _ in wanted] == list((boards - 1) % 4)
    assert set(boards) == set(range(1, 61))
