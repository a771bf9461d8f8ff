import numpy as np
import pytest
from scipy import stats

from arena.analysis.ratings import fit
from arena.analysis.ratings.fit import MIN_BOARDS, fit_ratings
from arena.analysis.ratings.sittings import Sittings

# By entrant id. Multiples of three keep the expected scores whole.
STRENGTH = np.array([0, 9, 3, 0, -3, -6, 12, 6, -9])


def sittings_at(tables, noise=0, seed=0):
    """Each chair scores what the model expects of four games, plus luck that sums to zero."""
    entrants = np.array(tables, dtype=np.int64).reshape(-1, 4)
    own = STRENGTH[entrants]
    luck = np.random.default_rng(seed).integers(-noise, noise + 1, entrants.shape)
    scores = 4 * (own - (own.sum(axis=1, keepdims=True) - own) // 3) + luck - np.roll(luck, 1, axis=1)
    boards = np.arange(1, len(entrants) + 1)
    return Sittings(boards, entrants, scores, np.zeros_like(scores), np.zeros_like(scores), 0 * boards)


def true_ratings(count):
    field = STRENGTH[1 : count + 1]
    return field - (field.sum() - field) / (count - 1)


def test_four_entrants_get_their_mean_total_and_its_textbook_interval():
    sittings = sittings_at([[1, 2, 3, 4]] * 50, noise=40)
    sittings.penalties[::7, 2] = -30
    totals = (sittings.scores + sittings.penalties) / 4
    ratings = fit_ratings(sittings)
    assert ratings.score == pytest.approx(totals.mean(axis=0))
    assert [ratings.margin(place) for place in range(4)] == pytest.approx(
        stats.t.ppf(0.975, 49) * stats.sem(totals)
    )


def test_uneven_tables_do_not_bias_the_ratings():
    ratings = fit_ratings(
        sittings_at([[1, 2, 3, 6]] * 40 + [[2, 3, 4, 5]] * 3 + [[1, 4, 5, 6], [1, 2, 4, 5]])
    )
    assert ratings.score == pytest.approx(true_ratings(6))


@pytest.mark.parametrize(
    ("count", "tables"), [(2, [[1, 1, 2, 2], [1, 2, 1, 2]]), (3, [[1, 1, 2, 3], [1, 2, 2, 3], [1, 2, 3, 3]])]
)
def test_copies_that_fill_a_table_are_one_entrant(count, tables):
    ratings = fit_ratings(sittings_at(tables * 10))
    assert ratings.score == pytest.approx(true_ratings(count))
    assert list(ratings.boards) == [10 * len(tables)] * count


def test_an_unranked_entrant_is_no_part_of_the_field():
    ratings = fit_ratings(sittings_at([[1, 2, 3, 4], [1, 2, 3, 5]] * 10), unranked=[5])
    assert ratings.score[:4] == pytest.approx(true_ratings(4))


def test_intervals_cover_the_truth_nineteen_times_in_twenty():
    tables = [[1, 2, 3, 4]] * 30 + [[2, 3, 4, 5], [1, 2, 4, 5], [1, 3, 4, 5]] * 10
    fits = [fit_ratings(sittings_at(tables, noise=40, seed=seed)) for seed in range(300)]
    covered = [abs(fit.score - true_ratings(5)) <= [fit.margin(place) for place in range(5)] for fit in fits]
    assert 0.93 < np.mean(covered) < 0.97


def test_groups_that_have_not_met_get_no_intervals():
    ratings = fit_ratings(sittings_at([[1, 2, 3, 4], [5, 6, 7, 8]] * 20, noise=10))
    assert not ratings.is_linked
    assert [ratings.margin(place) for place in range(8)] == [None] * 8


def test_no_boards_rate_nobody():
    assert len(fit_ratings(sittings_at([])).ids) == 0


@pytest.mark.parametrize("boards", [1, MIN_BOARDS - 1, MIN_BOARDS])
def test_too_few_boards_give_a_score_but_no_interval(boards):
    ratings = fit_ratings(sittings_at([[1, 2, 3, 4]] * boards, noise=10))
    assert np.isfinite(ratings.score).all()
    assert (ratings.margin(0) is None) == (boards < MIN_BOARDS)


def test_a_field_too_large_for_dense_matrices_gets_the_same_ratings(monkeypatch):
    rng = np.random.default_rng(0)
    tables = [[*rng.choice(5, 4, replace=False)] for _ in range(600)] + [[5, 6, 7, 8]] * 20
    sittings, options = sittings_at(tables, noise=10), {"anchors": [1, 2], "wanted": [0, 1, 4]}
    dense = fit_ratings(sittings, **options)
    monkeypatch.setattr(fit, "MOST_DENSE", 0)
    sparse = fit_ratings(sittings, **options)
    assert (dense.is_linked, sparse.is_linked, list(sparse.ids)) == (True, True, [0, 1, 4])
    assert sparse.score == pytest.approx(dense.score)
    assert sparse.covariance == pytest.approx(dense.covariance)
    assert not fit_ratings(sittings, anchors=[1, 2], wanted=[4, 5]).is_linked
