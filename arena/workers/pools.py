"""Chooses where blocks are played."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

from arena.compilation import NOT_COMPILED, is_compiled
from arena.errors import missing_extra
from arena.referee.conditions import PlayConditions
from arena.workers.jobs import Pool
from arena.workers.local_pool import LocalPool, usual_workers


class Machines(NamedTuple):
    """Where to play: on this machine, or on the cluster of a scheduler."""

    workers: int | None = None
    scheduler: str | None = None

    def settle(self, conditions: PlayConditions, notice: Callable[[str], None]) -> PlayConditions:
        """Turns the sandbox on or off. A cluster's workers must have it unless they are told not to."""
        if self.scheduler is None:
            return conditions.settled(notice)
        return replace(conditions, sandbox="off" if conditions.sandbox == "off" else "on")


@cache  # a server opens a pool for every round, and need say it only once
def _mention_speed(notice: Callable[[str], None]) -> None:
    if not is_compiled() and os.environ.get("ARENA_COMPILE") != "no":
        notice(NOT_COMPILED)


@contextmanager
def open_pool(
    machines: Machines, notice: Callable[[str], None], is_background: bool = False
) -> Iterator[Pool]:
    if machines.scheduler is None:
        _mention_speed(notice)
        with LocalPool(machines.workers or usual_workers(), is_background) as pool:
            yield pool
        return
    if not find_spec("distributed"):
        raise missing_extra("--scheduler", "cluster")
    from arena.workers.cluster.pool import open_cluster

    with open_cluster(machines.scheduler, machines.workers, notice) as cluster:
        yield cluster
