"""The Gymnasium environment for one seat."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from arena.env import ACTIONS, action_of, encode, gym_env
from arena.rules import AllPass, Call, HouseRules, Seat
from arena.sdk.practice import Table
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.steady import Steady

RULES = HouseRules(all_pass=AllPass.LAST_TRICK)


def test_gymnasiums_own_check_passes_with_no_warning():
    check_env(gym_env())


def test_it_plays_the_boards_of_its_seed_and_pays_the_pence_at_the_end():
    bots = [Steady(), Steady(), Bold(), Novice()]
    game = gym_env([bots[0], None, *bots[2:]], RULES)
    for board in range(1, 9):
        observation, _ = game.reset(seed=7 if board == 1 else None)
        rewards, is_over = [], False
        while not is_over:
            assert np.array_equal(observation, encode([game.view()]).observations[0])
            assert np.flatnonzero(game.action_masks()).tolist() == sorted(map(action_of, game.view().legal))
            observation, reward, is_over, _, _ = game.step(action_of(bots[1].decide(game.view())))
            rewards.append(reward)
        assert rewards[-1] == Table.from_seed(7, board, RULES).play(bots).scores[Seat.EAST]
        assert not any(rewards[:-1])


def test_the_masks_are_found_through_wrappers_and_in_copies():
    """MaskablePPO asks for them by name, through whatever it has wrapped the environment in."""
    games = gymnasium.vector.SyncVectorEnv([lambda: gymnasium.wrappers.TimeLimit(gym_env(), 99)] * 2)
    games.reset(seed=1)
    masks = np.stack(games.call("action_masks"))
    assert (masks.shape, masks.dtype) == ((2, ACTIONS), bool)
    assert np.array_equal(copy.deepcopy(games.envs[0].unwrapped).action_masks(), masks[0])


def test_an_illegal_action_costs_what_a_fault_does():
    game = gym_env(rules=RULES)
    game.reset(seed=1)
    _, reward, is_over, _, info = game.step(0)
    assert is_over
    assert "must choose a call" in info["fault"]
    assert reward == game.view().scores[Seat.NORTH] + info["penalty"] < game.view().scores[Seat.NORTH]
    with pytest.raises(gymnasium.error.ResetNeeded):
        game.step(action_of(Call.PASS))


def test_three_bots_change_places_and_hear_of_each_ending():
    seats = []

    class Listener(Novice):
        def game_over(self, view):
            seats.append(view.seat)

    game = gym_env([Listener(), Steady(), Bold()])
    for board in range(20):
        game.reset(seed=board)
        game.step(0)
    assert len(seats) == 20
    assert set(seats) == {Seat.EAST, Seat.SOUTH, Seat.WEST}


@pytest.mark.parametrize("bots", [[Steady()], [Steady()] * 4, [None, None, Steady(), Steady()]])
def test_the_bots_must_leave_just_one_seat(bots):
    with pytest.raises(ValueError, match="three bots"):
        gym_env(bots)
