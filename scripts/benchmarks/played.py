"""Real games between the sample bots' classes, played in this process. The tests use these too."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from arena.analysis.ratings.sittings import Floats
from arena.records.record import LEGS, GameRecord
from arena.records.store import RunKind, Store
from arena.records.store.rows import BlockRows
from arena.rules import Game, HouseRules, Move
from arena.sdk import Bot
from arena.sdk.practice import legs
from arena.tournament.schedule import schedule_for
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.random import Random
from sample_bots.steady import Steady

RULES = HouseRules()

# Given the game, the entrant in each seat and the move that the bot chose, the move to make.
Meddler: TypeAlias = Callable[[Game, Sequence[int], Move], Move]


def play_boards(bots: Sequence[Bot], boards: int, secret: str, meddle: Meddler | None = None) -> BlockRows:
    """A duplicate tournament whose entrants are numbered from 1."""
    rows, schedule = BlockRows(is_isolated=True), schedule_for(len(bots))
    for board in range(1, boards + 1):
        chairs = [place + 1 for place in schedule.chairs(board - 1)]
        for leg, (seated, table) in enumerate(legs(chairs, secret, board, RULES)):
            while not table.is_over:
                move = bots[seated[table.turn] - 1].decide(table.view())
                table.step(meddle(table.game, seated, move) if meddle else move)
            rows.add_game(board, 0, leg, chairs, GameRecord(table.game.finished()))
    return rows


def write_store(folder: Path, names: Iterable[str], rows: BlockRows, secret: str) -> Path:
    def fill(store: Store) -> None:
        round_ = store.add_round(len(rows.deals), [store.add_entrant(name, "") for name in names], secret)
        store.add_block(round_, rows)

    folder.mkdir(parents=True, exist_ok=True)
    Store.create(folder, "In one process", RunKind.TOURNAMENT, RULES, "{}", fill)
    return folder


def real_results(boards: int) -> Floats:
    """Pence a game for steady, bold, novice and random, with a row for each board."""
    rows = play_boards([Steady(), Bold(), Novice(), Random()], boards, "real results")
    chairs, scores = zip(*((totals.chairs, totals.scores) for totals in rows.sittings.values()), strict=True)
    return np.asarray(np.take_along_axis(np.array(scores), np.argsort(chairs), axis=1) / LEGS)
