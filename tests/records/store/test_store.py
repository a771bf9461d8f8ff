import resource
import sqlite3
from contextlib import closing

import pytest

from arena.errors import ArenaError
from arena.records.record import EntrantRole, Fault, GameRecord, Note, seat_of
from arena.records.results_folder import FILE_NAME
from arena.records.store import RunKind, Store
from arena.records.store.games import stored_games
from arena.records.store.rows import BlockRows
from arena.results import run_of
from arena.rules import SEATS, HouseRules, seat_seeds
from tests.commands import arena, arena_here
from tests.positions import random_game
from tests.tournament import made_up

NAMES = ("a", "b's", "ç", "d")
GAMES = [random_game(seed)._replace(rules=HouseRules()) for seed in range(10)]


@pytest.fixture
def folder(tmp_path):
    def fill(store):
        store.add_round(1000, [store.add_entrant(name, "hash") for name in NAMES], "secret")

    Store.create(tmp_path, "Cup", RunKind.TOURNAMENT, HouseRules(), '{"in_flight": 7}', fill)
    return tmp_path


def add_boards(store, boards):
    rows, records = BlockRows(), []
    for board in boards:
        for leg in range(4):
            players = tuple(name for _, name in sorted((seat_of(c, leg), n) for c, n in enumerate(NAMES)))
            record = GameRecord(GAMES[board % 10], board, leg, 0, players, seat_seeds("secret", board))
            record = record._replace(roles=(EntrantRole.RANKED,) * 4)
            if leg == 1:
                faults, notes = (Fault(SEATS[1], "crash", 1, "why"),), (Note(SEATS[0], 0, "misère"),)
                record = record._replace(penalties=(0, -6, 0, 0), faults=faults, notes=notes)
            rows.add_game(board, 0, leg, [1, 2, 3, 4], record)
            records.append(record)
    store.add_block(store.rounds()[0], rows)
    return records


def test_games_come_back_in_board_order_as_they_were_stored(folder):
    with Store.open(folder, write=True) as store:
        later, earlier = add_boards(store, range(8, 13)), add_boards(store, range(1, 6))
    assert [path.name for path in folder.iterdir()] == [FILE_NAME]
    with Store.open(folder) as store:
        assert list(stored_games(store)) == earlier + later
        assert (store.name, store.settings_json) == ("Cup", '{"in_flight": 7}')
        assert list(store.unplayed(range(1, 14))) == [6, 7, 13]


def test_a_store_without_boards_has_standings_without_numbers_or_the_secret(folder):
    with Store.open(folder) as store:
        table = run_of(store).standings()
    assert [(row.rank, row.score, row.low, row.games) for row in table.standings] == [
        (None, None, None, 0)
    ] * 4
    assert table.rounds[0]["secret"] is None


def test_a_store_from_a_newer_format_is_refused_and_left_alone(folder):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (folder / FILE_NAME).read_bytes()
    with pytest.raises(ArenaError, match="format 99, from a newer arena"), Store.open(folder, write=True):
        pass
    assert (folder / FILE_NAME).read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"not a database\n" * 100], ids=["empty", "text"])
def test_another_kind_of_file_is_not_a_store(tmp_path, content):
    (tmp_path / FILE_NAME).write_bytes(content)
    with pytest.raises(ArenaError, match="not a Solo Arena store"), Store.open(tmp_path):
        pass


def test_a_store_that_was_cut_short_is_reported(folder):
    (folder / FILE_NAME).write_bytes((folder / FILE_NAME).read_bytes()[:9000])
    with pytest.raises(ArenaError, match="cannot use"), Store.open(folder) as store:
        run_of(store).standings()


def test_a_reader_sees_one_moment_while_blocks_are_written(folder):
    with Store.open(folder, write=True) as writer:
        add_boards(writer, [1])
        with Store.open(folder) as reader:
            add_boards(writer, [2])
            assert (reader.boards_played(), len(list(stored_games(reader)))) == (1, 4)
        with Store.open(folder) as reader:
            assert reader.boards_played() == 2


def test_a_block_that_does_not_fit_leaves_no_trace(folder):
    with Store.open(folder, write=True) as store:
        kept = add_boards(store, [1])

    def overfill():
        with Store.open(folder, write=True) as store:
            store.db.execute("PRAGMA max_page_count = 1")
            add_boards(store, range(2, 200))

    with pytest.raises(ArenaError, match="the disk is full"):
        overfill()
    with Store.open(folder, write=True) as store:
        assert list(stored_games(store)) == kept
        add_boards(store, range(2, 200))


@pytest.mark.slow
def test_a_run_that_fills_the_disk_says_so_and_can_be_resumed(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    out = tmp_path / "out"
    run = ("run", "novice", "bold", "--boards", 500, "--workers", 1, "--out", out)
    message = arena(*run, status=2, preexec_fn=small_disk).stderr
    assert message.count("error:") == 1
    assert "full" in message
    assert "arena resume" in message
    arena_here("verify", out)
    arena("resume", out)
    assert "2,000 games" in arena_here("verify", out).stdout


def test_a_reader_that_has_let_go_sees_new_entrants_and_rounds(tmp_path):
    folder = made_up.tournament(tmp_path / "run")
    with Store.open(folder) as reader:
        reader.entrants().clear()
        assert (len(reader.entrants()), len(reader.names()), len(reader.rounds())) == (4, 4, 1)
        reader.let_go()
        with Store.open(folder, write=True) as writer:
            writer.add_round(1, [writer.add_entrant("e", "0" * 64)], "another")
        assert (len(reader.entrants()), len(reader.names()), len(reader.rounds())) == (5, 5, 2)
