"""How the ratings grew, and the boards that stand out."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from arena.analysis.ratings import MIN_BOARDS, tidy
from arena.analysis.sittings import Sittings
from arena.analysis.standings import rate
from arena.records.record import LEGS
from arena.records.store import Store

_POINTS = 20


class BoardResult(NamedTuple):
    board: int
    pence: float


def rating_history(
    store: Store, sittings: Sittings, entrants: Collection[int]
) -> dict[int, list[tuple[int, float]]]:
    """For each entrant, its rating after so many boards, at even steps."""
    history: dict[int, list[tuple[int, float]]] = {entrant: [] for entrant in entrants}
    for end in np.unique(np.linspace(0, len(sittings), _POINTS + 1).astype(int))[1:]:
        ratings, boards = rate(store, sittings[:end]), len(np.unique(sittings.board[:end]))
        for place, entrant in enumerate(ratings.ids.tolist()):
            if entrant in history and ratings.is_linked and ratings.boards[place] >= MIN_BOARDS:
                history[entrant].append((boards, tidy(ratings.score[place])))
    return history


def biggest_swings(store: Store, count: int, first_board: int = 1) -> list[BoardResult]:
    """The boards on which one hand's result differed most between two games."""
    spans = ", ".join(f"max(score_{seat}) - min(score_{seat})" for seat in "nesw")
    rows = store.db.execute(
        f"SELECT board, max({spans}) AS swing FROM game WHERE board >= ? GROUP BY board HAVING swing"
        " ORDER BY swing DESC, board LIMIT ?",
        (first_board, count),
    )
    return [BoardResult(*row) for row in rows]


def best_and_worst(
    sittings: Sittings, entrant: int, count: int
) -> tuple[list[BoardResult], list[BoardResult]]:
    """An entrant's boards by its pence a game. It held every hand, so the luck of the cards is gone."""
    sat = sittings.entrants == entrant
    rows = np.flatnonzero(sat.any(axis=1))
    pence = ((sittings.scores[rows] + sittings.penalties[rows]) * sat[rows]).sum(axis=1) / sat[rows].sum(
        axis=1
    )
    order = np.argsort(pence, kind="stable")

    def results(chosen: np.ndarray, sign: int) -> list[BoardResult]:
        return [
            BoardResult(int(sittings.board[rows[i]]), float(pence[i]) / LEGS)
            for i in chosen
            if sign * pence[i] > 0
        ]

    return results(order[::-1][:count], 1), results(order[:count], -1)
