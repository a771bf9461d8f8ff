"""Head to head says what the interval supports, and forecasts nothing."""

from arena.analysis.ratings.fit import fit_ratings
from arena.analysis.ratings.margins import Margins
from tests.analysis.ratings.test_ratings import sittings_at


def pairs_after(boards, noise):
    ratings = fit_ratings(sittings_at([[1, 2, 3, 4]] * boards, noise=noise))
    best_first = list((-ratings.score).argsort())
    return Margins(ratings, best_first).head_to_head(["a", "b", "c", "d"], boards)


def test_a_pair_is_separated_or_not_and_nothing_is_forecast():
    pairs = pairs_after(30, noise=100)
    assert {pair.outlook for pair in pairs if pair.low > 0} == {"yes"}
    assert {pair.outlook for pair in pairs if pair.low <= 0} == {"no: either may be better"}


def test_scripts_can_still_read_no_more_boards_as_separated():
    pairs = pairs_after(30, noise=100)
    assert [pair.more_boards == 0 for pair in pairs] == [pair.low > 0 for pair in pairs]
