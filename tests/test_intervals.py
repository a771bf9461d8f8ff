from math import inf

import pytest
from scipy import stats

from arena.intervals import half_width_of_mean

VALUES = [3.0, -1.5, 0.25, 0.0, 0.0, 7.0]


def test_the_interval_of_a_mean_is_students():
    expected = stats.ttest_1samp(VALUES, 0).confidence_interval()
    assert half_width_of_mean(VALUES) == pytest.approx((expected.high - expected.low) / 2)


def test_only_the_informative_values_count_as_degrees_of_freedom():
    assert half_width_of_mean(VALUES, informative=4) == pytest.approx(
        stats.t.ppf(0.975, 3) * stats.sem(VALUES)
    )


def test_one_value_bounds_nothing():
    assert half_width_of_mean([2.0]) == inf
