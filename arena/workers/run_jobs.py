"""Keeps a pool busy with jobs that do not depend on each other."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar, cast

from arena.errors import ArenaError
from arena.processes import Losses, Lost
from arena.workers.jobs import Job, Outcome, Pool, Refused

POLL_SECONDS = 0.25
_Job = TypeVar("_Job", bound=Job)


def run_jobs(
    pool: Pool,
    jobs: Iterable[_Job],
    waiting: Callable[[], None] = lambda: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Iterator[tuple[_Job, Outcome]]:
    """Each job as it ends. One that the arena loses is done again, and one that is refused stops them all."""
    unsent = iter(jobs)
    losses = Losses()
    while not should_stop():
        idle_workers = max(0, pool.size - len(pool.running))
        for job in islice(unsent, idle_workers):
            pool.submit(job)
        if not pool.running:
            return
        for ended, outcome in pool.collect(POLL_SECONDS):
            if isinstance(outcome, Refused):
                raise ArenaError(outcome.reason)
            if isinstance(outcome, Lost):
                losses.add(outcome.reason, pool.size)
                pool.submit(ended)
            else:
                losses.reset()
                yield cast(_Job, ended), outcome
        waiting()
