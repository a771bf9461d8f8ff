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
        self._round = round_ = seating.round
        self._conditions = conditions
        self._pool = pool
        self._observer = observer
        self._entrants = Disqualifications(store, round_, conditions.limits)
        self._seating = seating
        self._stored = store.boards_played(round_)
        self._backlog = Backlog(self._unplayed(), len(round_.boards) - self._stored)
        self._taken: dict[Block, Taken] = {}
        self._sizing = Sizing(store, round_.entrants, conditions.limits, pool)
        self._is_waiting_for_room = self._has_mentioned_memory = False
        self._losses = Losses()

    @property
    def is_done(self) -> bool:
        return self._stored == len(self._round.boards) or self._store.has_ended(self._round)

    def run(self) -> None:
        """Returns when every board is stored."""
        self._observer.begin(self._round, self._stored)
        while not self.is_done:
            self.step()

    def step(self, largest_block: int = MAX_BLOCK) -> bool:
        """Keeps the workers busy for a moment. Returns whether anything was stored."""
        before = self._stored
        self._hand_out(largest_block)
        ended = self._pool.collect(POLL_SECONDS)
        self._store.require_in_place()
        for job, outcome in ended:
            assert isinstance(job, Block)
            self._take_back(job, outcome)
        self._observer.progress(self._stored + sum(self._pool.running.values()))
        return self._stored > before

    def replace(self, entrant: int, reason: str) -> None:
        """Gives an entrant's seats to the substitute at once. Its blocks in play begin again."""
        if self._entrants.excuse(entrant, reason):
            name = self._entrants.by_id[entrant].name
            self._observer.notice(
                f"A house bot takes the seats of '{name}' for the rest of the round: {reason}"
            )
            for block in [
                job for job in self._taken if entrant in job.packages and job in self._pool.running
            ]:
                self._pool.cancel(block)
                self._give_back(block)

    def _unplayed(self) -> Iterator[tuple[object, list[int]]]:
        for boards, pods in self._seating.stretches():
            by_pod = defaultdict(list)
            for board in self._store.unplayed(boards):
                by_pod[pods[board - boards.start]].append(board)
            yield from by_pod.items()

    def _hand_out(self, largest_block: int) -> None:
        running, sizing = self._pool.running, self._sizing
        while self._backlog and not self._is_waiting_for_room:
            # An even share of all that is left, so that the blocks finish together.
            left = len(self._round.boards) - self._stored - sum(running.values())
            if len(running) >= (at_once := sizing.blocks_at_once(left)):
                return
            share = max(FIRST_GAMES, ceil(left / at_once))
            wanted = len(self._backlog) if len(self._backlog) < 1.25 * share else share
            taken = self._backlog.take(min(largest_block, MAX_BLOCK, wanted), sizing.spans_pods)
            block = self._block(list(taken), at_once)
            in_use = sum(other.memory or 0 for other in self._taken)
            self._is_waiting_for_room = bool(in_use) and in_use + (block.memory or 0) > sizing.budget
            if self._is_waiting_for_room:
                self._backlog.put_back(taken, taken)
                self._mention_memory()
                return
            if len(block.boards) < len(taken):
                self._backlog.put_back(taken, taken.keys() - set(block.boards))
                self._mention_memory()
            self._taken[block] = taken
            self._pool.submit(block)

    def _mention_memory(self) -> None:
        if not self._has_mentioned_memory:
            self._has_mentioned_memory = True
            self._observer.notice(
                f"These bots are large, so fewer play at once, within {self._sizing.budget // MIB:,} MiB. "
                "If this machine has more memory, raise the limit worker_mib."
            )

    def _block(self, boards: list[int], at_once: int) -> Block:
        """A block of these boards, less any whose bots there is no room for."""
        scheduled = {board: tuple(self._seating.arms(board)) for board in boards}
        for entrant in {entrant for arms in set(scheduled.values()) for chairs in arms for entrant in chairs}:
            try:
                self._entrants.package(self._entrants.playing_for(entrant))
            except DamagedCopy as error:
                self._do_without([entrant], str(error))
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
        )

    def _give_back(self, block: Block, played: int = 0) -> None:
        self._backlog.put_back(self._taken.pop(block), block.boards[played:])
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
        self._stored += played
        self._give_back(block, played)

    def _keep(self, block: Block, played: Played) -> None:
        with self._store.transaction():
            if self._store.has_ended(self._round):  # it was abandoned, and its secret is out
                return
            self._store.add_block(self._round, played.rows)
            offenders = [entrant for entrant, usage in played.rows.usage.items() if usage.incidents]
            disqualified = [entrant for entrant in map(self._entrants.judge, offenders) if entrant]
        for entrant in disqualified:
            self._observer.notice(
                f"'{entrant.name}' is disqualified: {entrant.disqualified}. A house bot takes its seats."
            )
        # Only now: had the boards been played again, the logs would have told of their cards.
        for number, text in played.logs.items():
            write_log(self._store, self._entrants.by_id[number], block.boards[0], text)
