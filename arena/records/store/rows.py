"""A block's games as rows of the store. Workers make them, so that the one writer has little to do."""

from collections.abc import Sequence

from arena.records.record import LEGS, GameRecord
from arena.records.store.game_tables import DealRow, FaultRow, MetricRow, NoteRow, SittingRow
from arena.records.usage import BotUsage
from arena.rules import Deal


def deal_row(board: int, deal: Deal) -> DealRow:
    return DealRow._make((board, int(deal.dealer), int(deal.turn_up), *deal.masks))


class SittingTotals:
    """Adds up one table's games of a board. Each list is in the order of the chairs."""

    def __init__(self, chairs: Sequence[int] = ()) -> None:
        self.chairs = list(chairs)
        self.scores = [0, 0, 0, 0]
        self.penalties = [0, 0, 0, 0]
        self.faults = [0, 0, 0, 0]
        self.squares = 0

    def row(self, board: int, arm: int, block: int) -> SittingRow:
        by_chair = (*self.chairs, *self.scores, *self.penalties, *self.faults)
        return SittingRow._make((board, arm, *by_chair, self.squares, block))


class BlockRows:
    """All that is stored of one block."""

    def __init__(self, is_isolated: bool = False) -> None:
        self.is_isolated = is_isolated
        self.seconds = 0.0
        self.deals: list[DealRow] = []
        # Each is a `GameRow` without its class, which would double the time that the one writer takes.
        self.games: list[tuple[object, ...]] = []
        self.faults: list[FaultRow] = []
        self.notes: list[NoteRow] = []
        self.metrics: list[MetricRow] = []
        self.usage: dict[int, BotUsage] = {}
        self.sittings: dict[tuple[int, int], SittingTotals] = {}  # by board and arm

    def usage_of(self, entrant: int) -> BotUsage:
        if entrant not in self.usage:
            self.usage[entrant] = BotUsage()
        return self.usage[entrant]

    def sitting_rows(self, block: int) -> list[SittingRow]:
        return [totals.row(board, arm, block) for (board, arm), totals in self.sittings.items()]

    def add_game(self, board: int, arm: int, leg: int, chairs: Sequence[int], record: GameRecord) -> None:
        """Adds a game played by the entrants with these ids, in the order of their chairs."""
        game = record.game
        seated = [chairs[(seat - leg) % LEGS] for seat in range(4)]
        declarers = sum([1 << seat for seat in game.declarers])
        contract = (int(game.contract), declarers, None if game.trumps is None else int(game.trumps))
        play = (*game.tricks_won, *game.scores, game.call_log, game.play_log)
        self.games.append((board, arm, leg, *seated, *contract, *play))
        if leg == 0:
            self.sittings[board, arm] = SittingTotals(chairs)
            if arm == 0:
                self.deals.append(deal_row(board, game.deal))
            for entrant in set(chairs):
                self.usage_of(entrant).games += LEGS
        totals = self.sittings[board, arm]
        for seat in range(4):
            score = game.scores[seat]
            totals.scores[(seat - leg) % LEGS] += score
            totals.squares += score * score
        for fault in record.faults:
            seat, penalty = int(fault.seat), record.penalties[fault.seat]
            totals.penalties[(seat - leg) % LEGS] += penalty
            totals.faults[(seat - leg) % LEGS] += 1
            what = (str(fault.kind), fault.move or 0, fault.detail)
            self.faults.append(FaultRow(board, arm, leg, seat, seated[seat], penalty, *what))
        if record.faults:
            for entrant in {seated[fault.seat] for fault in record.faults}:
                self.usage_of(entrant).spoiled_games += 1
        for note in record.notes:
            self.notes.append(NoteRow(board, arm, leg, note.move, int(note.seat), note.text))
        for metric in record.metrics:
            self.metrics.append(
                MetricRow(board, arm, leg, metric.move, int(metric.seat), metric.name, metric.value)
            )
