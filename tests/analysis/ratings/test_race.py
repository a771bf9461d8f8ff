"""Staged play, where the truth is known. `scripts/bench statistics` has the full trials."""

import numpy as np
import pytest

from scripts.benchmarks import staged
from scripts.benchmarks.played import real_results


@pytest.fixture(scope="module")
def luck():
    results = real_results(300)
    return results - results.mean(axis=0)


@pytest.mark.slow
def test_staged_play_is_honest_and_spends_little_on_the_losers(luck):
    rng, trials, shares = np.random.default_rng(0), [], []
    for _ in range(60):
        field = staged.Field(np.append(rng.normal(0, 1, 12), 0), luck)
        table = staged.staged_standings(rng, field, 2, 1_000)
        trials.append(staged.judged(table, field, 2))
        shares.append(table.standings[-1].games / table.standings[0].games)
        assert table.boards <= 3_000
        assert table.open_places == [] or table.boards == 3_000
        for place in table.settled_places:
            assert table.standings[place - 1].rank_range == str(place)
    mean = staged.Trial(*np.mean(trials, axis=0))
    assert mean.covered >= 0.93
    assert mean.wrongly_settled <= 0.05 * mean.settled > 0
    assert np.median(shares) < 0.2


@pytest.mark.parametrize(("is_run_off", "budget"), [(False, 1_000), (True, 4_000)])
def test_a_tie_lower_down_does_not_keep_the_boards_from_first_place(luck, is_run_off, budget):
    """A run-off needs more boards here, since the bots that fell each play alone."""
    rng, field = np.random.default_rng(0), staged.Field(np.array([6, 4, -4, -4, 0]), luck)
    tables = [staged.staged_standings(rng, field, 3, budget, is_run_off) for _ in range(20)]
    assert all(table.settled_places[:2] == [1, 2] for table in tables)


@pytest.mark.slow
def test_equal_bots_are_seldom_separated(luck):
    rng, equals = np.random.default_rng(0), staged.Field(np.zeros(3), luck)
    assert sum(bool(staged.staged_standings(rng, equals, 1, 2_000).settled_places) for _ in range(100)) <= 5
