"""Plays a round: hands its unplayed boards to workers in blocks, and stores each block that comes back."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from math import ceil
from typing import TYPE_CHECKING

from arena.bots.limits import MIB
from arena.bots.packaging.package import DamagedCopy
from arena.errors import ArenaError
from arena.processes import Losses, Lost
from arena.records.store import Round, Store
from arena.referee.conditions import PlayConditions
from arena.referee.pace import FIRST_GAMES, MAX_BLOCK
from arena.tournament.backlog import Backlog, Taken
from arena.tournament.disqualification import Disqualifications
from arena.tournament.folder import write_log
from arena.tournament.seating import Seating
from arena.tournament.sizing import Sizing
from arena.workers.jobs import Block, Outcome, Oversized, Played, Pool, Refused
from arena.workers.run_jobs import POLL_SECONDS

if TYPE_CHECKING:  # it would bring NumPy and SciPy into every run's start
    from arena.analysis.ratings.sequential import Estimate


class Observer:
    """Hears how a run is going. This one says nothing."""

    def begin(self, round_: Round, stored: int) -> None:
        """A round is about to be played, with this many of its boards already stored."""

    def progress(self, boards: float) -> None:
        """This many of the round's boards have been played, counting those of unfinished blocks."""

    def estimate(self, estimate: "Estimate") -> None:
        """A comparison has more evidence."""

    def added(self, name: str) -> None:
        """A bot has joined a gauntlet."""

    def notice(self, text: str) -> None:
        """Something that the organiser should know has happened."""


class RoundRunner:
    """Keeps a pool's workers busy with one round's boards, until all are stored.

    A bot that can no longer be built or run stops the round, unless it is one of the `replaceable` entrants.
    """

    def __init__(
        self,
        store: Store,
        seating: Seating,
        conditions: PlayConditions,
        pool: Pool,
        observer: Observer,
        replaceable: Collection[int] = (),
    ) -> None:
        self._replaceable = replaceable
        self._store = store
        self._round = seating.round
        self._conditions = conditions
        self._pool = pool
        self._observer = observer
        self._entrants = Disqualifications(store, seating, conditions.limits)
        self._seating = seating
        left = seating.boards_left(store)
        self._backlogs = {group: Backlog(self._unplayed(group), count) for group, count in left.items()}
        self._group_count = max(len(left), 1)
        self._taken: dict[Block, Taken] = {}
        players = [entrant for group in left for entrant in seating.players(group)]
        self._sizing = Sizing(store, players, conditions.limits, pool, has_pods=not seating.companions)
        self._is_waiting_for_room = self._has_mentioned_memory = False
        self._losses = Losses()

    @property
    def is_done(self) -> bool:
        return not self._boards_left() or self._store.has_ended(self._round)

    def _boards_left(self) -> int:
        """A board counts once for each group of arms that has not stored it."""
        return sum(map(len, self._backlogs.values())) + sum(map(len, self._taken.values()))

    def _progress(self) -> float:
        """In boards. In a gauntlet, it is the mean of the entrants that had any to play."""
        left = self._boards_left() - sum(self._pool.running.values())
        return len(self._round.boards) - left / self._group_count

    def run(self) -> None:
        """Returns when every board is stored."""
        self._observer.begin(self._round, int(self._progress()))
        while not self.is_done:
            self.step()

    def step(self, largest_block: int = MAX_BLOCK) -> bool:
        """Keeps the workers busy for a moment. Returns whether anything was stored."""
        before = self._boards_left()
        self._hand_out(largest_block)
        ended = self._pool.collect(POLL_SECONDS)
        self._store.require_in_place()
        for job, outcome in ended:
            assert isinstance(job, Block)
            self._take_back(job, outcome)
        self._observer.progress(self._progress())
        return self._boards_left() < before

    def replace(self, entrant: int, reason: str) -> None:
        """Takes an entrant out at once. Its blocks in play begin again with any substitute."""
        if self._entrants.excuse(entrant, reason):
            name = self._entrants.by_id[entrant].name
            if self._seating.has_substitutes:
                self._observer.notice(
                    f"A house bot takes the seats of '{name}' for the rest of the round: {reason}"
                )
            else:
                self._observer.notice(f"'{name}' plays no more of the round: {reason}")
            self._drop_arms_of_the_out()
            for block in [
                job for job in self._taken if entrant in job.packages and job in self._pool.running
            ]:
                self._pool.cancel(block)
                self._give_back(block)

    def _drop_arms_of_the_out(self) -> None:
        left = self._seating.boards_left(self._store)
        self._backlogs = {group: backlog for group, backlog in self._backlogs.items() if group in left}

    def _unplayed(self, group: range) -> Iterator[tuple[object, list[int]]]:
        for boards, pods in self._seating.stretches():
            by_pod = defaultdict(list)
            for board in self._store.unplayed(boards, group.start):
                by_pod[pods[board - boards.start]].append(board)
            yield from by_pod.items()

    def _hand_out(self, largest_block: int) -> None:
        running, sizing = self._pool.running, self._sizing
        while any(self._backlogs.values()) and not self._is_waiting_for_room:
            # An even share of all that is left, so that the blocks finish together.
            left = self._boards_left() - sum(running.values())
            at_once = sizing.blocks_at_once(left)
            if len(running) >= at_once:
                return
            share = max(FIRST_GAMES, ceil(left / at_once))
            group, backlog = max(self._backlogs.items(), key=lambda item: len(item[1]))
            wanted = len(backlog) if len(backlog) < 1.25 * share else share
            taken = backlog.take(min(largest_block, MAX_BLOCK, wanted), sizing.spans_pods)
            block = self._block(list(taken), group, at_once)
            if block is None:
                continue
            in_use = sum(other.memory or 0 for other in self._taken)
            self._is_waiting_for_room = bool(in_use) and in_use + (block.memory or 0) > sizing.budget
            if self._is_waiting_for_room:
                backlog.put_back(taken, taken)
                self._mention_memory()
                return
            if len(block.boards) < len(taken):
                backlog.put_back(taken, taken.keys() - set(block.boards))
                self._mention_memory()
            self._taken[block] = {board: taken[board] for board in block.boards}
            self._pool.submit(block)

    def _mention_memory(self) -> None:
        if not self._has_mentioned_memory:
            self._has_mentioned_memory = True
            remedy = "raise the limit worker_mib, if this machine has more memory"
            if self._sizing.budget == self._pool.memory_for_bots:
                remedy = "give this container more memory"
            self._observer.notice(
                f"These bots are large, so fewer play at once, within {self._sizing.budget // MIB:,} MiB. "
                f"To let more play, {remedy}."
            )

    def _block(self, boards: list[int], group: range, at_once: int) -> Block | None:
        """A block of these boards, less any whose bots there is no room for. None, if these arms are out."""
        scheduled = {board: tuple(self._seating.chairs(board, arm) for arm in group) for board in boards}
        for entrant in {entrant for arms in set(scheduled.values()) for chairs in arms for entrant in chairs}:
            try:
                self._entrants.package(self._entrants.playing_for(entrant))
            except DamagedCopy as error:
                self._do_without([entrant], str(error))
        if group not in self._backlogs:
            return None
        actual = {
            arms: [tuple(map(self._entrants.playing_for, chairs)) for chairs in arms]
            for arms in dict.fromkeys(scheduled.values())
        }
        fits = self._sizing.fitting(arms[0] for arms in actual.values())
        actual = {key: arms for key, arms in actual.items() if fits(arms[0])}
        boards = [board for board in boards if scheduled[board] in actual]
        playing = {entrant for arms in actual.values() for chairs in arms for entrant in chairs}
        # The arms of a comparison are played one after another.
        needed = max(map(self._sizing.needs, zip(*actual.values(), strict=True)))
        return Block(
            boards,
            [actual[scheduled[board]] for board in boards],
            {entrant: self._entrants.package(entrant) for entrant in playing},
            self._conditions,
            self._round.secret,
            [self._store.deal(board) for board in boards] if self._round.deals_file else (),
            self._sizing.allowance(needed, at_once),
            first_arm=group.start,
        )

    def _give_back(self, block: Block, played: int = 0) -> None:
        taken = self._taken.pop(block)
        group = range(block.first_arm, block.first_arm + len(block.arms[0]))
        if group in self._backlogs:
            self._backlogs[group].put_back(taken, block.boards[played:])
        self._is_waiting_for_room = False

    def _do_without(self, entrants: Collection[int], reason: str) -> None:
        if not entrants or any(entrant not in self._replaceable for entrant in entrants):
            raise ArenaError(reason)
        for entrant in entrants:
            self.replace(entrant, reason)

    def _take_back(self, block: Block, outcome: Outcome) -> None:
        played = 0
        if isinstance(outcome, Refused):
            unfit = [entrant for entrant, bot in block.packages.items() if bot.content_hash == outcome.bot]
            self._do_without(unfit, outcome.reason)
        elif isinstance(outcome, Lost):
            self._losses.add(outcome.reason, self._pool.size)
            self._observer.notice(f"A block will be played again, and no bot is to blame: {outcome.reason}")
        elif isinstance(outcome, Oversized):
            self._sizing.learn_excess(outcome.memory)
        elif isinstance(outcome, Played):
            self._sizing.learn(outcome.rows)
            self._keep(block, outcome)
            self._losses.reset()
            played = len(outcome.rows.deals)
        self._give_back(block, played)

    def _keep(self, block: Block, played: Played) -> None:
        with self._store.transaction():
            if self._store.has_ended(self._round):  # it was abandoned, and its secret is out
                return
            self._store.add_block(self._round, played.rows)
            offenders = [entrant for entrant, usage in played.rows.usage.items() if usage.incidents]
            disqualified = [entrant for entrant in map(self._entrants.judge, offenders) if entrant]
        for entrant in disqualified:
            outcome = "A house bot takes its seats" if self._seating.has_substitutes else "It plays no more"
            self._observer.notice(f"'{entrant.name}' is disqualified: {entrant.disqualified}. {outcome}.")
            self._drop_arms_of_the_out()
        # Only now: had the boards been played again, the logs would have told of their cards.
        for number, text in played.logs.items():
            write_log(self._store, self._entrants.by_id[number], block.boards[0], block.first_arm, text)
        self._store.update_file()
