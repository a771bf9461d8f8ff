"""Searches with CMA-ES. Each generation of values plays the same new deals, so that luck cancels.

`docs/tuning.md` gives the reasons for its shape.
"""

from collections.abc import Callable, Sequence
from hashlib import sha256

import numpy as np
from cmaes import CMA

from arena.analysis.ratings.sittings import Floats
from arena.bots.packaging.package import Param
from arena.tuning.ranges import Range
from arena.tuning.trials import Values

_FIRST_STEP = 0.3  # of each range
# Fewer games than this for each trial, and too much of the time would go in starting processes.
_GAMES_WORTH_A_START = 1_000
_FEWEST_GENERATIONS = 4
# Coarse differences show in a few games, so the last generation plays this many times as many as the first.
_GROWTH = 5

# Takes some sets of values, a generation's number, and the games for each. Returns their means.
Play = Callable[[Sequence[Values], int, int], Sequence[float]]


def search(ranges: Sequence[Range], start: Values, games: int, secret: str, play: Play) -> dict[str, Param]:
    """The same secret and results give the same trials, which is how a stopped search is resumed."""

    def values_at(point: Floats) -> dict[str, Param]:
        return {r.key: r.value_at(share) for r, share in zip(ranges, point.clip(0, 1), strict=True)}

    population = 8 + 2 * min(len(ranges) // 2, 8)
    most = 8 + 3 * len(ranges)
    generations = int(np.clip(games // (population * _GAMES_WORTH_A_START), _FEWEST_GENERATIONS, most))
    optimiser = CMA(
        np.array([r.share_of(float(start[r.key])) for r in ranges]).clip(0.15, 0.85),
        _FIRST_STEP,
        bounds=np.array([[0.0, 1.0]] * len(ranges)),
        seed=int.from_bytes(sha256(secret.encode()).digest()[:4], "big"),
        population_size=population,
    )
    shares, centres = np.linspace(1, _GROWTH, generations), []
    for generation, share in enumerate(shares / shares.sum()):
        points = [optimiser.ask() for _ in range(population)]
        means = play(
            [values_at(point) for point in points], generation, max(1, int(share * games / population))
        )
        optimiser.tell([(point, -mean) for point, mean in zip(points, means, strict=True)])
        centres.append(optimiser.mean.copy())
    # The best single trial is mostly the luckiest. The mean of the last few centres is much steadier.
    return values_at(np.mean(centres[-max(1, generations // 4) :], axis=0))
