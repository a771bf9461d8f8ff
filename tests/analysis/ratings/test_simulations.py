"""A short run of the simulations behind `scripts/bench statistics`."""

import numpy as np
import pytest

from arena.analysis.ratings.sequential import FIRST_LOOK, Verdict, judge
from scripts.benchmarks.played import real_results
from scripts.benchmarks.simulation import coverage, fixed_size, level_differences, stopping

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def results():
    return real_results(200)


@pytest.mark.parametrize(("entrants", "boards", "runs"), [(4, 100, 600), (20, 60, 150)])
def test_intervals_cover_the_truth(results, entrants, boards, runs):
    held = coverage(results, entrants, boards, runs)
    assert 0.93 <= held.ratings <= 0.97
    assert 0.93 <= held.head_to_head <= 0.97
    assert held.rank_ranges >= 0.95


def test_equal_bots_are_seldom_called_different(results):
    for name, differences in level_differences(results).items():
        ends = stopping(differences, 400, margin=0)
        assert ends.better + ends.worse <= 0.05, name


@pytest.mark.parametrize("gap", [0.75, 2])
def test_stopping_early_needs_fewer_boards_than_a_fixed_size(results, gap):
    differences = level_differences(results)["real boards"] + gap
    ends = stopping(differences, 200)
    assert ends.better > 0.95
    assert ends.boards < fixed_size(differences, ends.better, 200)


def test_a_rare_heavy_loss_is_seldom_called_equal():
    assert stopping(np.repeat([-36.0, 0], [1, 143]), 400).equal <= 0.05


def test_the_verdict_does_not_depend_on_how_many_later_boards_are_in(results):
    differences = np.random.default_rng(0).choice(level_differences(results)["real boards"], 9_000) + 1
    final = judge(differences, 0.25, 6)
    assert final.verdict is Verdict.BETTER
    assert final.boards > FIRST_LOOK
    assert judge(differences[: final.boards], 0.25, 6) == final
    assert judge(differences[: final.boards - 1], 0.25, 6).verdict is Verdict.UNDECIDED
