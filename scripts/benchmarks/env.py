"""`VectorEnv` against OpenSpiel's Skat, each on one core and with observations, and its memory."""

import random
import time
from collections.abc import Iterator

import numpy as np
import psutil
import pyspiel

from arena.env import Step, VectorEnv
from arena.env.layout import FIRST_CALL
from arena.rules import AllPass, HouseRules
from arena.sdk.practice import Table, imagine
from benchmarks.measure import MB, Bench, Row
from sample_bots.steady import Steady

GAMES, SECONDS = 1_024, 4.0


def rows(bench: Bench) -> Iterator[Row]:
    vector, rng = VectorEnv(GAMES, "bench", HouseRules(all_pass=AllPass.LAST_TRICK)), np.random.default_rng(1)
    step = vector.reset()
    ours, step = _our_rate(vector, step, rng, SECONDS)
    theirs = _skat_rate()
    yield Row("VectorEnv, steps a second", f"{ours:,.0f}")
    yield Row("OpenSpiel's Skat, steps a second", f"{theirs:,.0f}")
    yield Row("VectorEnv / Skat", f"{ours / theirs:.1f}", "at least 10", ours >= 10 * theirs)
    before = psutil.Process().memory_info().rss
    _our_rate(vector, step, rng, 5 * SECONDS)
    after = psutil.Process().memory_info().rss
    result = f"{after / before:.3f} ({after / MB:.0f} MB)"
    yield Row("Memory after six times the steps", result, "at most 1.05", after <= 1.05 * before)
    yield from _imagining()


def _our_rate(vector: VectorEnv, step: Step, rng: np.random.Generator, seconds: float) -> tuple[float, Step]:
    """Only the environment is timed, as for Skat.

    Most calls are passes, so that games have their usual length.
    """
    spent, steps = 0.0, 0
    while spent < seconds:
        chances = (0.001 + rng.random(step.legal.shape, np.float32)) * step.legal
        chances[:, FIRST_CALL] *= 20
        actions, began = chances.argmax(1), time.process_time()
        step = vector.step(actions)
        spent, steps = spent + time.process_time() - began, steps + GAMES
    return steps / spent, step


def _skat_rate() -> float:
    """A step is a player's move, with its tensor and mask. Its time includes the deals, as ours does."""
    game, rng, spent, steps = pyspiel.load_game("skat"), random.Random(1), 0.0, 0
    while spent < SECONDS:
        began, state = time.process_time(), game.new_initial_state()
        while state.is_chance_node():
            state.apply_action(rng.choice(state.legal_actions()))
        while not state.is_terminal():
            state.observation_tensor(state.current_player())
            legal = state.legal_actions()
            state.apply_action(legal[steps % len(legal)])
            steps += 1
        spent += time.process_time() - began
    return steps / spent


def _imagining() -> Iterator[Row]:
    views, steady = [], Steady()
    for table in (Table.from_seed("bench", board) for board in range(1, 11)):
        while not table.is_over:
            views.append(table.view())
            table.step(steady.decide(views[-1]))
    began = time.process_time()
    tables = [table for view in views for table in imagine(view, 100)]
    imagined = time.process_time()
    for table in tables:
        table.copy()
    yield Row("Imagined tables a second, 100 for each view", f"{len(tables) / (imagined - began):,.0f}")
    yield Row("Copies of a table a second", f"{len(tables) / (time.process_time() - imagined):,.0f}")
