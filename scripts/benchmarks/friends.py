"""Whether friends can win a final for a weaker team. `statistics` includes this."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.analysis.ratings.sittings import Floats
from benchmarks.measure import Row
from benchmarks.staged import Field, Plot, staged_standings

SIZES, BUDGET_EACH, TRIALS = (4, 8, 30), 2_000, 100
PAL, BEST, FRIEND, OTHER_FRIEND = range(4)
MUCH, SOME, LITTLE = 30.0, 8.0, 2.0  # pence a game
GIFTS = {
    "gives much": Plot([FRIEND], MUCH),
    "gives some": Plot([FRIEND], SOME),
    "gives little": Plot([FRIEND], LITTLE),
    "gives much from stage 2": Plot([FRIEND], MUCH, first_stage=2),
    "gives little from stage 2": Plot([FRIEND], LITTLE, first_stage=2),
    "gives much from stage 3": Plot([FRIEND], MUCH, first_stage=3),
    "two give much": Plot([FRIEND, OTHER_FRIEND], MUCH),
    "two give little from stage 2": Plot([FRIEND, OTHER_FRIEND], LITTLE / 2, first_stage=2),
}
ATTACKS = {
    "attacks the favourite hard": Plot([FRIEND], MUCH, victim=BEST),
    "attacks the favourite somewhat": Plot([FRIEND], SOME, victim=BEST),
    "attacks the favourite a little": Plot([FRIEND], LITTLE, victim=BEST),
}


class Final(NamedTuple):
    size: int
    places: int
    plot: Plot | None


def friend_rows(luck: Floats) -> Iterator[Row]:
    for size in SIZES:
        for places in (1, 3):
            for name, plot in (GIFTS | ATTACKS).items():
                wins = wins_of_the_pal(luck, Final(size, places, plot), TRIALS)
                row = Row(f"{size} teams, --settle {places}, {name}: the pal wins", f"{wins} of {TRIALS}")
                if name in GIFTS:
                    row = row._replace(target="at most 5%", is_met=wins <= 0.05 * TRIALS)
                yield row


def wins_of_the_pal(luck: Floats, final: Final, trials: int, seed: int = 0) -> int:
    """The pal is a penny weaker than the best team. It and its friends are the next best."""
    rng = np.random.default_rng([seed, final.size, final.places])
    wins = 0
    for _ in range(trials):
        strength = np.sort(rng.normal(0, 1, final.size))[::-1]
        pal = strength[0]
        strength[[PAL, BEST, FRIEND]] = pal, pal + 1, pal
        if final.plot:
            strength[list(final.plot.friends)] = pal
        field = Field(np.append(strength, 0), luck, plot=final.plot)
        table = staged_standings(rng, field, final.places, BUDGET_EACH)
        wins += table.standings[0].name == str(PAL)
    return wins
