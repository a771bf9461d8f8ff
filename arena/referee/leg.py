"""Plays a leg: many games at once, each player asked for a batch of decisions whenever it is free."""

from collections.abc import Callable, Sequence

import trio

from arena.records.record import GameRecord
from arena.referee.pace import Pace
from arena.referee.player import Player, PlayerFailure, Turn
from arena.referee.table import Table
from arena.rules import SEATS


class _Queue:
    """What is waiting for one player."""

    def __init__(self) -> None:
        self.tables: list[Table] = []
        self.endings: list[Turn] = []
        self.has_work = trio.Event()
        self.is_listening = True


class Leg:
    """`deal` sets up the table with a given id, from 0 up to `offered`. `finish` is given each result."""

    def __init__(
        self,
        players: Sequence[Player],
        offered: int,
        deal: Callable[[int], Table],
        finish: Callable[[int, GameRecord], None],
        pace: Pace,
        restarts: int,
    ) -> None:
        self.begun = 0
        self.incidents = [0] * len(players)
        self._players = players
        self._offered = offered
        self._deal = deal
        self._finish = finish
        self._pace = pace
        self._restarts = restarts
        self._queues = [_Queue() for _ in players]
        self._starting = len(players)
        self._in_flight = 0
        self._moves_finished = 0
        self._is_over = False
        self._since = 0.0

    async def play(self) -> None:
        self._since = trio.current_time()
        async with trio.open_nursery() as nursery:
            for number in range(len(self._players)):
                nursery.start_soon(self._attend, number, nursery)

    async def _attend(self, number: int, nursery: trio.Nursery) -> None:
        """Sees one player through the leg, restarting it as often as the limit allows."""
        player, queue = self._players[number], self._queues[number]
        for attempt in range(1 + self._restarts):
            asked: list[Table] = []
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
            self.incidents[number] += bool(asked)
            self._spoil(asked, failure, failure.detail)
            await queue.has_work.wait()
            if self._is_over:
                return
        queue.is_listening = False
        while asked := await self._next_batch(number):
            self._spoil(asked, failure, f"it had no restarts left, after {failure.detail}")

    def _count_start(self) -> None:
        self._starting -= 1
        if not self._starting:
            now = trio.current_time()
            self._pace.begin(now - self._since)
            self._since = now
            self._top_up()

    async def _next_batch(self, number: int) -> list[Table]:
        """Waits for games in which it is a player's turn. There are none once the leg is over."""
        queue, size = self._queues[number], self._players[number].max_batch
        await queue.has_work.wait()
        batch, queue.tables = queue.tables[:size], queue.tables[size:]
        if batch and not queue.tables:
            queue.has_work = trio.Event()
        return batch

    async def _ask(self, number: int, tables: list[Table]) -> None:
        queue = self._queues[number]
        endings, queue.endings = queue.endings, []
        decisions = [(table.game_id, table.game.view(table.game.turn)) for table in tables]
        answers = await self._players[number].ask(decisions, endings)
        for table, answer in zip(tables, answers, strict=True):
            if not table.take(answer):
                self.incidents[number] += 1
            self._pass_on(table)
        self._top_up()

    def _spoil(self, tables: list[Table], failure: PlayerFailure, detail: str) -> None:
        for table in tables:
            table.fault(failure.kind, detail)
            self._pass_on(table)
        self._top_up()

    def _pass_on(self, table: Table) -> None:
        if not table.game.is_over:
            self._queues[table.players[table.game.turn]].tables.append(table)
            return
        record = table.record()
        for seat in SEATS:
            queue = self._queues[table.players[seat]]
            if queue.is_listening:
                queue.endings.append((table.game_id, table.ending(seat, record)))
        self._in_flight -= 1
        self._moves_finished += table.game.moves_made
        self._finish(table.game_id, record)

    def _top_up(self) -> None:
        """Begins as many new games as the pace allows, and wakes whoever has something to do."""
        seconds = trio.current_time() - self._since
        while self.begun < self._offered and not self._is_over:
            if self._in_flight >= self._pace.window(seconds, self._moves_finished, self.begun, self._offered):
                break
            self._in_flight += 1
            self._pass_on(self._deal(self.begun))
            self.begun += 1
        self._is_over = not self._in_flight
        for queue in self._queues:
            if queue.tables or self._is_over:
                queue.has_work.set()
