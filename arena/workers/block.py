"""Plays a block as legs, one after another and each with new processes, so that none meets a board twice."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from math import inf
from pathlib import Path

import trio

from arena.bots.running.output import CappedLog
from arena.records.record import LEGS, GameRecord, seat_of
from arena.records.store.rows import BlockRows, deal_row
from arena.referee.bot_player import TICK_SECONDS, BotPlayer
from arena.referee.conditions import PlayConditions
from arena.referee.leg import Leg
from arena.referee.pace import Pace, TimedPace
from arena.referee.refereed_game import RefereedGame
from arena.rules import Deal, Game, deal_board, seat_seeds
from arena.workers.jobs import Block, CompanionFault, Oversized, Played, Progress, Scored


class BlockPlay:
    """Plays one block in a worker, and gathers its rows and logs."""

    def __init__(
        self, block: Block, built: Mapping[int, Path], conditions: PlayConditions, progress: Progress
    ) -> None:
        self._block = block
        self._built = built
        self._conditions = conditions
        self._progress = progress
        self._rows = BlockRows(is_isolated=conditions.host.is_isolated)
        self._logs: defaultdict[int, CappedLog] = defaultdict(CappedLog)
        self._dealt: list[tuple[Deal, tuple[int, ...]]] = []
        self._players: list[BotPlayer] = []
        self._arm_count = len(block.arms[0])

    def offenders(self) -> list[int]:
        """The entrants that have had a fault."""
        return [entrant for entrant, usage in self._rows.usage.items() if usage.incidents]

    async def play(self) -> Played | Oversized:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._watch_memory, nursery.cancel_scope)
            played = await self._play_legs()
            nursery.cancel_scope.cancel()
            return played
        return Oversized({entrant: usage.peak_memory for entrant, usage in self._rows.usage.items()})

    async def trial(self, leg: int) -> Scored:
        """Plays one leg of every board, and keeps only the first chair's pence and everyone's faults."""
        seat = seat_of(0, leg)
        scored = Scored(pence=[0] * len(self._block.boards), faults={}, companion_faults=[])
        finished = count(1)

        def score(index: int, record: GameRecord) -> None:
            scored.pence[index] = record.total(seat)
            for fault in record.faults:
                if fault.seat is seat:
                    scored.faults[index] = fault.detail
                else:
                    chairs = self._block.arms[index][0]
                    entrant = chairs[(fault.seat - leg) % LEGS]
                    scored.companion_faults.append(CompanionFault(index, entrant, fault.detail))
            self._progress(next(finished) / LEGS)

        await self._play_leg(0, leg, len(scored.pence), Pace(self._conditions.in_flight), score)
        return scored

    async def _watch_memory(self, block: trio.CancelScope) -> None:
        """One table is the least that can be played, however large its bots are."""
        while len(self._players) <= 4 or sum(p.memory for p in self._players) <= (self._block.memory or inf):
            await trio.sleep(TICK_SECONDS / 2)
        block.cancel()

    async def _play_legs(self) -> Played:
        began = trio.current_time()
        boards = len(self._block.boards)
        pace: Pace = TimedPace(self._block.conditions.in_flight)
        for arm in range(self._arm_count):
            for leg in range(LEGS):
                boards = await self._play_leg(arm, leg, boards, pace, partial(self._keep_game, arm, leg))
                pace = Pace(pace.in_flight)
        if self._block.first_arm:  # the rows take their deals from arm 0
            self._rows.deals = [deal_row(self._block.boards[n], self._dealt[n][0]) for n in range(boards)]
        self._rows.seconds = trio.current_time() - began
        return Played(self._rows, {entrant: log.text() for entrant, log in self._logs.items()})

    async def _play_leg(
        self, arm: int, leg: int, offered: int, pace: Pace, finish: Callable[[int, GameRecord], None]
    ) -> int:
        # Copies of an entrant at one table are separate processes, so a process is an entrant and a copy.
        processes: dict[tuple[int, int], int] = {}
        seated: dict[tuple[int, ...], list[int]] = {}
        for chairs in dict.fromkeys(arms[arm] for arms in self._block.arms[:offered]):
            copies = [(entrant, chairs[:chair].count(entrant)) for chair, entrant in enumerate(chairs)]
            by_chair = [processes.setdefault(copy, len(processes)) for copy in copies]
            seated[chairs] = [by_chair[(seat - leg) % LEGS] for seat in range(4)]

        def deal(index: int) -> RefereedGame:
            cards, seeds = self._deal(index)
            return RefereedGame(
                index, Game(cards, self._conditions.rules, seeds), seated[self._block.arms[index][arm]]
            )

        players = self._players = [self._player(entrant, leg) for entrant, _ in processes]
        play = Leg(players, offered, deal, finish, pace, self._conditions.limits.restarts)
        await play.play()
        for player, incidents in zip(players, play.incidents, strict=True):
            player.usage.incidents += incidents
        return play.begun

    def _keep_game(self, arm: int, leg: int, index: int, record: GameRecord) -> None:
        block = self._block
        self._rows.add_game(block.boards[index], block.first_arm + arm, leg, block.arms[index][arm], record)
        self._progress(len(self._rows.games) / (LEGS * self._arm_count))

    def _deal(self, index: int) -> tuple[Deal, tuple[int, ...]]:
        block = self._block
        if index == len(self._dealt):
            board = block.boards[index]
            deal = (
                block.deals[index]
                if block.deals
                else deal_board(block.secret, board, self._conditions.rules.dealing)
            )
            self._dealt.append((deal, seat_seeds(block.secret, board)))
        return self._dealt[index]

    def _player(self, entrant: int, leg: int) -> BotPlayer:
        keep_log = partial(self._keep_log, entrant, leg)
        package = self._block.packages[entrant]
        return BotPlayer(
            package, self._built[entrant], self._conditions, self._rows.usage_of(entrant), keep_log
        )

    def _keep_log(self, entrant: int, leg: int, text: str) -> None:
        if text:
            self._logs[entrant].write(f"--- a process of leg {leg} ---\n{text.rstrip()}\n".encode())
