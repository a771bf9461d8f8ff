"""What the organiser, and anyone else, can see of how a server is."""

import json
import re
import signal
import threading
import time

import pytest

from arena.competition.health.problems import problems_of
from arena.competition.health.pulse import PlayWatcher, Pulse, StopSignal, Watchdog
from arena.records.results_folder import FILE_NAME
from arena.records.run_lock import run_lock
from arena.records.store.teams import Teams
from arena.tournament.runner import Observer
from tests.commands import arena_here, wait_until
from tests.competition.cup import Cup
from tests.competition.uploads import LOWEST, MANIFEST, checked, zipped
from tests.web.serving import enrol, serving

HOUR = 3600
TRUSTING = ("--workers", 1, "--trust-entrants")


def status_of(folder):
    return json.loads(arena_here("competition", "status", folder, "--json").stdout)


def pulse(**seconds_ago):
    ages = {"started": 9 * HOUR, "taken": 0, "duties_seen": 0} | seconds_ago
    return Pulse(**{key: time.time() - age for key, age in ages.items()})


@pytest.fixture
def cup(tmp_path):
    """An upload has waited for two hours, and a round has been in play for as long."""
    cup = Cup(tmp_path / "cup", "Owls")
    cup.begin()
    with cup.open() as store:
        teams = Teams(store)
        teams.submit(teams.named("Owls"), "waiting", received=time.time() - 2 * HOUR)
        store.db.execute("UPDATE round SET began = began - ?", [2 * HOUR])
    return cup


@pytest.mark.parametrize(
    ("seconds_ago", "problems"),
    [
        ({"checked": 60, "played": 60}, []),  # it is only slow
        ({"started": 60}, []),
        ({"checked": HOUR, "played": 60}, ["checks stuck"]),
        ({"checked": 60, "played": HOUR}, ["round stuck"]),
        ({"started": 60, "failed": 10}, ["failing"]),
        ({"started": 900, "failed": 600}, []),
        ({"taken": 60}, ["hung"]),
        ({"duties_seen": 600}, ["hung"]),
    ],
)
def test_a_slow_server_is_told_from_a_stuck_one(cup, seconds_ago, problems):
    with cup.open() as store:
        assert problems_of(store, pulse(**seconds_ago)) == problems


def test_work_that_waits_for_room_is_not_called_stuck(cup):
    cup.do("set", "--setting=reserve_mib=1000000000")
    with cup.open() as store:
        assert problems_of(store, pulse()) == ["disk nearly full"]


def test_status_gives_the_queue_the_progress_and_the_disk(cup):
    (logs := cup.folder / "logs" / "4-Owls").mkdir(parents=True)
    (logs / "large.log").write_bytes(bytes(3 << 20))
    with run_lock(cup.folder):
        assert status_of(cup.folder)["status"] == "unknown"  # as under an older server
        pulse(checked=600, played=300).save(cup.folder)
        status, said = status_of(cup.folder), cup.do("status").stdout
    assert (status["status"], status["queue"]) == ("ok", 1)
    assert status["oldest_wait_seconds"] == pytest.approx(2 * HOUR, abs=120)
    assert status["in_play"] == {"name": "round 1", "played": 0, "boards": 12}
    assert 3 << 20 < status["largest_teams"][0]["logs_bytes"] < status["disk_used_bytes"] < 4 << 20
    for words in ("1 upload. The oldest has waited about 2 hours", "about 5 minutes ago", "3.0 MiB", "Owls"):
        assert words in said
    assert status_of(cup.folder)["status"] == "stopped"  # though the pulse is still fresh


def test_a_duty_is_hung_once_it_no_longer_looks_for_the_signal_to_stop():
    watchdog = Watchdog()
    stopping = StopSignal(watchdog)
    stopping.wait(0)  # this thread is no duty yet
    began = time.time()
    assert watchdog.all_seen_since >= began
    watchdog.watch_this_thread()
    later = time.time()
    hung = threading.Thread(target=watchdog.watch_this_thread)
    hung.start()
    hung.join()
    ended = time.time()
    stopping.is_set()
    assert later <= watchdog.all_seen_since <= ended


def test_only_more_boards_count_as_progress():
    watched = Pulse()
    watcher = PlayWatcher(watched, Observer())
    watcher.progress(0)
    assert not watched.played
    watcher.progress(0.5)
    assert watched.played


def test_set_says_first_what_it_changed(cup):
    said = cup.do("set", "--setting=pause_minutes=3", "--setting=boards_each=12").stdout
    assert said.startswith("Changed pause_minutes from 10.0 to 3.0.\n\n")
    assert cup.do("set", "--setting=pause_minutes=3").stdout.startswith("Nothing was changed")
    assert cup.do("set").stdout.startswith("Solo Whist competition")


@pytest.mark.slow
def test_health_and_the_log_follow_a_real_server(tmp_path):
    folder = tmp_path / "cup"
    token = enrol(folder, "Owls")["Owls"]
    arena_here("competition", "set", folder, "--setting=boards_each=2", "--setting=uploads_an_hour=3")
    with serving("serve", folder, *TRUSTING) as server:

        def health():
            reply = server.ask("api/health")
            return reply.status, reply.json

        assert health() == (200, {"status": "ok"})
        forged = "x\n2031-01-01 00:00:00 UTC  Stopped"
        for upload in (zipped({f"../{forged}": ""}), zipped(MANIFEST | {"bot.py": "oh no"}), LOWEST, LOWEST):
            server.ask("api/submissions", token, upload)
        checked(server, token)
        wait_until(lambda: "Round 1 has ended, with 2 boards" in server.said(), 120)
        status = status_of(folder)
        assert (status["status"], status["queue"], bool(status["last_progress"])) == ("ok", 0, True)

        arena_here("competition", "set", folder, "--setting=reserve_mib=1000000000")
        assert health() == (503, {"status": "disk nearly full"})
        arena_here("competition", "set", folder, "--setting=reserve_mib=1")
        assert health()[0] == 200
        (folder / FILE_NAME).rename(tmp_path / "away")
        assert health() == (503, {"status": "store unreadable"})
        (tmp_path / "away").rename(folder / FILE_NAME)

        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(30) == 0
        log = server.said()
    assert status_of(folder)["status"] == "stopped"
    for line in log.splitlines():
        assert re.match(r"20\d\d-\d\d-\d\d \d\d:\d\d:\d\d UTC\S*  \S|    ", line), line
        assert not line.startswith("2031-01-01 00:00:00")
    for words in (
        "Upload 1 from Owls is refused. Unpack: ",
        "Upload 2 from Owls is refused. ",
        "Upload 3 from Owls has arrived",
        "Upload 3 from Owls is accepted, as version 1",
        "A request from Owls is refused: the limit is 3 uploads an hour",
        "Round 1: 2 boards to play",
    ):
        assert words in log


@pytest.mark.slow
def test_a_server_that_takes_no_uploads_is_not_well(tmp_path):
    with serving("serve", tmp_path, "--sandbox", "off") as server:
        reply = server.ask("api/health")
        assert (reply.status, reply.json) == (503, {"status": "no sandbox"})
        wait_until(lambda: status_of(tmp_path)["status"] == "no sandbox")
