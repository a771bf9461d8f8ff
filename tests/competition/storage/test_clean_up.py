import gzip
import os
import shutil
import signal
import subprocess
import sys

import pytest
import trio

from arena.bots.building.build import build
from arena.bots.limits import MIB
from arena.bots.packaging.locate import open_kept
from arena.bots.packaging.package import content_hash
from arena.cache import cache_folder, end_leases
from arena.competition.play.regulations import Regulations
from arena.competition.storage.clean_up import CleanUp
from arena.competition.storage.files import holding_files
from arena.competition.storage.usage import folder_size
from arena.records.results_folder import FILE_NAME
from arena.records.store import Store
from arena.records.store.game_tables import GAMES, METRICS, NOTES, MetricRow, NoteRow
from arena.records.store.games import stored_games
from arena.referee.conditions import PlayConditions
from arena.tournament.folder import first_board_of, log_folders, write_log
from tests.commands import ROOT, arena_here
from tests.competition.cup import FUTURE, Cup
from tests.competition.storage.keeping import KeepingCup, bot_files

BUILT = {"bot.toml": b'run = ["python", "bot.py"]\nbuild = "cp weights made"'}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))


def refuse(cup, team, mark):
    return cup.send(team, bot_files(mark, os.urandom(MIB)), is_accepted=False)


def play_and_write(cup, is_the_final=False):
    """A round in which every bot prints something, and makes a note in every game."""
    with cup.open() as store:
        first = store.boards_planned() + 1
    cup.play(is_the_final)
    with cup.open() as store, store.transaction():
        entrants, seated = store.entrants(), set()
        for game in list(GAMES.select(store.db, "board >= ?", first)):
            seated.update(game.entrants)
            key = game.board, game.arm, game.leg
            NOTES.insert(store.db, [NoteRow(*key, seat, seat, "a note") for seat in range(4)])
            METRICS.insert(store.db, [MetricRow(*key, seat, seat, "tries", 1) for seat in range(4)])
        for entrant in seated:
            write_log(store, entrants[entrant], first, 0, "a log")


def rounds_kept(cup):
    """For each bot, the rounds of which it has logs. It must have notes from just those."""
    with cup.open() as store:
        round_of = {board: round_.id for round_ in store.rounds() for board in round_.boards}
        names, logs, notes = store.names(), {}, {}
        for entrant, folder in log_folders(store).items():
            logs[names[entrant]] = {round_of[first_board_of(log)] for log in folder.iterdir()}
        for game in stored_games(store):
            assert [metric.seat for metric in game.metrics] == [note.seat for note in game.notes]
            for note in game.notes:
                notes.setdefault(game.players[note.seat], set()).add(round_of[game.board])
    assert {name: rounds for name, rounds in logs.items() if rounds} == notes
    return {name: sorted(rounds) for name, rounds in logs.items()}


def built(bot):
    package = open_kept(bot.parent, "bot", bot.name)
    return trio.run(build, package, PlayConditions(sandbox="off").host)


@pytest.mark.slow
def test_only_a_teams_latest_refused_upload_is_kept_and_every_report(tmp_path):
    cup = KeepingCup(tmp_path / "cup", "Owls", "Larks")
    cup.clean_up()
    before = folder_size(cup.folder)
    first, latest, other = refuse(cup, "Owls", 1), refuse(cup, "Owls", 2), refuse(cup, "Larks", 3)
    history = cup.do("history", "--json").stdout
    with holding_files(cup.folder):  # as a backup does
        cup.clean_up()
    assert first.exists()
    cup.clean_up()
    assert [bot.exists() for bot in (first, latest, other)] == [False, True, True]
    assert 2 * MIB < folder_size(cup.folder) - before < 2.2 * MIB
    assert cup.do("history", "--json").stdout == history
    assert f"it is no good (files {first.name[:12]})" in history


@pytest.mark.parametrize("verdict", [True, None])
def test_refused_files_stay_if_they_are_also_a_version_or_are_waiting(tmp_path, verdict):
    cup = KeepingCup(tmp_path / "cup", "Owls")
    bot = cup.send("Owls", bot_files("unlucky"), is_accepted=False)
    refuse(cup, "Owls", "later")
    cup.send("Owls", bot_files("unlucky"), verdict)
    cup.do("withdraw", "Owls")
    cup.clean_up()
    assert content_hash(bot) == bot.name


def test_a_bot_that_the_store_does_not_know_is_left_alone(tmp_path):
    cup = KeepingCup(tmp_path / "cup", "Owls")
    earlier = shutil.copy(cup.folder / "results.sqlite", tmp_path)
    bot = cup.enter("Owls", "second")
    shutil.copy(earlier, cup.folder)
    cup.clean_up()
    assert content_hash(bot) == bot.name


def test_logs_and_notes_last_for_a_versions_latest_twenty_rounds(tmp_path):
    cup = Cup(tmp_path / "cup", "Owls", "Larks", boards_each=4)
    with cup.open() as store:
        clean_up = CleanUp(store)
        for number in range(1, 24):
            play_and_write(cup)
            clean_up.run()
            if number == 2:
                cup.enter("Larks", "second")
    kept = rounds_kept(cup)
    assert kept["Larks v1"] == [1, 2]
    assert kept["Owls"] == kept["Larks v2"] == kept["bold (house)"] == list(range(4, 24))
    arena_here("verify", cup.folder / FILE_NAME)


def test_logs_and_notes_last_for_five_versions_and_the_entry_and_a_finals_for_ever(tmp_path):
    cup = Cup(tmp_path / "cup", "Owls", boards_each=1, final_boards=1)
    play_and_write(cup)
    play_and_write(cup, is_the_final=True)
    cup.do("set", "--deadline", FUTURE)
    for version in range(2, 9):
        cup.enter("Owls", version)
        play_and_write(cup)
    cup.enter("Owls", 2)
    with cup.open() as store:
        CleanUp(store).run()
    kept = rounds_kept(cup)
    assert [kept[f"Owls v{version}"] for version in range(1, 9)] == [[2], [3], [], [5], [6], [7], [8], [9]]


@pytest.mark.slow
def test_a_build_goes_once_no_entry_or_round_needs_it_and_nobody_runs_it(tmp_path):
    cup = KeepingCup(tmp_path / "cup", "Owls", boards_each=1)
    first = built(cup.send("Owls", bot_files(1) | BUILT))
    cup.begin()
    second = built(cup.send("Owls", bot_files(2) | BUILT))
    refused = built(cup.send("Owls", bot_files(3) | BUILT, is_accepted=False))
    waiting = built(cup.send("Owls", bot_files(4) | BUILT, is_accepted=None))
    cup.clean_up()
    assert refused.exists()  # this process has a lease on it
    end_leases()
    cup.clean_up()
    assert [place.exists() for place in (first, second, refused, waiting)] == [True, True, False, True]
    cup.finish()
    cup.clean_up()
    assert {path.stem for path in first.parent.iterdir()} == {second.name, waiting.name}


@pytest.mark.slow
def test_a_build_that_another_folder_or_an_earlier_release_made_or_uses_stays(tmp_path):
    cup, other = KeepingCup(tmp_path / "cup", "Owls"), KeepingCup(tmp_path / "other", "Owls")
    both = built(cup.send("Owls", bot_files("both") | BUILT))
    assert built(other.send("Owls", bot_files("both") | BUILT)) == both
    at_home = cup.send("Owls", bot_files("at home") | BUILT)
    made_at_home = built(shutil.copytree(at_home, tmp_path / "home" / at_home.name))
    built(at_home)
    old = cup.send("Owls", bot_files("old") | BUILT)
    built(old).with_suffix(".users").unlink()
    made_earlier = built(old)
    end_leases()
    cup.enter("Owls")
    cup.clean_up()
    other.clean_up()
    assert both.exists()
    other.enter("Owls")
    other.clean_up()
    assert [place.exists() for place in (both, made_at_home, made_earlier)] == [False, True, True]


@pytest.mark.parametrize("release", ["competition-1-log-1", "competition-2-log-1"])
def test_a_released_competition_has_no_bounds_and_a_new_one_has_them_all(tmp_path, release):
    packed = ROOT / "tests/data/released" / release / "results.sqlite.gz"
    (tmp_path / "results.sqlite").write_bytes(gzip.decompress(packed.read_bytes()))
    arena_here("competition", "set", tmp_path, "--name=Another name")
    with Store.open(tmp_path) as store:
        old = Regulations.of(store)
    assert (old.team_mib, old.reserve_mib, old.clean_up) == (0, 0, False)
    with Cup(tmp_path / "cup", "Owls").open() as store:
        new = Regulations.of(store)
    assert (new.team_mib, new.reserve_mib, new.clean_up) == (500, 500, True)


def cup_with_much_to_clear(folder, **settings):
    cup = KeepingCup(folder, "Owls", boards_each=1, **settings)
    cup.clean_up()
    play_and_write(cup)
    built(cup.send("Owls", bot_files("built", b"few") | BUILT))
    for version in range(4):
        entry = cup.send("Owls", bot_files(version, b"few"))
    play_and_write(cup)
    shutil.copytree(entry.rename(folder.parent / "moved"), entry)  # it loses its links
    for mark in range(2):
        cup.send("Owls", bot_files(mark, os.urandom(9)), is_accepted=False)
    end_leases()
    return cup


def contents(cup):
    files = [*cup.folder.glob("*/**/*"), *cache_folder().glob("builds/*")]
    return sorted(files), rounds_kept(cup)


@pytest.mark.slow
def test_everything_is_kept_until_the_organiser_turns_the_clean_up_on(tmp_path):
    cup = cup_with_much_to_clear(tmp_path / "cup", clean_up=False)
    before = contents(cup)
    cup.clean_up()
    assert contents(cup) == before
    cup.do("set", "--setting=clean_up=true")
    cup.clean_up()
    assert rounds_kept(cup)["Owls v1"] == []


# Runs a clean-up, and is killed just before its Nth change to a file or to the store.
KILLED = """
import os, signal, sys
from pathlib import Path
from arena.competition.storage.clean_up import CleanUp
from arena.records.store import Store

def count_down(is_a_change):
    global left
    left -= is_a_change
    if left == 0:
        os.kill(os.getpid(), signal.SIGKILL)

for line in sys.stdin:
    left = int(line)
    child = os.fork()
    if child == 0:
        changes = ("os.remove", "os.rmdir", "os.rename", "os.link")
        sys.addaudithook(lambda event, _: event in changes and count_down(True))
        with Store.open(Path(sys.argv[1]), write=True) as store:
            store.db.set_trace_callback(lambda statement: count_down(statement.startswith("DELETE")))
            CleanUp(store).run()
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.mark.slow
def test_after_a_kill_at_any_step_the_folder_is_whole_and_the_next_one_finishes(tmp_path, monkeypatch):
    live, saved = tmp_path / "live", tmp_path / "saved"
    monkeypatch.setenv("ARENA_CACHE", str(live / "cache"))
    cup = cup_with_much_to_clear(live / "cup")
    history = cup.do("history", "--json").stdout
    subprocess.run(["cp", "-a", live, saved], check=True)
    cup.clean_up()
    finished = contents(cup)
    command = [sys.executable, "-c", KILLED, cup.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:
        for step in range(1, 1000):
            shutil.rmtree(live)
            subprocess.run(["cp", "-a", saved, live], check=True)
            print(step, file=killer.stdin, flush=True)
            status = int(killer.stdout.readline())
            if status == 0:
                break
            assert status == -signal.SIGKILL
            bots = list((cup.folder / "bots").glob("[!.]*"))
            assert all(content_hash(bot) == bot.name for bot in bots)
            assert {path for path in finished[0] if path.parent.name == "bots"} <= set(bots)
            arena_here("verify", cup.folder)
            assert cup.do("history", "--json").stdout == history
            cup.clean_up()
            assert contents(cup) == finished
    assert status == 0
    assert step > 20
