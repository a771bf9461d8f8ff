"""Plays a round: hands its unplayed boards to workers in blocks, and stores each block that comes back."""

from math import ceil
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.records.store import Round, Store
from arena.referee.pace import FIRST_GAMES, MAX_BLOCK
from arena.tournament.backlog import Backlog
from arena.tournament.conditions import Conditions
from arena.tournament.folder import write_log
from arena.tournament.jobs import Block, Job, Lost, Outcome, Played, Pool, Refused
from arena.tournament.roster import Roster
from arena.tournament.seating import Seating

if TYPE_CHECKING:  # it would bring NumPy and SciPy into every run's start
    from arena.analysis.sequential import Estimate

MAX_LOSSES_IN_A_ROW = 3
_POLL_SECONDS = 0.25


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
    def __init__(
        self, store: Store, round_: Round, conditions: Conditions, pool: Pool, observer: Observer
    ) -> None:
        self._store = store
        self._round = round_
        self._conditions = conditions
        self._pool = pool
        self._observer = observer
        self._roster = Roster(store, conditions.limits)
        self._seating = Seating(store, round_)
        self._stored = store.boards_played(round_)
        self._backlog = Backlog(self._seating.unplayed(), len(round_.boards) - self._stored)
        self._pods: dict[Job, object] = {}
        self._losses = 0

    @property
    def is_done(self) -> bool:
        return self._stored == len(self._round.boards)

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
        for job, outcome in self._pool.collect(_POLL_SECONDS):
            assert isinstance(job, Block)
            self._take_back(job, outcome)
        self._observer.progress(self._stored + sum(self._pool.running.values()))
        return self._stored > before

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
        actual = {
            arms: [tuple(map(self._roster.playing_for, chairs)) for chairs in arms] for arms in set(scheduled)
        }
        playing = {entrant for arms in actual.values() for chairs in arms for entrant in chairs}
        return Block(
            boards,
            [actual[arms] for arms in scheduled],
            {entrant: self._roster.package(entrant) for entrant in playing},
            self._conditions,
            self._round.secret,
            [self._store.deal(board) for board in boards] if self._round.deals_file else (),
        )

    def _take_back(self, block: Block, outcome: Outcome) -> None:
        played = 0
        if isinstance(outcome, Refused):
            raise ArenaError(outcome.reason)
        if isinstance(outcome, Lost):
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
            self._store.add_block(self._round, played.rows)
            offenders = [entrant for entrant, effort in played.rows.efforts.items() if effort.incidents]
            disqualified = [entrant for entrant in map(self._roster.judge, offenders) if entrant]
        for entrant in disqualified:
            self._observer.notice(
                f"'{entrant.name}' is disqualified: {entrant.disqualified}. A house bot takes its seats."
            )
        # Only now: had the boards been played again, the logs would have told of their cards.
        for number, text in played.logs.items():
            write_log(self._store, self._roster.entrants[number], block.boards[0], text)
