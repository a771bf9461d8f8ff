"""`VectorEnv`, and the environments for PettingZoo and Gymnasium."""

import copy
import pickle

import numpy as np
import pytest

from arena.data import games
from arena.env import OBSERVATION_SIZE, VectorEnv, action_of, encode, env, layout
from arena.rules import CARDS, IllegalMove, Seat, deal_board
from arena.sdk.practice import Table, play_boards
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.random import Random
from sample_bots.steady import Steady

BOTS = {"steady": Steady(), "bold": Bold(), "novice": Novice(), "random": Random()}


@pytest.mark.slow
def test_it_plays_the_same_games_as_the_referee(finished):
    recorded = {record.board: record for record in games(finished) if record.leg == 0}
    vector, scores, moves = VectorEnv(70, seed="fixture"), {}, {board: [] for board in recorded}
    step = vector.reset()
    while not recorded.keys() <= scores.keys():
        boards, views = vector.boards, vector.views()
        assert np.array_equal(step.observations, encode(views).observations)
        assert list(step.seats) == [view.seat for view in views]
        actions = step.legal.argmax(1)
        for number, (board, view) in enumerate(zip(boards, views, strict=True)):
            if board in recorded:
                moves[board].append(
                    (view.seat, move := BOTS[recorded[board].players[view.seat]].decide(view))
                )
                actions[number] = action_of(move)
        step = vector.step(actions)
        scores |= dict(zip(boards[step.done], map(tuple, step.payoffs[step.done]), strict=True))
        assert not step.payoffs[~step.done].any()
    assert all(
        (moves[n], scores[n]) == (record.game.moves, record.game.scores) for n, record in recorded.items()
    )


def test_bots_take_their_seats_and_every_game_is_reported():
    vector, ended = VectorEnv(5, seed=3, bots=[Steady(), None, Bold(), Novice()]), 0
    step = vector.reset()
    for _ in range(100):
        assert set(step.seats) == {Seat.EAST}
        step = vector.step(step.legal.argmax(1))
        assert not step.payoffs.sum(1).any()
        ended += step.done.sum()
    assert vector.boards.max() == 5 + ended > 30


def test_the_hidden_hands_are_offered_apart():
    vector = VectorEnv(3, seed="critic")
    for board, seat, hands in zip((1, 2, 3), vector.reset().seats, vector.hidden_hands(), strict=True):
        held = [[CARDS[card] for card in np.flatnonzero(hand)] for hand in hands]
        assert held == [deal_board("critic", board).hand(Seat((seat + place) % 4)) for place in (1, 2, 3)]


@pytest.mark.parametrize("action", [0, -1, 66, 52 + 256])
def test_an_illegal_action_names_its_game_and_changes_nothing(action):
    vector = VectorEnv(3, seed=1)
    before = vector.reset()
    with pytest.raises(IllegalMove, match=f"game 2: action {action}"):
        vector.step([52, 52, action])
    assert np.array_equal(encode(vector.views()).observations, before.observations)


@pytest.mark.parametrize("actions", [[52, 52], [[52]] * 3, [52.0] * 3, 52])
def test_actions_of_the_wrong_shape_are_refused(actions):
    (vector := VectorEnv(3)).reset()
    with pytest.raises(ValueError, match=r"actions must be whole numbers of shape \(3,\)"):
        vector.step(actions)


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_goes_on_as_the_original_does(twin_of):
    vector = VectorEnv(5, seed=3, bots=[Steady(), None, None, Random()])
    step = vector.reset()
    for _ in range(40):
        step = vector.step(step.legal.argmax(1))
    twin = twin_of(vector)
    for _ in range(60):
        actions = step.legal.argmax(1)
        step, twins = vector.step(actions), twin.step(actions)
        assert np.array_equal(step.observations, twins.observations)
        assert np.array_equal(step.payoffs, twins.payoffs)
    assert list(twin.boards) == list(vector.boards)


def test_no_seed_means_random_deals():
    one, other = VectorEnv(2, seed=None), VectorEnv(2, seed=None)
    assert len({vector.reset().observations.tobytes() for vector in (one, one, other)}) == 3
    assert np.array_equal(one.reset(seed=5).observations, one.reset().observations)
    assert Table.from_seed(None).view().hand != Table.from_seed(None).view().hand
    first, second = (play_boards([Steady()] * 4, 1, seed=None).games for _ in range(2))
    assert first[0].deal == first[3].deal != second[0].deal


def test_pettingzoos_state_has_every_hand():
    game = env()
    game.reset(seed=1)
    rows = game.state().reshape(4, OBSERVATION_SIZE)
    held = [[CARDS[card] for card in np.flatnonzero(row[layout.HAND : layout.TURN_UP])] for row in rows]
    assert held == [deal_board("1", 1).hand(seat) for seat in Seat]
    for agent in game.agent_iter():
        seen, _, is_over, _, _ = game.last()
        game.step(None if is_over else game.action_space(agent).sample(seen["action_mask"]))
        assert game.state() in game.state_space


# PettingZoo excuses only its own games, by name, from these warnings about an observation with a mask.
@pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent"
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pettingzoos_own_tests_pass():
    from pettingzoo.test import api_test, seed_test

    api_test(env(), num_cycles=300)
    seed_test(env, num_cycles=300)
