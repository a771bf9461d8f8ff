"""The startup check: every bot is built and started once before any game."""

from collections.abc import Callable, Iterable

from arena.bots.packaging.package import Package
from arena.errors import ArenaError
from arena.processes import Lost
from arena.referee.conditions import PlayConditions
from arena.workers.jobs import Checked, Pool, Refused, StartupCheck


def startup_problems(
    packages: Iterable[Package],
    conditions: PlayConditions,
    pool: Pool,
    start: bool = True,
    should_stop: Callable[[], bool] = lambda: False,
) -> dict[str, str]:
    """Why each bot that cannot play cannot, by content hash."""
    waiting = list({package.content_hash: package for package in reversed(list(packages))}.values())
    problems = {}
    while (waiting or pool.running) and not should_stop():
        while waiting and len(pool.running) < pool.size:
            pool.submit(StartupCheck(waiting.pop(), conditions, start))
        for job, outcome in pool.collect(1):
            assert isinstance(job, StartupCheck)
            if isinstance(outcome, Lost | Refused):
                raise ArenaError(outcome.reason)
            assert isinstance(outcome, Checked)
            if outcome.problem:
                problems[job.package.content_hash] = outcome.problem
    return problems


def require_ready(
    packages: Iterable[Package], conditions: PlayConditions, pool: Pool, start: bool = True
) -> None:
    if problems := startup_problems(packages, conditions, pool, start):
        raise ArenaError("\n".join(problems.values()))
