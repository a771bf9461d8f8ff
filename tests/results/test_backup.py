"""`arena backup`, and `verify`'s check of a folder's bots."""

import gzip
import shutil
import signal
import subprocess
import sys
import tarfile

import pytest

from arena.competition.folder import open_competition
from arena.competition.storage.files import share_files, unless_files_are_held
from arena.records.results_folder import FILE_NAME
from arena.records.store import Store
from arena.records.store.teams import Teams
from arena.results import backup
from tests.commands import ARENA, arena, arena_here, games_of, wait_until
from tests.promises.test_promises import RELEASED
from tests.tournament.small_blocks import start_in_small_blocks
from tests.villains import needs_sandbox

KILLED_AS_IT_COPIES = """
import os, shutil, signal
from arena.cli import main
shutil.copy2 = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "results")


@pytest.fixture
def cup(tmp_path):
    """Its house bots have files in common."""
    with open_competition(tmp_path / "cup", create=True) as store:
        for bot in (store.folder / "bots").iterdir():
            share_files(store.folder, bot)
    return store.folder


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def a_bots_file(folder):
    return next(path for path in sorted((folder / "bots").rglob("*.py")))


def test_a_backup_has_the_games_the_bots_and_whatever_else_is_there(folder, tmp_path):
    (folder / "notes").mkdir()
    (folder / "notes/appeal.txt").write_text("mine")
    (folder / "up").symlink_to(tmp_path)
    (folder / "bots").rename(tmp_path / "larger disk")
    (folder / "bots").symlink_to(tmp_path / "larger disk")
    out = tmp_path / "new" / "backup"
    assert "is a whole copy" in arena_here("backup", folder, out).stdout
    shutil.rmtree(tmp_path / "larger disk")
    assert games_of(out) == games_of(folder)
    assert "the files of its 4 bots, unchanged" in arena_here("verify", out).stdout
    assert ((out / "notes/appeal.txt").read_text(), (out / "up").readlink()) == ("mine", tmp_path)
    assert out.stat().st_mode & 0o077 == 0  # it holds the secret


def test_shared_files_stay_shared_but_not_with_the_original(cup, tmp_path):
    arena_here("backup", cup, out := tmp_path / "backup")
    ours, theirs = ({path.stat().st_ino for path in each.glob("*/**/*")} for each in (cup, out))
    assert len(theirs) == len(ours) < len(list(cup.glob("*/**/*")))
    assert ours.isdisjoint(theirs)


def test_no_clean_up_runs_meanwhile_and_no_log_is_newer_than_the_store(cup, tmp_path, monkeypatch):
    """A bot would learn from such a log of cards that it has yet to play."""
    (logs := cup / "logs" / "1-steady").mkdir(parents=True)
    (logs / "early.log").touch()
    copy_store = backup.copy_store

    def as_the_server_works(*paths):
        copy_store(*paths)
        (logs / "late.log").touch()
        with unless_files_are_held(cup) as may_clean_up:
            assert not may_clean_up

    monkeypatch.setattr(backup, "copy_store", as_the_server_works)
    arena_here("backup", cup, tmp_path / "backup")
    assert [log.name for log in (tmp_path / "backup").rglob("*.log")] == ["early.log"]


@pytest.mark.parametrize("released", ["interrupted-1", "mid-final-2", "tuning-1"])
def test_a_released_folder_of_any_kind_is_copied_in_the_format_that_it_has(released, tmp_path):
    with tarfile.open(RELEASED / released / "folder.tar.xz") as archive:
        archive.extractall(old := tmp_path / "old")
    before = contents(old)
    arena_here("backup", old, tmp_path / "backup")
    after = contents(tmp_path / "backup")
    for path, data in before.items():
        if path.name == FILE_NAME:
            assert after[path][60:64] == data[60:64]  # SQLite's `user_version`
        elif path.name != "run.lock" and not path.name.startswith(FILE_NAME):
            assert after[path] == data


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("full", "already has files in it"),
        ("full/file", "is a file"),
        ("results", "cannot go into"),
        ("results/backup", "cannot go into"),
        ("link/backup", "cannot go into"),
        (".", "already has files in it"),
    ],
)
def test_a_backup_to_the_wrong_place_harms_neither_side(folder, tmp_path, out, cause):
    (tmp_path / "full").mkdir()
    (tmp_path / "full/file").write_text("precious")
    (tmp_path / "link").symlink_to(folder)
    before = contents(tmp_path), sorted(tmp_path.rglob("*"))
    assert cause in arena_here("backup", folder, tmp_path / out, status=2).stderr
    assert (contents(tmp_path), sorted(tmp_path.rglob("*"))) == before


def test_two_backups_at_once_leave_each_other_alone(folder, tmp_path, monkeypatch):
    def with_another(*paths):
        monkeypatch.undo()
        backup.copy_store(*paths)
        backup.back_up(folder, tmp_path / "second")

    monkeypatch.setattr(backup, "copy_store", with_another)
    backup.back_up(folder, tmp_path / "first")
    assert games_of(tmp_path / "first") == games_of(tmp_path / "second") == games_of(folder)


def test_only_results_are_backed_up(tmp_path):
    said = arena_here("backup", tmp_path / "typo", tmp_path / "out", status=2).stderr
    assert ("is not a folder of results" in said, list(tmp_path.iterdir())) == (True, [])


def test_a_backup_leaves_a_server_the_room_that_it_needs(cup, tmp_path):
    arena_here("competition", "set", cup, "--setting=reserve_mib=1000000000")
    assert "of which the server needs" in arena_here("backup", cup, tmp_path / "out", status=2).stderr
    assert list(tmp_path.iterdir()) == [cup]


@pytest.mark.slow
@needs_sandbox
def test_a_disk_without_room_is_found_out_before_anything_is_written(folder, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    small = ["bwrap", "--dev-bind", "/", "/", "--size", "65536", "--tmpfs", disk, *ARENA]
    assert "too full" in arena("backup", folder, disk / "backup", command=small, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("largest_file", [40_000, 1_000_000], ids=["in the store", "in a file"])
def test_a_disk_that_fills_meanwhile_is_left_as_it_was(folder, tmp_path, largest_file):
    (folder / "large").write_bytes(bytes(2_000_000))
    before, limited = contents(folder), ["prlimit", f"--fsize={largest_file}", *ARENA]
    said = arena("backup", folder, tmp_path / "out", command=limited, status=2).stderr
    assert "is full, so no backup was made" in said
    assert (list(tmp_path.iterdir()), contents(folder)) == ([folder], before)


@pytest.mark.slow
def test_a_backup_that_is_killed_never_appears_and_the_next_clears_up_after_it(folder, tmp_path):
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_AS_IT_COPIES, "backup", folder, tmp_path / "monday"]
    )
    assert (killed.returncode, (tmp_path / "monday").exists()) == (-signal.SIGKILL, False)
    assert len(list(tmp_path.iterdir())) == 2
    arena_here("verify", folder)
    arena_here("backup", folder, tmp_path / "tuesday")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["results", "tuesday"]


@pytest.mark.slow
def test_a_backup_of_a_tournament_in_play_resumes_to_the_same_games(finished, tmp_path):
    folder, out, careless = tmp_path / "results", tmp_path / "backup", tmp_path / "careless.sqlite"
    bots = "steady", "bold", "novice", "random"
    run = start_in_small_blocks(
        15, "run", *bots, "--boards", 60, "--seed", "fixture", "--workers", 1, "--out", folder
    )
    wait_until(lambda: (folder / FILE_NAME).exists() and games_of(folder), 120, pause=0.1)
    wait_until(lambda: len(games_of(folder)) > 60, 120, pause=0.1)
    run.send_signal(signal.SIGSTOP)
    shutil.copy(folder / FILE_NAME, careless)
    run.send_signal(signal.SIGCONT)
    arena_here("backup", folder, out)
    run.kill()
    assert len(games_of(careless)) >= 60
    arena("resume", out, "--workers", 1)
    assert games_of(out) == games_of(finished)


@pytest.mark.parametrize("harm", ["changed", "removed", "added", "no bots"])
def test_verify_finds_a_bot_that_is_not_as_it_was(folder, harm):
    file = a_bots_file(folder)
    if harm == "changed":
        file.write_text("changed")
    elif harm == "removed":
        file.unlink()
    elif harm == "added":
        file.with_name("more.py").touch()
    else:
        shutil.rmtree(folder / "bots")
    assert "are missing or changed" in arena_here("verify", folder, status=1).stderr
    assert "Not checked: the bots' files" in arena_here("verify", folder / FILE_NAME).stdout


def test_verify_needs_a_waiting_upload_and_not_a_refused_one(cup):
    with Store.open(cup, write=True) as store:
        teams = Teams(store)
        sent = teams.submit(teams.add("Owls"), "0" * 64)
        assert "upload 1 from Owls" in arena_here("verify", cup, status=1).stderr
        teams.record_verdict(sent, [], entrant=None, seconds=None)
    arena_here("verify", cup)


def test_what_is_left_of_a_damaged_folder_is_saved_but_not_called_whole(folder, tmp_path):
    a_bots_file(folder).unlink()
    said = arena_here("backup", folder, tmp_path / "out", status=1)
    assert ("are missing or changed" in said.stderr, said.stdout) == (True, "")
    assert games_of(tmp_path / "out") == games_of(folder)


def test_a_damaged_store_makes_no_backup(tmp_path):
    store = bytearray(gzip.decompress((RELEASED / "tournament-2-log-1/results.sqlite.gz").read_bytes()))
    store[-4096:] = bytes(4096)
    (folder := tmp_path / "results").mkdir()
    (folder / FILE_NAME).write_bytes(store)
    said = arena_here("backup", folder, tmp_path / "out", status=2).stderr
    assert (f"cannot use {folder / FILE_NAME}" in said, list(tmp_path.iterdir())) == (True, [folder])
