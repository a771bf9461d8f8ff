"""A gauntlet's plain means and paired differences, against SciPy's t-tests."""

import numpy as np
import pytest
from scipy import stats

from arena.analysis.ratings.paired import PairedMargins, plain_means
from arena.analysis.ratings.paired_race import PairedRace
from arena.analysis.ratings.sittings import Sittings

COMPANIONS = [7, 8, 9]


def sittings_of(totals, companions=COMPANIONS):
    """`totals` has each entrant's pence over four legs, from the first board on."""
    rows = sorted(
        (board, entrant, pence) for entrant in totals for board, pence in enumerate(totals[entrant])
    )
    boards, entrants, pence = np.array(rows).T
    scores = np.column_stack([pence, -pence, 0 * pence, 0 * pence])
    chairs = np.array([[entrant, *companions] for entrant in entrants])
    return Sittings(boards + 1, chairs, scores, 0 * scores, 0 * scores, 0 * boards)


def test_a_difference_and_its_interval_are_those_of_the_boards_that_both_played():
    chance = np.random.default_rng(1)
    luck = chance.integers(-60, 60, 90)
    long, short = luck + 2 * chance.integers(0, 9, 90) + 1, luck[:40] + 2 * chance.integers(-9, 9, 40)
    ratings = plain_means(sittings_of({1: long, 2: short}), [1, 2])
    assert ratings.score.tolist() == pytest.approx([long.mean() / 4, short.mean() / 4])
    own = stats.ttest_1samp(long / 4, 0).confidence_interval()
    assert ratings.margin(0) == pytest.approx((own.high - own.low) / 2)
    (pair,) = PairedMargins(ratings, [0, 1]).head_to_head(["long", "short"], 90)
    due = stats.ttest_rel(long[:40] / 4, short / 4).confidence_interval()
    assert (pair.low, pair.high) == pytest.approx((due.low, due.high))


def test_only_the_first_chair_counts_for_a_bot_that_also_keeps_company():
    ratings = plain_means(sittings_of({1: [8] * 12, 7: [4] * 12}), [1, 7])
    assert ratings.score.tolist() == [2, 1]


def test_a_bot_that_left_after_lucky_boards_is_ranked_below_one_that_beat_it_on_them():
    ratings = plain_means(sittings_of({1: [44, 46] * 10 + [0] * 80, 2: [40] * 20}), [1, 2])
    assert ratings.score[1] > ratings.score[0]
    assert ratings.merit[0] - ratings.merit[1] == pytest.approx(5 / 4)
    assert PairedRace(ratings, [2, 1], places=1).settled == {1: 1}


def test_versions_that_differ_on_a_few_boards_are_not_separated():
    ratings = plain_means(sittings_of({1: [8] * 5 + [0] * 195, 2: [0] * 200}), [1, 2])
    (pair,) = PairedMargins(ratings, [0, 1]).head_to_head(["new", "old"], 200)
    assert pair.low < 0 < pair.difference


def test_only_the_leader_and_its_rivals_play_on_and_never_beyond_the_budget():
    totals = {1: [0, 9] * 20, 2: [-40, -50] * 20, 3: [8, 0] * 20}
    race = PairedRace(plain_means(sittings_of(totals), totals), list(totals), places=1)
    assert (race.settled, race.too_close) == ({}, [1])
    assert [race.next_stage(left) for left in (500, 35, 0)] == [([1, 3], 30), ([1, 3], 35), None]
