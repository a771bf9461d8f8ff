"""Each version's rating by one round's boards alone."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from arena.analysis.ratings.fit import tidy
from arena.analysis.ratings.methods import GauntletMethod, RatingMethod
from arena.analysis.ratings.sittings import load_sittings
from arena.records.record import LEGS, EntrantRole
from arena.records.store import Store
from arena.tournament.kinds.run import Run
from arena.tournament.stages import all_series

_MOST_KEPT = 2_000  # rounds


class RoundRating(NamedTuple):
    games: int
    score: float
    margin: float | None


class RoundRatings:
    """Keeps what it has fitted, until the round has more boards."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[int, dict[int, RoundRating]]] = {}  # by the round's first board

    def of(self, store: Store, round_: Mapping[str, Any], boards_played: int) -> dict[int, RoundRating]:
        """By entrant. `round_` is a published round, or all the stages of a final as one."""
        first = round_["first_board"]
        fitted_on, ratings = self._kept.get(first, (0, {}))
        if fitted_on != boards_played:
            ratings = _fit(store, round_)
            self._kept[first] = boards_played, ratings
            if len(self._kept) > _MOST_KEPT:
                self._kept.pop(min(self._kept), None)
        return ratings


def _fit(store: Store, round_: Mapping[str, Any]) -> dict[int, RoundRating]:
    sittings = load_sittings(store, range(round_["first_board"], round_["last_board"] + 1))
    method = GauntletMethod(companions=()) if round_["companions"] else RatingMethod()
    if round_["run_off"]:
        finals = all_series(store.stages())
        method = Run(store).rating_method(next(f for f in finals if round_["first_board"] in f.boards))
    substitutes, house = store.with_role(EntrantRole.SUBSTITUTE), store.with_role(EntrantRole.HOUSE)
    ratings = method.rate(sittings, substitutes, house, sittings.who_played())
    return {
        entrant: RoundRating(
            games=LEGS * int(ratings.boards[place]),
            score=tidy(ratings.score[place]),
            margin=ratings.margin(place, is_staged=bool(round_["places"])),
        )
        for place, entrant in enumerate(ratings.ids.tolist())
    }
