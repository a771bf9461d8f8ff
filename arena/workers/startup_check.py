"""The startup check: every bot is built and started once before any game."""

from collections.abc import Callable, Iterable

from arena.bots.packaging.package import Package
from arena.errors import ArenaError
from arena.referee.conditions import PlayConditions
from arena.workers.jobs import Checked, Pool, StartupCheck
from arena.workers.run_jobs import run_jobs


def startup_problems(
    packages: Iterable[Package],
    conditions: PlayConditions,
    pool: Pool,
    is_opening: bool = True,
    should_stop: Callable[[], bool] = lambda: False,
) -> dict[str, str]:
    """Why each bot that cannot play cannot, by content hash."""
    checks: dict[tuple[str, str], StartupCheck] = {}  # one for each bot, however many times it is entered
    for bot in packages:
        checks.setdefault((bot.content_hash, str(bot.params)), StartupCheck(bot, conditions, is_opening))
    problems = {}
    for job, outcome in run_jobs(pool, checks.values(), should_stop=should_stop):
        assert isinstance(outcome, Checked)
        if outcome.problem:
            problems[job.package.content_hash] = outcome.problem
        elif outcome.memory:
            pool.footprints[job.package.content_hash] = outcome.memory
    return problems


def require_ready(
    packages: Iterable[Package], conditions: PlayConditions, pool: Pool, is_opening: bool = True
) -> None:
    problems = startup_problems(packages, conditions, pool, is_opening)
    if problems:
        raise ArenaError("\n".join(problems.values()))
