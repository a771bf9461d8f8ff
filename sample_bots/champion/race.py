"""Tries some choices in more and more worlds, for as long as another look is worth its time."""

from collections.abc import Callable
from math import sqrt
from statistics import NormalDist

import numpy as np

from sample_bots.champion.table import Integers, Reals

_NORMAL = NormalDist()
# Worlds from one chain are alike, so a mean is less sure than their number suggests.
_LIKENESS = 1.4


def race(
    impressions: Reals, worth_in_worlds: int, rounds: int, price: float, trial: Callable[[Integers], Reals]
) -> tuple[int, float]:
    """The best choice, or of equals the first, and the pence that it earned in the mean.

    `trial` gives the pence of the choices still running, by choice and world, in some fresh worlds.
    `impressions` are what the choices were thought to earn beforehand, and count as so many worlds.
    A choice drops out when it cannot be expected to gain `price` for each further world.
    """
    running = np.arange(len(impressions))
    earned = np.empty((len(running), 0))
    for _ in range(rounds):
        earned = np.hstack([earned, trial(running)])
        worlds = earned.shape[1]
        means = (earned.sum(axis=1) + worth_in_worlds * impressions[running]) / (worlds + worth_in_worlds)
        leader = int(means.argmax())
        best = int(running[leader]), float(earned[leader].mean())
        errors = _LIKENESS * (earned - earned[leader]).std(axis=1) / sqrt(worlds + worth_in_worlds)
        hopes = np.array(list(map(_hope, means[leader] - means, errors)))
        stays = hopes > price * worlds
        stays[leader] = True
        running, earned = running[stays], earned[stays]
        if len(running) == 1:
            break
    return best


def _hope(behind: float, error: float) -> float:
    """What would be gained, in the mean, by knowing whether a choice that seems behind really is."""
    if error == 0:
        return 0.0
    return error * _NORMAL.pdf(behind / error) - behind * _NORMAL.cdf(-behind / error)
