"""The startup check: every bot is built and started once before any game."""

from collections import Counter
from collections.abc import Callable, Iterable

from arena.bots.packaging.package import Package
from arena.errors import ArenaError
from arena.processes import Lost
from arena.referee.conditions import PlayConditions
from arena.workers.jobs import Checked, Pool, Refused, StartupCheck

_ATTEMPTS = 3


def startup_problems(
    packages: Iterable[Package],
    conditions: PlayConditions,
    pool: Pool,
    is_opening: bool = True,
    should_stop: Callable[[], bool] = lambda: False,
) -> dict[str, str]:
    """Why each bot that cannot play cannot, by content hash."""
    waiting = list({(bot.content_hash, str(bot.params)): bot for bot in reversed(list(packages))}.values())
    problems, losses = {}, Counter[str]()
    while (waiting or pool.running) and not should_stop():
        while waiting and len(pool.running) < pool.size:
            pool.submit(StartupCheck(waiting.pop(), conditions, is_opening))
        for job, outcome in pool.collect(1):
            assert isinstance(job, StartupCheck)
            if isinstance(outcome, Refused):
                raise ArenaError(outcome.reason)
            if isinstance(outcome, Lost):
                losses[job.package.content_hash] += 1
                if losses[job.package.content_hash] >= _ATTEMPTS:
                    raise ArenaError(f"the arena keeps failing, and no bot is to blame: {outcome.reason}")
                waiting.append(job.package)
            elif isinstance(outcome, Checked) and outcome.problem:
                problems[job.package.content_hash] = outcome.problem
            elif isinstance(outcome, Checked) and outcome.memory:
                pool.footprints[job.package.content_hash] = outcome.memory
    return problems


def require_ready(
    packages: Iterable[Package], conditions: PlayConditions, pool: Pool, is_opening: bool = True
) -> None:
    if problems := startup_problems(packages, conditions, pool, is_opening):
        raise ArenaError("\n".join(problems.values()))
