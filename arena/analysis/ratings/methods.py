"""How sittings become ratings, and ratings a race. A run chooses its method, in `Run.rating_method`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from arena.analysis.ratings.fit import Ratings, fit_ratings
from arena.analysis.ratings.margins import Margins, duplicate_gain
from arena.analysis.ratings.paired import PairedMargins, PlainMeans, plain_means
from arena.analysis.ratings.paired_race import PairedRace
from arena.analysis.ratings.race import Race
from arena.analysis.ratings.sittings import Floats, Sittings
from arena.records.wording import counted, listed

_MOST_NAMED = 3


class Contest(Protocol):
    """What staged play needs to know of the leading places."""

    @property
    def settled(self) -> dict[int, int]: ...

    @property
    def too_close(self) -> list[int]: ...

    def next_stage(self, boards_left: int) -> tuple[list[int], int] | None: ...


class RatingMethod:
    """That of a round-robin, in which the entrants meet each other and every chair counts."""

    rated_chairs = slice(0, 4)
    companions: Sequence[int] = ()

    def rate(
        self, sittings: Sittings, unranked: Collection[int], anchors: Collection[int], wanted: Collection[int]
    ) -> Ratings:
        return fit_ratings(sittings, unranked, anchors, wanted)

    def merit(self, ratings: Ratings) -> Floats:
        """What the ranks go by."""
        return ratings.score

    def margins(self, ratings: Ratings, places: Sequence[int]) -> Margins:
        return Margins(ratings, places)

    def race(self, ratings: Ratings, entrants: Sequence[int], places: int) -> Contest:
        return Race(ratings, entrants, places)

    def duplicate_gain(self, sittings: Sittings, ratings: Ratings) -> float | None:
        return duplicate_gain(sittings, ratings)

    def against(self, names: Mapping[int, str], anchors: Collection[int]) -> str:
        """Completes the sentence "A rating is the pence won in a game against ..."."""
        if anchors:
            return "the house bots, as measured at tables with these entries"
        return "the rest of this field"

    def caveats(self, sittings: Sittings, ratings: Ratings, names: Mapping[int, str]) -> list[str]:
        return []


@dataclass(frozen=True)
class GauntletMethod(RatingMethod):
    """Only chair 0 counts, even for a bot that is a companion too. Anchors are rated like anyone else."""

    rated_chairs = slice(0, 1)
    companions: Sequence[int]

    def rate(
        self, sittings: Sittings, unranked: Collection[int], anchors: Collection[int], wanted: Collection[int]
    ) -> Ratings:
        return plain_means(sittings, wanted)

    def merit(self, ratings: Ratings) -> Floats:
        return _own(ratings).merit

    def margins(self, ratings: Ratings, places: Sequence[int]) -> Margins:
        return PairedMargins(_own(ratings), places)

    def race(self, ratings: Ratings, entrants: Sequence[int], places: int) -> Contest:
        return PairedRace(_own(ratings), entrants, places)

    def duplicate_gain(self, sittings: Sittings, ratings: Ratings) -> float | None:
        return None

    def against(self, names: Mapping[int, str], anchors: Collection[int]) -> str:
        return listed([names[companion] for companion in self.companions])

    def caveats(self, sittings: Sittings, ratings: Ratings, names: Mapping[int, str]) -> list[str]:
        caveats = []
        for companion in dict.fromkeys(self.companions):
            faults = (sittings.faults[:, 1:] * (sittings.entrants[:, 1:] == companion)).sum(axis=1)
            if faults.any():
                affected = [
                    names[entrant] for entrant in np.unique(sittings.entrants[faults > 0, 0]).tolist()
                ]
                caveats.append(
                    f"The companion {names[companion]} had {counted(int(faults.sum()), 'fault')}, and the "
                    f"stand-in finished those games. {_whose_ratings(affected)} in part on them."
                )
        return caveats


def _own(ratings: Ratings) -> PlainMeans:
    assert isinstance(ratings, PlainMeans)
    return ratings


def _whose_ratings(names: list[str]) -> str:
    if len(names) == 1:
        return f"The rating of {names[0]} rests"
    return f"The ratings of {listed(names) if len(names) <= _MOST_NAMED else counted(len(names), 'bot')} rest"
