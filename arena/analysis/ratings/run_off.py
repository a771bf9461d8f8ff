"""The run-off: staged play in which games that could have been thrown decide no leading place.

To give pence to a friend, a bot must lose them, so it falls behind. `docs/ratings.md` gives the method.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from arena.analysis.ratings.differences import Differences, Pairs
from arena.analysis.ratings.fit import MIN_BOARDS, SEPARATED, Ratings, fit_ratings
from arena.analysis.ratings.margins import Margins
from arena.analysis.ratings.methods import RatingMethod
from arena.analysis.ratings.race import CLOSE, Race
from arena.analysis.ratings.sittings import Integers, Sittings
from arena.analysis.ratings.tiers import fit_in_tiers
from arena.records.wording import counted, listed

# To be far behind is to trail by this much: 2 pence a game, at the usual stakes.
_FAR_UNITS = 1 / 3
# A leader is measured against the lucky who went on, and the unlucky who dropped out. In simulation, three
# standard errors left too little room for that.
_RATING_ERRORS = 4.0
# The tiers of tables, the most trusted first. The last two have bots that fell in that stage.
_LATER_STAGES, _FIRST_STAGE, _ONE_FELL, _SEVERAL_FELL = range(4)
_MOST_NAMED = 5


@dataclass(frozen=True)
class RunOffRatings(Ratings):
    house: Collection[int]
    fallen: Collection[int]
    tested: Collection[int]  # those with games that count, after the first stage
    pushed_out: Collection[int]  # those whose ratings rest on tables at which another bot fell
    best_tier_boards: Integers

    @property
    def deciding_boards(self) -> Integers:
        return self.best_tier_boards

    def _level(self, is_staged: bool) -> float:
        return float(ndtr(_RATING_ERRORS))


class RunOff(RatingMethod):
    """Rates a series whose stages have these boards, and which is to settle so many places."""

    def __init__(self, stages: Sequence[range], places: int, unit: int) -> None:
        self._stages = stages
        self._places = places
        self._far = _FAR_UNITS * unit

    def rate(
        self, sittings: Sittings, unranked: Collection[int], anchors: Collection[int], wanted: Collection[int]
    ) -> RunOffRatings:
        house = {*unranked, *anchors}
        seated = sittings.entrants
        tiers = np.full(len(sittings), _LATER_STAGES)
        tiers[sittings.board < self._stages[0].stop] = _FIRST_STAGE
        fallen: set[int] = set()
        for boards in self._stages:
            in_stage = (sittings.board >= boards.start) & (sittings.board < boards.stop)
            fell = self._who_fell(sittings[in_stage], house)
            fallen.update(fell)
            if fell:
                at_table = (np.isin(seated, fell) & sittings.is_first_copy()).sum(axis=1)
                tiers[in_stage & (at_table == 1)] = _ONE_FELL
                tiers[in_stage & (at_table > 1)] = _SEVERAL_FELL
        _demote_thin_evidence(seated, tiers)

        fit = fit_in_tiers(sittings, tiers, unranked, anchors, wanted)
        boards_played = np.bincount(seated[sittings.is_first_copy()])
        fairly_rated = _who_sat(seated[tiers < _ONE_FELL]) | (fallen & _who_sat(seated[tiers == _ONE_FELL]))
        return RunOffRatings(
            **vars(replace(fit, boards=boards_played[fit.ids])),
            house=house,
            fallen=fallen,
            tested=_who_sat(seated[tiers == _LATER_STAGES]),
            pushed_out=sittings.who_played() - fairly_rated,
            best_tier_boards=fit.boards,
        )

    def _who_fell(self, stage: Sittings, house: set[int]) -> list[int]:
        """Those that were far behind in this stage's games, by more than luck."""
        entrants = sorted(stage.who_played() - house)
        if len(entrants) < 2:
            return []
        ratings = fit_ratings(stage, anchors=entrants, wanted=entrants)
        order = _best_first(ratings, entrants)
        # A gift can lift the best bot, so the yardstick is the middle one.
        yardstick = (len(order) - 1) // 2
        differences = _differences(ratings, order)
        is_far = differences.gap[yardstick] > self._far
        is_clear = differences.is_ahead(ndtr(SEPARATED))[yardstick]
        return [order[place] for place in np.flatnonzero(is_far & is_clear).tolist()]

    def race(self, ratings: Ratings, entrants: Sequence[int], places: int) -> Race:
        return _RunOffRace(_own(ratings), entrants, places)

    def margins(self, ratings: Ratings, places: Sequence[int]) -> Margins:
        own = _own(ratings)
        order = [entrant for entrant in own.ids[list(places)].tolist() if entrant not in own.house]
        return Margins(own, places, _unproven(own, order, self._places))

    def against(self, names: Mapping[int, str], anchors: Collection[int]) -> str:
        if anchors:
            return super().against(names, anchors)
        return "the rest of this field, with the leaders measured in the later stages"

    def caveats(self, sittings: Sittings, ratings: Ratings, names: Mapping[int, str]) -> list[str]:
        fallen = sorted(names[entrant] for entrant in _own(ratings).fallen)
        if not fallen:
            return []
        who = listed(fallen) if len(fallen) <= _MOST_NAMED else counted(len(fallen), "bot")
        return [f"The games in which {who} fell far behind settle no leading place."]


class _RunOffRace(Race):
    def __init__(self, ratings: RunOffRatings, entrants: Sequence[int], places: int) -> None:
        self._ratings = ratings
        self._order = _best_first(ratings, entrants)
        super().__init__(ratings, entrants, places, _unproven(ratings, self._order, places))
        # A stage is sized by the boards that its bots have had, without those that did not count.
        for entrant, boards in zip(ratings.ids.tolist(), ratings.deciding_boards.tolist(), strict=True):
            if entrant not in ratings.tested:
                self._boards[entrant] = boards

    def next_stage(self, boards_left: int) -> tuple[list[int], int] | None:
        """A house bot joins them, so that bots in different stages can be compared through it."""
        contenders, fallen = self.contenders, self._ratings.fallen
        if boards_left <= 0 or not contenders:
            return None
        first_in_turn = min(contenders, key=self._turn)
        if first_in_turn in fallen:
            playing = [first_in_turn]  # it never meets an entrant again
        else:
            playing = [e for e in contenders if e not in fallen and not self.are_separated(e, first_in_turn)]
        boards = max(self._stage_boards(playing, len(playing) + 1, boards_left), MIN_BOARDS)
        return playing, min(boards, boards_left)

    def _turn(self, entrant: int) -> tuple[int, int]:
        """Those with the fewest boards that count go first, and a higher place deserves more boards."""
        ratings = self._ratings
        rank = self._order.index(entrant) + 1 if entrant in self._order else 0
        if entrant not in ratings.tested:
            return 0, rank
        boards = int(ratings.deciding_boards[np.searchsorted(ratings.ids, entrant)])
        return rank * boards, rank


def _unproven(ratings: RunOffRatings, order: list[int], places: int) -> Pairs:
    """Each leader, paired with those that it has yet to beat in games that count."""
    is_ahead = _differences(ratings, order).is_ahead(ndtr(CLOSE))
    pairs = []
    for place, leader in enumerate(order[:places]):
        pairs += [(leader, entrant) for entrant in order if entrant in ratings.pushed_out]
        below = place + 1
        if below == len(order) or (leader in ratings.tested and order[below] in ratings.tested):
            continue
        # The leader's rating may be a gift, so its rivals are the next bot and all that are close to that.
        pairs += [(leader, order[rival]) for rival in range(below, len(order)) if not is_ahead[below, rival]]
    return pairs


def _demote_thin_evidence(seated: Integers, tiers: Integers) -> None:
    """A bot's rating must not rest on a handful of boards, so such tables go down a tier."""
    for tier in (_LATER_STAGES, _FIRST_STAGE, _ONE_FELL):
        while True:
            in_tier = tiers == tier
            seats = np.bincount(seated[in_tier].ravel(), minlength=seated.max(initial=0) + 1)
            is_thin = in_tier & (seats[seated] < MIN_BOARDS).any(axis=1)
            if not is_thin.any():
                break
            tiers[is_thin] += 1


def _own(ratings: Ratings) -> RunOffRatings:
    assert isinstance(ratings, RunOffRatings)
    return ratings


def _differences(ratings: Ratings, entrants: Sequence[int]) -> Differences:
    return Differences(ratings, np.searchsorted(ratings.ids, entrants).tolist())


def _who_sat(seated: Integers) -> set[int]:
    return set(np.flatnonzero(np.bincount(seated.ravel())).tolist())


def _best_first(ratings: Ratings, entrants: Sequence[int]) -> list[int]:
    """Those of them that have a rating."""
    score = dict(zip(ratings.ids.tolist(), np.round(ratings.score, 10).tolist(), strict=True))
    return sorted((entrant for entrant in entrants if entrant in score), key=lambda entrant: -score[entrant])
