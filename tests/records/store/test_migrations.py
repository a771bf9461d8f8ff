"""Old stores: read without being changed, and migrated whole or not at all."""

import fcntl
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count

import pytest

from arena import data
from arena.records.results_folder import FILE_NAME
from arena.records.run_lock import run_lock
from arena.records.store import Store, migrations
from tests.commands import ARENA, ROOT, arena, arena_here, games_of, start_arena
from tests.promises.test_promises import FORMATS, RELEASED, unpacked
from tests.records.store import next_format

WRONG_VIEW = "DROP VIEW reviews; CREATE VIEW reviews AS SELECT 'wrong' AS board"
# Root could write anywhere, unless it gives up that power.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture
def old(tmp_path):
    return unpacked(RELEASED / "tournament-1-log-1", tmp_path)


def sql(folder, statement):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        return db.executescript(statement) if ";" in statement else db.execute(statement).fetchall()


def later_arena(kill_at=0):
    return [sys.executable, next_format.__file__, str(kill_at)]


def layout(folder):
    columns = """SELECT m.name, c.name, c.type, c.pk, c.pk OR c.[notnull]
        FROM sqlite_master m, pragma_table_info(m.name) c"""
    unique = """SELECT m.name, c.seqno, c.name
        FROM sqlite_master m, pragma_index_list(m.name) i, pragma_index_info(i.name) c"""
    return sorted(sql(folder, columns)), sorted(sql(folder, unique)), sql(folder, "PRAGMA user_version")


@pytest.mark.parametrize("released", FORMATS, ids=lambda path: path.name)
def test_a_migrated_store_is_laid_out_as_a_new_one_is(released, tmp_path, finished):
    games = games_of(unpacked(released, tmp_path))
    with Store.open(tmp_path, write=True):
        pass
    assert layout(tmp_path) == layout(finished)
    assert games_of(tmp_path) == games


def test_a_store_is_not_migrated_under_an_older_server(tmp_path):
    folder = unpacked(RELEASED / "competition-2-log-1", tmp_path)
    before = (folder / FILE_NAME).read_bytes()
    with (folder / "run.lock").open("a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # as every release does
        for command in (["competition", "set", folder, "--name=New"], ["serve", folder, "--port=0"]):
            assert "an older arena is still running" in arena_here(*command, status=2).stderr
        arena_here("competition", "teams", folder)
        assert (folder / FILE_NAME).read_bytes() == before
    with run_lock(folder), Store.open(folder, write=True):  # as `resume` does
        assert sql(folder, "PRAGMA user_version") == [(migrations.present_format(),)]


def test_a_corrected_view_reaches_an_old_store_and_a_users_own_view_stays(old):
    right = sql(old, "SELECT * FROM reviews")
    sql(old, f"{WRONG_VIEW}; CREATE VIEW mine AS SELECT count(*) FROM games")
    with Store.open(old) as store:
        assert store.db.execute("SELECT * FROM reviews").fetchall() == right
    assert sql(old, "SELECT * FROM reviews") == [("wrong",)]
    with Store.open(old, write=True):
        pass
    assert sql(old, "SELECT * FROM reviews") == right
    assert sql(old, "SELECT * FROM mine") == [(48,)]


@pytest.mark.slow
@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_commands_that_read_leave_an_old_store_unchanged_even_in_a_read_only_folder(old, journal):
    sql(old, f"PRAGMA journal_mode = {journal}")
    before = (old / FILE_NAME).read_bytes()
    (old / FILE_NAME).chmod(0o444)
    old.chmod(0o555)
    try:
        assert subprocess.run([*UNPRIVILEGED, "touch", old / "new"], capture_output=True).returncode
        for command in (
            ["standings"],
            ["export"],
            ["show"],
            ["query", "SELECT motto FROM entrant"],
        ):
            assert arena(command[0], old, *command[1:], command=[*UNPRIVILEGED, *later_arena()]).stdout
        assert arena("verify", old / FILE_NAME, command=[*UNPRIVILEGED, *later_arena()]).stdout
    finally:
        old.chmod(0o755)
    assert [path.name for path in old.iterdir()] == [FILE_NAME]
    assert (old / FILE_NAME).read_bytes() == before


@pytest.mark.slow
def test_a_migration_that_is_killed_at_any_statement_leaves_a_store_that_opens_whole(tmp_path):
    released = RELEASED / "competition-1-log-1"
    games = games_of(unpacked(released, tmp_path))
    for kill_at in count(1):
        (folder := tmp_path / str(kill_at)).mkdir()
        sql(unpacked(released, folder), WRONG_VIEW)
        before = layout(folder)
        done = subprocess.run(
            [*later_arena(kill_at), "competition", "set", folder], capture_output=True, cwd=ROOT
        )
        if done.returncode != -signal.SIGKILL:
            break
        assert games_of(folder) == games
        assert layout(folder) == before
    assert (done.returncode, kill_at > len(next_format.STEP) + 3) == (0, True)
    assert sql(folder, "PRAGMA user_version") == [(migrations.present_format() + 1,)]
    assert sql(folder, "SELECT count(*) FROM spare") == [(len(games),)]


@pytest.mark.slow
def test_games_that_are_half_read_do_not_keep_extend_out_or_change_under_their_reader(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "out")
    arena("extend", folder, "--boards", 400)
    games, export = data.games(folder), start_arena("export", folder, command=ARENA)
    next(games), export.stdout.readline()
    arena("extend", folder, "--boards", 4, timeout=50)
    assert sum(1 for _ in games) == len(export.stdout.readlines()) == 4 * 460 - 1
    assert len(games_of(folder)) == 4 * 464
