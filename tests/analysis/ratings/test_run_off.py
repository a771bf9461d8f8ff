"""The run-off, where the truth is known. `scripts/bench statistics` has the full trials."""

import numpy as np
import pytest

from arena.analysis.ratings.fit import fit_ratings
from arena.analysis.ratings.run_off import RunOff
from arena.analysis.ratings.tiers import fit_in_tiers
from scripts.benchmarks.staged import Field, Plot, sittings_of, staged_standings, tables_for

PAL, BEST, FRIEND = "0", "1", 2
LUCK = np.random.default_rng(0).normal(0, 6, (1_000, 4))
LUCK -= LUCK.mean(axis=1, keepdims=True)
LUCK -= LUCK.mean(axis=0)


def field_with(plot, size=8):
    return Field(np.array([1, 2, 1, *[-1] * (size - 3), 0]), LUCK, plot=plot)


def winners(field, places=1, is_run_off=True):
    rng = np.random.default_rng(0)
    return {staged_standings(rng, field, places, 2_000, is_run_off).standings[0].name for _ in range(5)}


@pytest.mark.slow
@pytest.mark.parametrize("size", [4, 8])
@pytest.mark.parametrize(
    "plot", [Plot([FRIEND], 30), Plot([FRIEND, 3], 30), Plot([FRIEND], 30, first_stage=2)], ids=str
)
def test_a_gift_that_wins_under_the_released_rule_does_not_win_a_run_off(plot, size):
    assert PAL in winners(field_with(plot, size), places=3, is_run_off=False)
    assert winners(field_with(plot, size), places=3) == {BEST}


@pytest.mark.parametrize("size", [4, 8])
def test_a_favourite_that_a_friend_drags_down_comes_back(size):
    field = field_with(Plot([FRIEND], 30, victim=int(BEST)), size)
    assert BEST not in winners(field, is_run_off=False)
    assert winners(field) == {BEST}


def test_the_first_stage_alone_settles_nothing_however_clear():
    field = Field(np.array([20, 1, 0, 0, 0, 0]), LUCK)
    table = staged_standings(np.random.default_rng(0), field, places=1, each=20)
    assert (table.settled_places, table.open_places) == ([], [1])
    assert table.standings[0].worst_rank > 1
    assert staged_standings(np.random.default_rng(0), field, places=1, each=200).settled_places == [1]


def test_a_bot_that_fell_plays_on_only_with_the_house_bot():
    tables, entrants = tables_for(range(4), 200), [0, 1, 2, 3]
    scores = Field(np.array([9, 3, -9, -30]), LUCK).play(np.random.default_rng(0), tables)
    method = RunOff([range(200)], places=3, unit=6)
    ratings = method.rate(sittings_of(tables, scores), (), (), entrants)
    assert ratings.fallen == {2, 3}
    assert method.race(ratings, entrants, 3).next_stage(1_000)[0] == [0, 1]
    assert method.race(ratings, [2, 3], 1).next_stage(1_000)[0] == [2]


def test_a_lower_tier_places_only_the_bots_that_the_first_has_not_seen():
    rng = np.random.default_rng(0)
    fair, thrown = tables_for(range(4), 100), tables_for(range(6), 300)
    honest, plotting = field_with(None, 6), field_with(Plot([4], 30), 6)
    scores = np.concatenate([honest.play(rng, fair), plotting.play(rng, thrown)])
    sittings = sittings_of(np.concatenate([fair, thrown]), scores)
    tiered = fit_in_tiers(sittings, np.repeat([0, 1], [100, 300]), (), anchors=[3], wanted=range(6))
    alone = fit_ratings(sittings[:100], anchors=[3])
    assert tiered.score[:4] == pytest.approx(alone.score)
    assert tiered.covariance[:4, :4] == pytest.approx(alone.covariance)
    assert tiered.is_linked
    assert tiered.boards.tolist() == [100, 100, 100, 100, 200, 200]
