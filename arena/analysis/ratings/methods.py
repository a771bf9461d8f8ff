"""How sittings become ratings, and ratings a race. A run chooses its method, in `Run.rating_method`."""

from collections.abc import Collection, Sequence

from arena.analysis.ratings.fit import Ratings, fit_ratings
from arena.analysis.ratings.race import Race
from arena.analysis.ratings.sittings import Sittings


class RatingMethod:
    """That of a round-robin, in which the entrants meet each other and every chair counts."""

    def rate(
        self, sittings: Sittings, unranked: Collection[int], anchors: Collection[int], wanted: Collection[int]
    ) -> Ratings:
        return fit_ratings(sittings, unranked, anchors, wanted)

    def race(self, ratings: Ratings, entrants: Sequence[int], places: int) -> Race:
        return Race(ratings, entrants, places)
