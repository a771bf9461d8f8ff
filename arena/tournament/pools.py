"""Chooses where blocks are played."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from typing import NamedTuple

from arena.bots.usage import cores
from arena.errors import missing_extra
from arena.tournament.conditions import Conditions
from arena.tournament.jobs import Pool
from arena.tournament.local_pool import LocalPool


class Machines(NamedTuple):
    workers: int | None = None
    scheduler: str | None = None

    def settle(self, conditions: Conditions, notice: Callable[[str], None]) -> Conditions:
        """Turns the sandbox on or off. A cluster's workers must have it unless they are told not to."""
        if self.scheduler is None:
            return conditions.settled(notice)
        return replace(conditions, sandbox="off" if conditions.sandbox == "off" else "on")


@contextmanager
def open_pool(
    machines: Machines, notice: Callable[[str], None], is_background: bool = False
) -> Iterator[Pool]:
    if machines.scheduler is None:
        with LocalPool(machines.workers or cores(), is_background) as pool:
            yield pool
        return
    if not find_spec("distributed"):
        raise missing_extra("--scheduler", "cluster")
    from arena.tournament.cluster_pool import open_cluster

    with open_cluster(machines.scheduler, machines.workers, notice) as cluster:
        yield cluster
