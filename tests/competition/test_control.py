"""The organiser stays in control of a real server, whatever teams and clients do."""

import shutil
import signal
import socket
import sys
from urllib.parse import urlsplit

import pytest

from arena.records.results_folder import FILE_NAME
from arena.records.store import Store
from tests.commands import ARENA, arena, arena_here, games_of, wait_until
from tests.competition.test_server import TRUSTING, facts, settle
from tests.competition.uploads import LOWEST, MANIFEST, checked, zipped
from tests.processes import marked, new_marker
from tests.tournament import small_blocks
from tests.web.serving import enrol, serving

pytestmark = pytest.mark.slow

OPENLY = (*TRUSTING, "--sandbox", "off")
IN_SMALL_BLOCKS = [sys.executable, small_blocks.__file__, "4"]


def stalling_when(switch, marker, manifest=""):
    """A bot that hangs at its start once the switch is there."""
    source = f"import os, time\nif os.path.exists({str(switch)!r}):\n    time.sleep(600)\n".encode() + LOWEST
    return zipped({"bot.toml": f'run = ["python", "bot.py", "{marker}"]\n{manifest}', "bot.py": source})


def patient_competition(folder, boards_each):
    token = enrol(folder, "team")["team"]
    settle(folder, boards_each=boards_each)
    arena_here("competition", "set", folder, "--limit", "startup_seconds=600")
    return token


def has_boards(folder):
    with Store.open(folder) as store:
        return store.boards_played()


def test_withdrawing_a_team_stops_its_check_even_across_a_restart_and_can_be_undone(tmp_path):
    folder, switch, marker = tmp_path / "cup", tmp_path / "switch", new_marker()
    token = patient_competition(folder, 1)
    switch.touch()
    with serving("serve", folder, *OPENLY) as server:
        server.ask("api/submissions", token, stalling_when(switch, marker))
        wait_until(lambda: marked(marker))
        arena_here("competition", "withdraw", folder, "team")
        wait_until(lambda: not marked(marker), 20)
    with serving("serve", folder, *OPENLY) as server:
        (submission,) = checked(server, token)
        assert (submission["status"], submission["report"][0]["detail"]) == (
            "refused",
            "the team has been withdrawn",
        )
        assert not marked(marker)
        switch.unlink()
        arena_here("competition", "withdraw", folder, "team", "--undo")
        assert [entry["status"] for entry in checked(server, token)] == ["accepted"]


@pytest.mark.parametrize("remedy", ["withdraw", "abandon"])
def test_a_round_that_a_bot_holds_up_can_be_freed_and_keeps_its_boards(tmp_path, remedy):
    folder, switch, marker = tmp_path / "cup", tmp_path / "switch", new_marker()
    token = patient_competition(folder, 16)
    assert "no round is in play" in arena_here("competition", "abandon", folder, status=2).stderr
    with serving("serve", folder, *OPENLY, command=IN_SMALL_BLOCKS) as server:
        server.ask("api/submissions", token, stalling_when(switch, marker))
        wait_until(lambda: has_boards(folder), 120)
        switch.touch()
        before = games_of(folder)
        arena_here("competition", remedy, folder, *["team"] * (remedy == "withdraw"))
        wait_until(lambda: not marked(marker), 20)
        wait_until(lambda: facts(server)["rounds_finished"] == 1, 120)
        assert facts(server)["in_play"] is None
    games = games_of(folder)
    assert games[: len(before)] == before
    assert not any(game["faults"] for game in games)
    assert (len(games) == 64) == ("(house steady)" in games[-1]["players"].values()) == (remedy == "withdraw")
    arena_here("verify", folder)
    arena_here("publish", folder)
    arena_here("verify", folder / "site/logs/games.jsonl.gz", "--standings", folder / "site/standings.json")


@pytest.mark.parametrize("loss", ["runtime", "build", "files"])
def test_a_bot_that_can_no_longer_run_gives_up_its_seats_and_its_team_is_told(tmp_path, monkeypatch, loss):
    folder, runtime = tmp_path / "cup", tmp_path / "runtime"
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    runtime.mkdir()
    arena_here("runtime", "add", tmp_path.name, runtime)
    token = patient_competition(folder, 16)
    needs = {"runtime": f'runtime = "{tmp_path.name}"', "build": f'build = "ls {runtime}"', "files": ""}[loss]
    with serving("serve", folder, *OPENLY, command=IN_SMALL_BLOCKS) as server:
        server.ask("api/submissions", token, stalling_when(tmp_path / "never", "", needs))
        wait_until(lambda: has_boards(folder), 120)
        content_hash = checked(server, token)[0]["content_hash"]
        runtime.rmdir()
        for place in (tmp_path / "cache" / "builds", *[folder / "bots"] * (loss == "files")):
            for copy in filter(lambda path: path.is_dir(), place.glob(f"{content_hash}*")):
                shutil.rmtree(copy)
        wait_until(lambda: facts(server)["rounds_finished"] == 1, 120)
        (absence,) = server.ask("api/team", token).json["absences"]
    arena_here("runtime", "remove", tmp_path.name)
    assert {"runtime": "which is gone", "build": "did not build", "files": "is missing"}[loss] in absence[
        "reason"
    ]
    games = games_of(folder)
    assert (len(games), any(game["faults"] for game in games)) == (64, False)
    assert "(house steady)" in games[-1]["players"].values()
    arena_here("verify", folder / FILE_NAME)
    arena_here("verify", folder, status=int(loss == "files"))


def test_sigterm_ends_the_server_though_a_download_has_stalled_and_a_check_hangs(tmp_path):
    folder, switch, marker = tmp_path / "cup", tmp_path / "switch", new_marker()
    token = patient_competition(folder, 1)
    with serving("serve", folder, *OPENLY) as server, socket.socket() as client:
        server.ask("api/submissions", token, LOWEST)
        wait_until(lambda: facts(server)["rounds_finished"], 120)
        (logs,) = (folder / "logs").glob("*-team")
        with open("/dev/urandom", "rb") as noise:
            (logs / "large.log").write_bytes(noise.read(20 << 20))
        switch.touch()
        server.ask("api/submissions", token, stalling_when(switch, marker))
        client.connect(("127.0.0.1", urlsplit(server.url).port))
        client.sendall(
            f"GET /api/team/logs.zip HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
        )
        assert client.recv(12) == b"HTTP/1.1 200"
        wait_until(lambda: marked(marker))
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(30) == 0
        wait_until(lambda: not marked(marker), 20)
    arena_here("verify", folder)


COSTLY = {
    "a key can have at most 64 parts": "a" + ".a" * 12_000 + " = 1",
    "a key can have at most 64": "[" + " . ".join(['"a"', "'b'"] * 3_000) + "]",
    "a number that is too long": "max_batch = " + "9" * 5_000,
    "a number that is too": "name = 0x" + "f" * 5_000,
    "larger than the limit of 64,000": f"exclude = {[f'*{n:x}z' for n in range(40_000)]}",
    "4,000 characters in all": f"exclude = {[f'*{n:x}z' for n in range(4_000)]}",
    "nested too deeply": "name = " + "[" * 20_000,
}


def test_costly_uploads_are_refused_with_their_limit_and_a_full_disk_is_not_the_teams_fault(tmp_path):
    token = enrol(tmp_path, "team")["team"]
    with serving("serve", tmp_path, *TRUSTING, command=["prlimit", "--fsize=2000000", *ARENA]) as server:
        for words, line in COSTLY.items():
            reply = server.ask("api/submissions", token, zipped({"bot.toml": f'run = "true"\n{line}\n'}))
            assert (reply.status, words in reply.json["error"]) == (400, True), reply.json
        for too_large in (zipped(MANIFEST | {"data": bytes(3_000_000)}), LOWEST + b"#" * 2_000_100):
            reply = server.ask("api/submissions", token, too_large)
            assert (reply.status, "its disk is full" in reply.json["error"]) == (507, True)
        assert len(checked(server, token)) == len(COSTLY)


def test_failing_under_a_house_rule_that_is_not_in_force_is_only_a_warning(tmp_path):
    token = patient_competition(tmp_path / "cup", 1)
    (bot := tmp_path / "bot.py").write_bytes(LOWEST.replace(b'"a private note"', b"str(view.declarers[0])"))
    arena("check", bot, status=1)
    with serving("serve", tmp_path / "cup", *TRUSTING) as server:
        assert "This rule is not in force here" in arena("check", bot, "--server", server.url).stdout
        assert "Accepted as version 1" in arena("submit", bot, "--to", server.url, "--token", token).stdout
