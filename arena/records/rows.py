"""A block's games as rows of the store. Workers make them, so that the one writer has little to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from arena.records.record import LEGS, GameRecord
from arena.rules import Deal

Row: TypeAlias = tuple[Any, ...]


@dataclass
class Effort:
    """What one entrant's processes did. The fields are the columns of the `effort` table."""

    games: int = 0
    spoiled_games: int = 0
    incidents: int = 0
    starts: int = 0
    startup_seconds: float = 0.0
    requests: int = 0
    decisions: int = 0
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    slowest_request_seconds: float = 0.0
    slowest_request_decisions: int = 0
    peak_memory: int = 0

    def count_request(self, decisions: int, seconds: float) -> None:
        self.requests += 1
        self.decisions += decisions
        self.wall_seconds += seconds
        if seconds > self.slowest_request_seconds:
            self.slowest_request_seconds = seconds
            self.slowest_request_decisions = decisions


def deal_row(board: int, deal: Deal) -> Row:
    return (board, int(deal.dealer), int(deal.turn_up), *deal.masks)


@dataclass
class BlockRows:
    deals: list[Row] = field(default_factory=list)
    games: list[Row] = field(default_factory=list)
    faults: list[Row] = field(default_factory=list)
    notes: list[Row] = field(default_factory=list)
    efforts: dict[int, Effort] = field(default_factory=dict)
    seconds: float = 0.0
    is_isolated: bool = False
    # By board and arm: the columns of `sitting` from entrant_0 to squares.
    sittings: dict[tuple[int, int], list[int]] = field(default_factory=dict)

    def effort(self, entrant: int) -> Effort:
        if entrant not in self.efforts:
            self.efforts[entrant] = Effort()
        return self.efforts[entrant]

    def add_game(self, board: int, arm: int, leg: int, chairs: Sequence[int], record: GameRecord) -> None:
        """Adds a game played by the entrants with these ids, in the order of their chairs."""
        game = record.game
        seated = [chairs[(seat - leg) % LEGS] for seat in range(4)]
        declarers = sum([1 << seat for seat in game.declarers])
        trumps = None if game.trumps is None else int(game.trumps)
        contract = (int(game.contract), declarers, trumps)
        self.games.append(
            (
                board,
                arm,
                leg,
                *seated,
                *contract,
                *game.tricks_won,
                *game.scores,
                game.call_log,
                game.play_log,
            )
        )
        if leg == 0:
            self.sittings[board, arm] = [*chairs, *[0] * 13]
            if arm == 0:
                self.deals.append(deal_row(board, game.deal))
            for entrant in set(chairs):
                self.effort(entrant).games += LEGS
        sitting = self.sittings[board, arm]
        for seat in range(4):
            score = game.scores[seat]
            sitting[4 + (seat - leg) % LEGS] += score
            sitting[16] += score * score
        if record.faults:
            self._add_faults(record._replace(board=board, arm=arm, leg=leg), seated, sitting)
        for note in record.notes:
            self.notes.append((board, arm, leg, note.move, int(note.seat), note.text))

    def _add_faults(self, record: GameRecord, seated: list[int], sitting: list[int]) -> None:
        for fault in record.faults:
            seat = int(fault.seat)
            penalty = record.penalties[seat]
            sitting[8 + (seat - record.leg) % LEGS] += penalty
            sitting[12 + (seat - record.leg) % LEGS] += 1
            key = (record.board, record.arm, record.leg, seat)
            self.faults.append((*key, seated[seat], penalty, str(fault.kind), fault.move, fault.detail))
        for entrant in {seated[fault.seat] for fault in record.faults}:
            self.effort(entrant).spoiled_games += 1
