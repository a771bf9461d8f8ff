"""How the ratings grew, and the boards that stand out."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from arena.analysis.ratings.fit import tidy
from arena.analysis.ratings.matrices import sum_by
from arena.analysis.ratings.sittings import Sittings
from arena.analysis.ratings.standings import Evidence
from arena.records.record import LEGS, GameRecord
from arena.records.store import Store
from arena.records.store.games import stored_games
from arena.records.store.summaries import widest_boards
from arena.rules import SEATS, Seat

_POINTS = 20


class BoardResult(NamedTuple):
    board: int
    pence: float


class Swing(NamedTuple):
    """One hand of a board, and the games in which it did best and worst."""

    board: int
    seat: Seat
    best: GameRecord
    worst: GameRecord

    @property
    def pence(self) -> int:
        return self.best.game.scores[self.seat] - self.worst.game.scores[self.seat]


def rating_history(evidence: Evidence, entrants: Collection[int]) -> dict[int, list[tuple[int, float]]]:
    """For each entrant, its rating after so many boards, at even steps."""
    history: dict[int, list[tuple[int, float]]] = {entrant: [] for entrant in entrants}
    sittings = evidence.sittings
    # A gauntlet has several sittings of each board, which must not be parted.
    ends = np.cumsum(np.unique(sittings.board, return_counts=True)[1])
    for boards in np.unique(np.linspace(0, len(ends), _POINTS + 1).astype(int))[1:].tolist():
        so_far = sittings[: ends[boards - 1]]
        if so_far.who_played().isdisjoint(entrants):  # in a competition, they are the latest versions
            continue
        ratings = evidence.rate(so_far, entrants)
        for place, entrant in enumerate(ratings.ids.tolist()):
            if ratings.has_interval(place):
                history[entrant].append((boards, tidy(ratings.score[place])))
    return history


def biggest_swings(store: Store, count: int, first_board: int = 1) -> list[Swing]:
    """The boards on which one hand's result differed most between two games."""
    return [_widest_swing(store, board) for board in widest_boards(store, count, first_board)]


def _widest_swing(store: Store, board: int) -> Swing:
    games = list(stored_games(store, range(board, board + 1)))

    def swing_of(seat: Seat) -> Swing:
        in_order = sorted(games, key=lambda record: record.game.scores[seat])
        return Swing(board, seat, in_order[-1], in_order[0])

    return max(map(swing_of, SEATS), key=lambda swing: swing.pence)


def best_and_worst(
    sittings: Sittings, entrant: int, count: int, rated_chairs: slice = slice(0, 4)
) -> tuple[list[BoardResult], list[BoardResult]]:
    """An entrant's boards by its pence a game. It held every hand, so the luck of the cards is gone."""
    rows, chairs = np.nonzero(sittings.entrants[:, rated_chairs] == entrant)
    boards, which, seats = np.unique(sittings.board[rows], return_inverse=True, return_counts=True)
    totals = sittings.scores[rows, chairs] + sittings.penalties[rows, chairs]
    pence = sum_by(which, totals / LEGS, len(boards)) / seats

    def furthest(sign: int) -> list[BoardResult]:
        chosen = np.argsort(-sign * pence, kind="stable")[:count]
        return [BoardResult(int(boards[i]), float(pence[i])) for i in chosen if sign * pence[i] > 0]

    return furthest(1), furthest(-1)
