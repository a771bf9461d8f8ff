"""The store's tables of deals, games and reviews. `tables.py` has the others, and says how to change them.

Seats, suits, cards, calls and contracts have the numbers that `arena.rules` gives them.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from arena.records.store.sql import Table
from arena.rules import CARDS, SEATS, Deal


class DealRow(NamedTuple):
    """A board's cards. A hand has bit n set for card n. Deals from a file are here before they are played."""

    board: int
    dealer: int
    turn_up: int
    hand_n: int
    hand_e: int
    hand_s: int
    hand_w: int

    @property
    def deal(self) -> Deal:
        hands = self.hand_n, self.hand_e, self.hand_s, self.hand_w
        return Deal(SEATS[self.dealer], CARDS[self.turn_up], hands)


class SittingRow(NamedTuple):
    """One table's four games of a board, summed by chair: all that the ratings need."""

    board: int
    arm: int  # a comparison has two arms, and every other run has only arm 0
    entrant_0: int
    entrant_1: int
    entrant_2: int
    entrant_3: int
    score_0: int
    score_1: int
    score_2: int
    score_3: int
    penalty_0: int
    penalty_1: int
    penalty_2: int
    penalty_3: int
    faults_0: int
    faults_1: int
    faults_2: int
    faults_3: int
    squares: int  # the sum of the sixteen squared scores
    block: int


class GameRow(NamedTuple):
    """One game. A log has the byte `seat << 6 | move` for each move."""

    board: int
    arm: int
    leg: int
    entrant_n: int
    entrant_e: int
    entrant_s: int
    entrant_w: int
    contract: int
    declarers: int  # bit n for seat n
    trumps: int | None
    tricks_n: int
    tricks_e: int
    tricks_s: int
    tricks_w: int
    score_n: int
    score_e: int
    score_s: int
    score_w: int
    call_log: bytes
    play_log: bytes

    @property
    def entrants(self) -> tuple[int, ...]:
        return self.entrant_n, self.entrant_e, self.entrant_s, self.entrant_w

    @property
    def tricks(self) -> tuple[int, ...]:
        return self.tricks_n, self.tricks_e, self.tricks_s, self.tricks_w

    @property
    def scores(self) -> tuple[int, ...]:
        return self.score_n, self.score_e, self.score_s, self.score_w


class FaultRow(NamedTuple):
    board: int
    arm: int
    leg: int
    seat: int
    entrant: int
    penalty: int
    kind: str
    move: int
    detail: str


class NoteRow(NamedTuple):
    board: int
    arm: int
    leg: int
    move: int
    seat: int
    text: str


class MetricRow(NamedTuple):
    board: int
    arm: int
    leg: int
    move: int
    seat: int
    name: str
    value: float


class ReviewRow(NamedTuple):
    """A game that has been reviewed. The next two tables hold what was found."""

    board: int
    arm: int
    leg: int
    makes: bool | None  # under best play from the first lead; null if all passed
    only_ways: bytes  # a byte for each move that was the only way to make or beat the contract


class MistakeRow(NamedTuple):
    board: int
    arm: int
    leg: int
    seat: int
    move: int
    card: int
    better: str  # such as 'S2 HT'
    best: int  # this and the price are the seat's pence
    price: int


class MissedContractRow(NamedTuple):
    board: int
    arm: int
    leg: int
    seat: int
    move: int
    contract: int
    trumps: int | None
    best: int
    price: int


DEALS = Table("deal", DealRow, "board")
SITTINGS = Table("sitting", SittingRow, "board, arm")
GAMES = Table("game", GameRow, "board, arm, leg")
FAULTS = Table("fault", FaultRow, "board, arm, leg, seat")
NOTES = Table("note", NoteRow, "board, arm, leg, move")
METRICS = Table("metric", MetricRow, "board, arm, leg, move, name")
REVIEWS = Table("review", ReviewRow, "board, arm, leg")
MISTAKES = Table("mistake", MistakeRow, "board, arm, leg, move")
MISSED_CONTRACTS = Table("missed_contract", MissedContractRow, "board, arm, leg, seat")
TABLES_OF_BOARDS = (DEALS, SITTINGS, GAMES, FAULTS, NOTES, METRICS, REVIEWS, MISTAKES, MISSED_CONTRACTS)

GameKey = tuple[int, int, int]
_OfAGame = TypeVar("_OfAGame", FaultRow, NoteRow, MetricRow, MistakeRow, MissedContractRow)


def by_game(rows: Iterable[_OfAGame]) -> defaultdict[GameKey, list[_OfAGame]]:
    """Groups rows by their board, arm and leg."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.board, row.arm, row.leg].append(row)
    return groups
