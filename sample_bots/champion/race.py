"""Spends a fixed number of worlds, at most, on finding the best of some choices."""

from collections.abc import Callable

import numpy as np

from sample_bots.champion.table import Integers, Reals

# A choice drops out when it is this many standard errors behind. It is wide, as a chain's worlds are alike.
_ERRORS_BEHIND = 3.5


def race(choices: int, rounds: int, trial: Callable[[Integers], Reals]) -> tuple[int, float]:
    """The best choice, or of equals the first, and its mean.

    `trial` gives the earnings of the choices still running, by choice and world, in some fresh worlds.
    """
    running = np.arange(choices)
    earned = np.empty((choices, 0))
    for _ in range(rounds):
        earned = np.hstack([earned, trial(running)])
        means = earned.mean(axis=1)
        leader = int(means.argmax())
        best = int(running[leader]), float(means[leader])
        errors = (earned - earned[leader]).std(axis=1) / np.sqrt(earned.shape[1])
        stays = means[leader] - means < _ERRORS_BEHIND * errors
        stays[leader] = True
        running, earned = running[stays], earned[stays]
        if len(running) == 1:
            break
    return best
