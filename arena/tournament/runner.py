"""Plays a round: hands its unplayed boards to workers in blocks, and stores each block that comes back."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from math import ceil
from typing import TYPE_CHECKING

from arena.bots.packaging.package import DamagedCopy
from arena.errors import ArenaError
from arena.processes import Lost
from arena.records.store import Round, Store
from arena.referee.conditions import PlayConditions
from arena.referee.pace import FIRST_GAMES, MAX_BLOCK
from arena.tournament.disqualification import Disqualifications
from arena.tournament.folder import write_log
from arena.tournament.seating import Seating
from arena.workers.jobs import Block, Outcome, Played, Pool, Refused

if TYPE_CHECKING:  # it would bring NumPy and SciPy into every run's start
    from arena.analysis.ratings.sequential import Estimate

MAX_LOSSES_IN_A_ROW = 3
_POLL_SECONDS = 0.25


class Backlog:
    """The boards that are neither stored nor in a worker's hands.

    It reads ahead only as far as the next block needs, so its memory does not grow with the tournament.
    """

    def __init__(self, groups: Iterator[tuple[object, list[int]]], size: int) -> None:
        self._groups = groups
        self._ready: dict[object, list[int]] = {}
        self._size = size

    def __len__(self) -> int:
        return self._size

    def take(self, wanted: int) -> tuple[object, list[int]]:
        """Up to this many of the earliest boards of one pod, and that pod."""
        while sum(map(len, self._ready.values())) < wanted and len(self._ready) < 2:
            group = next(self._groups, None)
            if group is None:
                break
            self._ready.setdefault(group[0], []).extend(group[1])
        pod = min(self._ready, key=lambda candidate: self._ready[candidate][0])
        waiting = self._ready.pop(pod)
        if waiting[wanted:]:
            self._ready[pod] = waiting[wanted:]
        self._size -= len(waiting[:wanted])
        return pod, waiting[:wanted]

    def put_back(self, pod: object, boards: list[int]) -> None:
        if boards:
            self._ready[pod] = sorted(boards + self._ready.get(pod, []))
            self._size += len(boards)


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
        self._pods: dict[Block, object] = {}
        self._losses = 0

    @property
    def is_done(self) -> bool:
        return self._stored == len(self._round.boards) or self._store.has_ended(self._round)

    def run(self) -> None:
        """Returns when every board is stored and the secret has been revealed."""
        self._observer.begin(self._round, self._stored)
        while not self.is_done:
            self.step()
        self._store.reveal(self._round)

    def step(self, largest_block: int = MAX_BLOCK) -> bool:
        """Keeps the workers busy for a moment. Returns whether anything was stored."""
        before = self._stored
        self._hand_out(largest_block)
        ended = self._pool.collect(_POLL_SECONDS)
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
            for block in [job for job in self._pods if entrant in job.packages and job in self._pool.running]:
                self._pool.cancel(block)
                self._backlog.put_back(self._pods.pop(block), list(block.boards))

    def _unplayed(self) -> Iterator[tuple[object, list[int]]]:
        for boards, pods in self._seating.stretches():
            by_pod = defaultdict(list)
            for board in self._store.unplayed(boards):
                by_pod[pods[board - boards.start]].append(board)
            yield from by_pod.items()

    def _hand_out(self, largest_block: int) -> None:
        while self._backlog and len(self._pool.running) < self._pool.size:
            # An even share of all that is left, so that the workers finish together.
            left = len(self._round.boards) - self._stored - sum(self._pool.running.values())
            share = max(FIRST_GAMES, ceil(left / self._pool.size))
            is_nearly_all = len(self._backlog) < 1.25 * share
            pod, boards = self._backlog.take(
                min(largest_block, MAX_BLOCK, len(self._backlog) if is_nearly_all else share)
            )
            block = self._block(boards)
            self._pods[block] = pod
            self._pool.submit(block)

    def _block(self, boards: list[int]) -> Block:
        scheduled = [tuple(self._seating.arms(board)) for board in boards]
        for entrant in {entrant for arms in set(scheduled) for chairs in arms for entrant in chairs}:
            try:
                self._entrants.package(self._entrants.playing_for(entrant))
            except DamagedCopy as error:
                self._do_without([entrant], str(error))
        actual = {
            arms: [tuple(map(self._entrants.playing_for, chairs)) for chairs in arms]
            for arms in set(scheduled)
        }
        playing = {entrant for arms in actual.values() for chairs in arms for entrant in chairs}
        return Block(
            boards,
            [actual[arms] for arms in scheduled],
            {entrant: self._entrants.package(entrant) for entrant in playing},
            self._conditions,
            self._round.secret,
            [self._store.deal(board) for board in boards] if self._round.deals_file else (),
        )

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
            self._losses += 1
            if self._losses >= MAX_LOSSES_IN_A_ROW * max(1, self._pool.size):
                raise ArenaError(f"the arena keeps failing, and no bot is to blame: {outcome.reason}")
            self._observer.notice(f"A block will be played again, and no bot is to blame: {outcome.reason}")
        elif isinstance(outcome, Played):
            self._keep(block, outcome)
            played, self._losses = len(outcome.rows.deals), 0
        self._stored += played
        self._backlog.put_back(self._pods.pop(block), list(block.boards[played:]))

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
