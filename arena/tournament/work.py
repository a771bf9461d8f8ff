"""Does one job, wherever that may be, and tells the arena's failures from the bots'."""

import errno
import traceback
from collections.abc import Callable

import trio

from arena.bots.build import BuildFailed, MissingTool, build
from arena.bots.package import Package
from arena.errors import ArenaError, describe, first_leaf
from arena.referee.bot_player import BotPlayer
from arena.referee.player import PlayerFailure
from arena.referee.terms import Terms
from arena.tournament.block import BlockPlay
from arena.tournament.conformance import Conformance
from arena.tournament.jobs import Block, Checked, Examination, Examined, Job, Lost, Outcome, Progress, Refused


async def do_job(job: Job, progress: Progress) -> Outcome:
    try:
        terms = job.conditions.terms()
        if isinstance(job, Block):
            built = {entrant: await build(package, terms.host) for entrant, package in job.packages.items()}
            return await BlockPlay(job, built, terms, progress).play()
        if isinstance(job, Examination):
            from arena.tournament.libraries import provide_for  # slow to load

            await provide_for(job.package, job.conditions)
            return Examined(await Conformance(job.package, terms, lambda step: None).run())
        return await opening_check(job.package, terms, job.start)
    except Exception as group:
        error = first_leaf(group)
        if isinstance(error, ArenaError):
            return Refused(str(error))
        if isinstance(error, OSError):
            return Refused(describe(error)) if error.errno == errno.ENOSPC else Lost(describe(error))
        return Lost(traceback.format_exc())


async def opening_check(package: Package, terms: Terms, start: bool = True) -> Checked:
    """Any problem is in words for the bot's author."""
    try:
        player = BotPlayer(package, await build(package, terms.host), terms)
    except BuildFailed as error:
        return Checked(str(error), isinstance(error, MissingTool))
    if not start:
        return Checked(None)
    reason = None
    async with trio.open_nursery() as nursery:
        try:
            await player.start(nursery)
        except PlayerFailure as failure:
            reason = failure.detail
        finally:
            await player.stop()
    if reason is None:
        return Checked(None)
    output = player.log.excerpt()
    printed = f"It printed:\n{output}" if output else "It printed nothing."
    return Checked(f"'{package.name}' cannot start: {reason}. {printed}")


async def ready_player(package: Package, terms: Terms, keep_log: Callable[[str], None]) -> BotPlayer:
    """A player for a game outside a tournament, once its bot has passed the opening check."""
    if problem := (await opening_check(package, terms)).problem:
        raise ArenaError(problem)
    return BotPlayer(package, await build(package, terms.host), terms, keep_log=keep_log)
