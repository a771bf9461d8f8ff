"""Chooses where blocks are played."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from arena.bots.usage import cores
from arena.tournament.jobs import Pool
from arena.tournament.local_pool import LocalPool


class Machines(NamedTuple):
    workers: int | None = None


@contextmanager
def open_pool(machines: Machines, is_background: bool = False) -> Iterator[Pool]:
    with LocalPool(machines.workers or cores(), is_background) as pool:
        yield pool
