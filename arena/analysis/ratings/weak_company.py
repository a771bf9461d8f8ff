"""Whether the leader of a level tournament owes its place to the weakest bots."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from arena.analysis.ratings.differences import Differences
from arena.analysis.ratings.fit import Ratings, fit_ratings
from arena.analysis.ratings.sittings import Sittings
from arena.intervals import USUAL_LEVEL, half_width, level_for_tests
from arena.records.wording import interval, pence

_SHARES_LEFT_OUT = 1 / 4, 1 / 2, 3 / 4
_CHAIRS = 4


def lead_owed_to_the_weak(
    sittings: Sittings,
    ratings: Ratings,
    order: Sequence[int],
    unranked: Collection[int],
    names: Mapping[int, str],
) -> str | None:
    """Says so, if another bot leads at the tables without them. `order` has the rated bots, best first."""
    counts = {min(round(share * len(order)), len(order) - _CHAIRS) for share in _SHARES_LEFT_OUT}
    for count in sorted(count for count in counts if count > 0):
        strong, weakest = order[:-count], order[-count:]
        kept = sittings[~np.isin(sittings.entrants, weakest).any(axis=1)]
        if not set(strong) <= kept.who_played():
            return None
        without = fit_ratings(kept, unranked, wanted=strong)
        rival = int(without.ids[without.score.argmax()])
        pair = [rival, order[0]]
        places = np.searchsorted(without.ids, pair).tolist()
        if not all(without.has_interval(place) for place in places):
            return None
        now = Differences(without, places)
        before = Differences(ratings, np.searchsorted(ratings.ids, pair).tolist())
        gap, margin = now.gap[0, 1], now.half_widths(USUAL_LEVEL)[0, 1]
        # Close leaders often change places by luck. The first fit has all the games of the second, so the
        # variance of the change is the difference of theirs.
        error = np.sqrt(max(now.error[0, 1] ** 2 - before.error[0, 1] ** 2, 0))
        luck = half_width(error, now.boards[0, 1] - 1, level_for_tests(len(strong) - 1))
        if gap > 0 and gap - before.gap[0, 1] > luck:
            who = f"the {count} weakest bots" if count > 1 else f"the weakest bot, {names[weakest[0]]}"
            return (
                f"{names[order[0]]} {'would' if gap > margin else 'might'} not lead without {who}. "
                f"At the other tables, {names[rival]} is ahead of it by {pence(gap)} pence a game "
                f"({interval(gap - margin, gap + margin)})."
            )
    return None
