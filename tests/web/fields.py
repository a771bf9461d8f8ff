"""Stores of shapes that would be slow to play: real games, credited to other entrants."""

import random
from itertools import cycle, groupby

from arena.records.store import RunKind, Store
from arena.records.store.games import stored_games
from arena.records.store.rows import BlockRows


def secret_of(round_number):
    return f"it's secret {round_number}."


def make_field(folder, source, names, rounds, boards, unplayed=0):
    """Each round has `boards` boards. The last one stops `unplayed` short, and keeps its secret."""
    with Store.open(source) as store:
        played = cycle([list(games) for _, games in groupby(stored_games(store), lambda game: game.board)])
        rules, settings = store.rules, store.settings_json
    chance = random.Random(0)

    def fill(store):
        ids = [store.add_entrant(name, "0" * 64) for name in names]
        for number in range(1, rounds + 1):
            round_, rows = store.add_round(boards, ids, secret_of(number)), BlockRows(is_isolated=True)
            missing = unplayed if number == rounds else 0
            for board in round_.boards[: boards - missing]:
                chairs = chance.sample(ids, 4) if len(ids) >= 4 else ids * 2
                for record in next(played):
                    rows.add_game(board, 0, record.leg, chairs, record)
            store.add_block(round_, rows)
            if not missing:
                store.reveal(round_)

    folder.mkdir()
    Store.create(folder, "The long night", RunKind.TOURNAMENT, rules, settings, fill)
    return folder
