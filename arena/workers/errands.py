"""Keeps a pool busy with jobs that do not depend on each other."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar, cast

from arena.errors import ArenaError
from arena.processes import Lost
from arena.workers.jobs import Job, Outcome, Pool, Refused

MAX_LOSSES_IN_A_ROW = 3
POLL_SECONDS = 0.25
_Job = TypeVar("_Job", bound=Job)


def outcomes(
    pool: Pool,
    jobs: Iterable[_Job],
    waiting: Callable[[], None] = lambda: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Iterator[tuple[_Job, Outcome]]:
    """Each job as it ends. One that the arena loses is done again, and one that is refused stops them all."""
    unsent, losses = iter(jobs), 0
    while not should_stop():
        while len(pool.running) < pool.size and (job := next(unsent, None)):
            pool.submit(job)
        if not pool.running:
            return
        for ended, outcome in pool.collect(POLL_SECONDS):
            if isinstance(outcome, Refused):
                raise ArenaError(outcome.reason)
            losses = losses + 1 if isinstance(outcome, Lost) else 0
            if not isinstance(outcome, Lost):
                yield cast(_Job, ended), outcome
            elif losses < MAX_LOSSES_IN_A_ROW * pool.size:
                pool.submit(ended)
            else:
                raise ArenaError(f"the arena keeps failing, and no bot is to blame: {outcome.reason}")
        waiting()
