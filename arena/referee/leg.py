"""Plays a leg: many games at once, each player asked for a batch of decisions whenever it is free."""

from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest
from typing import Any

import trio

from arena.bots.running.threads import cores
from arena.records.record import GameRecord
from arena.referee.pace import Pace
from arena.referee.player import Player, PlayerFailure, Turn
from arena.referee.refereed_game import RefereedGame
from arena.referee.turn_queues import TurnQueues, turn_at

_FEW_PLAYERS = 8


class _Turns(Sequence[Turn]):
    """Makes each view as it is wanted, so that it is used and freed while its game is in the CPU's cache."""

    def __init__(self, tables: list[RefereedGame]) -> None:
        self._tables = tables

    def __len__(self) -> int:
        return len(self._tables)

    def __iter__(self) -> Iterator[Turn]:
        return map(turn_at, self._tables)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]


class Leg:
    """Plays many games at once between the same players.

    `deal` sets up the game with a given id, from 0 up to `offered`. `finish` is given each result.
    """

    def __init__(
        self,
        players: Sequence[Player],
        offered: int,
        deal: Callable[[int], RefereedGame],
        finish: Callable[[int, GameRecord], None],
        pace: Pace,
        restarts: int,
    ) -> None:
        self.begun = 0
        self.incidents = [0] * len(players)
        self._players = players
        self._offered = offered
        self._deal = deal
        self._pace = pace
        self._restarts = restarts
        self._games = TurnQueues(len(players), finish)
        self._has_work = [trio.Event() for _ in players]
        self._starting = len(players)
        self._being_asked: set[int] = set()
        self._cores = cores() + 1  # one more, for while a message is on its way
        self._is_over = False
        self._since = 0.0

    async def play(self) -> None:
        self._since = trio.current_time()
        async with trio.open_nursery() as nursery:
            for number in range(len(self._players)):
                nursery.start_soon(self._attend, number, nursery)

    async def _attend(self, number: int, nursery: trio.Nursery) -> None:
        """Sees one player through the leg, restarting it as often as the limit allows."""
        player, queue = self._players[number], self._games.queues[number]
        for attempt in range(1 + self._restarts):
            asked: list[RefereedGame] = []
            try:
                try:
                    await player.start(nursery)
                finally:
                    if attempt == 0:
                        self._count_start()
                while asked := await self._next_batch(number):
                    await self._ask(number, asked)
                await player.dismiss(queue.endings)
                return
            except PlayerFailure as error:
                failure = error
            finally:
                await player.stop()
            # A failed start costs what a crash at the first request would have.
            asked = asked or await self._next_batch(number)
            if asked:
                self.incidents[number] += 1
            self._spoil(asked, failure, failure.detail)
            await self._has_work[number].wait()
            if self._is_over:
                return
        queue.is_listening = False
        while asked := await self._next_batch(number):
            self._spoil(asked, failure, f"it had no restarts left, after {failure.detail}")

    def _count_start(self) -> None:
        self._starting -= 1
        if not self._starting:
            now = trio.current_time()
            self._pace.begin(now - self._since, len(self._players))
            self._since = now
            self._top_up()

    async def _next_batch(self, number: int) -> list[RefereedGame]:
        """Waits for games in which it is a player's turn. There are none once the leg is over."""
        queue = self._games.queues[number]
        await self._has_work[number].wait()
        batch = queue.take_tables(self._players[number].max_batch)
        if batch:
            self._has_work[number] = trio.Event()
        return batch

    async def _ask(self, number: int, tables: list[RefereedGame]) -> None:
        endings = self._games.queues[number].take_endings()
        self._being_asked.add(number)
        try:
            answers = await self._players[number].ask(_Turns(tables), endings)
        finally:
            self._being_asked.remove(number)
        self.incidents[number] += self._games.answer(tables, answers)
        self._top_up()

    def _spoil(self, tables: list[RefereedGame], failure: PlayerFailure, detail: str) -> None:
        self._games.spoil(tables, failure.kind, detail)
        self._top_up()

    def _top_up(self) -> None:
        """Begins as many new games as the pace allows, and wakes whoever has something to do."""
        games, seconds = self._games, trio.current_time() - self._since
        while self.begun < self._offered and not self._is_over:
            if games.in_flight >= self._pace.window(seconds, games.moves_finished, self.begun, self._offered):
                break
            games.begin(self._deal(self.begun))
            self.begun += 1
        self._is_over = not games.in_flight
        # A request costs as much as hundreds of decisions, so a short queue is left to grow. Among many
        # players one that is left alone reaches twice the mean, and the longest few fill the cores.
        mean = games.in_flight // len(self._players)
        enough = max(1, mean if len(self._players) <= _FEW_PLAYERS else 2 * mean)
        for queue, has_work in zip(games.queues, self._has_work, strict=True):
            if len(queue.tables) >= enough or self._is_over:
                has_work.set()
        idle = [n for n, queue in enumerate(games.queues) if queue.tables and n not in self._being_asked]
        if idle and len(self._players) > _FEW_PLAYERS:
            spare_cores = max(0, self._cores - len(self._being_asked))
            for number in nlargest(spare_cores, idle, key=lambda number: len(games.queues[number].tables)):
                self._has_work[number].set()
