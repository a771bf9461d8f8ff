"""The games in flight: whose turn it is in each, and what each player has yet to be told."""

from collections.abc import Callable, Sequence

from arena.protocol.answers import Answer
from arena.records.record import FaultKind, GameRecord
from arena.referee.refereed_game import RefereedGame
from arena.rules.members import SEATS
from arena.rules.view import View


class Queue:
    """What is waiting for one player."""

    def __init__(self) -> None:
        self.tables: list[RefereedGame] = []
        self.endings: list[tuple[int, View]] = []
        self.is_listening = True

    def take_tables(self, most: int) -> list[RefereedGame]:
        taken, self.tables = self.tables[:most], self.tables[most:]
        return taken

    def take_endings(self) -> list[tuple[int, View]]:
        taken, self.endings = self.endings, []
        return taken


def turn_at(table: RefereedGame) -> tuple[int, View]:
    return table.game_id, table.game.view(table.game.turn)


class TurnQueues:
    """Queues each game for the player whose turn it is. `finish` is given each game's id and result."""

    def __init__(self, players: int, finish: Callable[[int, GameRecord], None]) -> None:
        self.queues = [Queue() for _ in range(players)]
        self.in_flight = 0
        self.moves_finished = 0
        self._finish = finish

    def begin(self, table: RefereedGame) -> None:
        self.in_flight += 1
        self._pass_on(table)

    def answer(self, tables: list[RefereedGame], answers: Sequence[Answer]) -> int:
        """Makes a move at each table. Returns how many were faults."""
        assert len(answers) == len(tables)
        faults = 0
        for index, answer in enumerate(answers):
            faults += not tables[index].take(answer)
            self._pass_on(tables[index])
        return faults

    def spoil(self, tables: list[RefereedGame], kind: FaultKind, detail: str) -> None:
        for table in tables:
            table.fault(kind, detail)
            self._pass_on(table)

    def _pass_on(self, table: RefereedGame) -> None:
        if not table.game.is_over:
            turn: int = table.game.turn
            self.queues[table.players[turn]].tables.append(table)
            return
        record = table.record()
        for seat in SEATS:
            queue = self.queues[table.players[seat]]
            if queue.is_listening:
                queue.endings.append((table.game_id, table.ending(seat, record)))
        self.in_flight -= 1
        self.moves_finished += table.game.moves_made
        self._finish(table.game_id, record)
