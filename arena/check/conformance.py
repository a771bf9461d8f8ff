"""`arena check`: whether a bot builds, starts, and plays every kind of game within the limits."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

import trio

from arena.bots.building.build import BuildFailed, build
from arena.bots.limits import MIB, Limits
from arena.bots.mistakes import exception_in, hidden_modules, remedies
from arena.bots.packaging.package import Package
from arena.bots.running.threads import core_share
from arena.check.examiner import Drills, Examiner, Slip
from arena.check.report import Mark, Step
from arena.errors import first_leaf
from arena.records.usage import BotUsage
from arena.records.wording import counted, move_words, position_lines, share_words
from arena.referee.bot_player import BotPlayer
from arena.referee.conditions import PlayConditions
from arena.referee.interview import interviewing
from arena.referee.player import MAX_BATCH, PlayerFailure
from arena.rules import AllPass, Call, Phase

# The large batch is cut down for a slow bot, so that it takes about this long.
_LARGE_BATCH_SECONDS = 8
_SMALLEST_LARGE_BATCH = 64
_TURNS_BEFORE_RESTART = 4
_NEAR_A_LIMIT = 0.8
_TICK_SECONDS = 0.5
# More than the check ever starts and asks for, with a large batch of the largest size.
MOST_PROCESSES = 4 + len(AllPass)
MOST_DECISIONS = 2_000 + MAX_BATCH


def longest_check(limits: Limits) -> float:
    """The deadline for all that follows the build, in seconds. A bot that keeps the limits never meets it."""
    return limits.longest_life(MOST_DECISIONS) + (MOST_PROCESSES - 1) * limits.longest_life(0)


class Conformance:
    """Checks one bot. `report` hears of each step as it ends, and the first failure is the last step."""

    def __init__(
        self,
        package: Package,
        conditions: PlayConditions,
        report: Callable[[Step], None],
        rules_are_fixed: bool = False,
    ) -> None:
        self._rules_are_fixed = rules_are_fixed  # as on a server, so that failing under others does no harm
        self._package = package
        self._conditions = conditions
        self._report = report
        self._steps: list[Step] = []
        self._step = "Build"
        self.usage = BotUsage()
        self._player: BotPlayer | None = None
        self._warnings: set[str] = set()

    async def run(self) -> list[Step]:
        try:
            async with trio.open_nursery() as nursery:
                await self._build()
                nursery.start_soon(self._keep_deadline)
                await self._examine()
                nursery.cancel_scope.cancel()
        except Exception as group:
            error = first_leaf(group)
            if not isinstance(error, BuildFailed | PlayerFailure | Slip):
                raise
            self._fail(error)
        return self._steps

    def _fail(self, error: BuildFailed | PlayerFailure | Slip) -> None:
        """Ends the step in hand, with all that may help the author."""
        if isinstance(error, PlayerFailure):
            problem = error.detail
            evidence = []
        else:
            problem = error.problem
            evidence = list(error.evidence)
        if self._player is not None:
            printed = self._player.log.excerpt().splitlines()
            evidence += ["It printed:", *printed] if printed else ["It printed nothing."]
            log = self._player.log.text()
            if problem.startswith(("it exited", "it gave")):
                problem = exception_in(log) or problem
            evidence += remedies(self._package, self._built, log)
            if not self.usage.starts and isinstance(error, PlayerFailure) and error.exit_status == 0:
                evidence.append("It never said hello. In Python, a bot's file must end with run(MyBot()).")
        self._end_step(problem, Mark.FAILED, evidence)

    async def _keep_deadline(self) -> None:
        """On a crowded machine, time counts in proportion to the share of a core that a bot could get."""
        allowed = left = longest_check(self._conditions.limits)
        while left > 0:
            await trio.sleep(_TICK_SECONDS)
            if self._conditions.is_timed:
                left -= _TICK_SECONDS * core_share()
        raise Slip(f"it took more than {allowed:,.0f} s, which is longer than the limits allow in all")

    async def _build(self) -> None:
        began = time.monotonic()
        self._built = await build(self._package, self._conditions.host)
        self._end_step(f"{self._package.content_hash[:12]}, ready in {time.monotonic() - began:.1f} s")
        for mistake in hidden_modules(self._package):
            self._step = "Names of files"
            self._end_step(mistake, Mark.WARNING)

    async def _examine(self) -> None:
        self._step = "Start and handshake"
        drills = Drills(self._conditions.rules)
        async with self._process(self._conditions) as first:
            seconds, allowed = self.usage.startup_seconds, self._conditions.limits.startup_seconds
            self._end_within(f"hello after {seconds:.2f} s, of {allowed:g} s allowed", seconds / allowed)
            self._step = "Every kind of call"
            self._end_step(counted(await first.play(drills.calling()), "decision"))
            self._step = "Every contract"
            self._end_step(f"{counted(await first.play(drills.contracts()), 'decision')}, from every seat")
            await self._large_batch(first, drills)
            self._count_calls(first)
        for all_pass in AllPass:
            self._step = f"All pass: {all_pass}"
            conditions = replace(self._conditions, rules=self._conditions.rules._replace(all_pass=all_pass))
            try:
                async with self._process(conditions) as examiner:
                    games = Drills(conditions.rules)
                    decisions = await examiner.play([*games.all_passed(), *games.openings(2)])
                self._end_step(counted(decisions, "decision"))
            except Exception as group:
                is_in_force = all_pass is self._conditions.rules.all_pass or not self._rules_are_fixed
                slip = first_leaf(group)
                if is_in_force or not isinstance(slip, Slip):
                    raise
                self._end_step(f"{slip.problem}. This rule is not in force here", Mark.WARNING, slip.evidence)
        await self._restart()
        await self._repeat(first)
        for warning in sorted(self._warnings):
            self._step = "Metrics"
            self._end_step(warning, Mark.WARNING)
        self._weigh_up()

    async def _large_batch(self, examiner: Examiner, drills: Drills) -> None:
        self._step = "A large batch"
        assert self._player is not None
        affordable = int(_LARGE_BATCH_SECONDS * self.usage.decisions / self.usage.wall_seconds)
        size = min(self._player.max_batch, max(affordable, _SMALLEST_LARGE_BATCH))
        began = time.monotonic()
        await examiner.play(drills.openings(size), turns=1)
        self._end_step(f"{counted(size, 'decision')} at once, in {time.monotonic() - began:.2f} s")

    def _count_calls(self, examiner: Examiner) -> None:
        """A strategy that is never reached, such as a misnamed method, plays legally and only ever passes."""
        self._step = "Calling"
        calls = [move for view, move in examiner.choices.values() if view.phase is Phase.CALL]
        made = sum(call is not Call.PASS for call in calls)
        if made:
            self._end_step(f"it called in {made:,} of {counted(len(calls), 'turn')}")
        else:
            advice = "That is allowed. In Python, the method that makes calls is `call`"
            self._end_step(f"it passed in all {counted(len(calls), 'turn')}. {advice}", Mark.WARNING)

    async def _restart(self) -> None:
        self._step = "A restart"
        games = Drills(self._conditions.rules).contracts()[:8]
        async with self._process(self._conditions) as examiner:
            await examiner.play(games, turns=_TURNS_BEFORE_RESTART)
        async with self._process(self._conditions) as examiner:
            await examiner.play(games)
        self._end_step("a new process finished games that another had begun")

    async def _repeat(self, first: Examiner) -> None:
        self._step = "Same view, same answer"
        drills = Drills(self._conditions.rules)
        async with self._process(self._conditions) as second:
            games = drills.calling() + drills.contracts()
            games.reverse()
            await second.play(games)
        for moment, (view, move) in second.choices.items():
            _, before = first.choices[moment]
            if before is not move:
                self._end_step(
                    "no. That is allowed, but its games cannot be repeated. The usual causes are "
                    "going by the clock, and randomness that is not from the seed",
                    Mark.WARNING,
                    [*position_lines(view), f"{'Answers:':13}{move_words(before)}, then {move_words(move)}"],
                )
                return
        self._end_step(f"yes, in {counted(len(second.choices), 'decision')} asked in another order")

    def _weigh_up(self) -> None:
        usage, limits = self.usage, self._conditions.limits
        self._step = "Thinking time"
        each = usage.cpu_seconds / usage.decisions
        share = each / max(limits.decision_seconds, 1e-9)
        used = f"{1000 * each:.2f} ms of CPU a decision, of {1000 * limits.decision_seconds:g} ms allowed"
        self._end_within(f"{used} ({share_words(share)})" if limits.decision_seconds else used, share)
        self._step = "Memory"
        peak = usage.peak_memory / MIB
        self._end_within(
            f"{peak:,.0f} MiB at most, of {limits.memory_mib:,} MiB allowed", peak / limits.memory_mib
        )

    @asynccontextmanager
    async def _process(self, conditions: PlayConditions) -> AsyncIterator[Examiner]:
        self._player = BotPlayer(self._package, self._built, conditions, self.usage)
        async with interviewing(self._player) as interviewer:
            await interviewer.start()
            yield Examiner(interviewer)
        self._warnings.update(self._player.warnings)

    def _end_within(self, detail: str, share_of_limit: float) -> None:
        self._end_step(detail, Mark.WARNING if share_of_limit > _NEAR_A_LIMIT else Mark.OK)

    def _end_step(self, detail: str, mark: Mark = Mark.OK, evidence: list[str] | None = None) -> None:
        self._steps.append(Step(self._step, mark, detail, evidence or []))
        self._report(self._steps[-1])
