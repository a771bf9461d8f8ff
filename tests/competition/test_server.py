"""A competition from end to end, on a real server."""

import csv
import gzip
import io
import json
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from arena.records.store import Store
from tests.commands import ARENA, arena, arena_here, games_of, wait_until
from tests.competition.uploads import LOWEST, MANIFEST, checked, leaderboard, zipped
from tests.tournament import small_blocks
from tests.villains import needs_sandbox, write_manifest
from tests.web.serving import enrol, serving

pytestmark = pytest.mark.slow

TRUSTING = ("--workers", 1, "--trust-entrants")


def settle(folder, **settings):
    arena_here("competition", "set", folder, *(f"--setting={key}={value}" for key, value in settings.items()))


def facts(server):
    return server.ask("api/competition").json


@needs_sandbox
def test_bots_in_two_languages_reach_the_leaderboard_and_a_broken_one_does_not(tmp_path):
    folder = tmp_path / "cup"
    tokens = enrol(folder, "snakes", "shells", "broken")
    settle(folder, boards_each=12)
    arena_here("new", "shell", tmp_path / "shells")
    (tmp_path / "snakes.py").write_bytes(LOWEST)
    (tmp_path / "broken.py").write_text("import arena.sdk\nimport no_such_library")
    with serving("serve", folder, "--workers", 1) as server:

        def submit(team, bot, status=0):
            return arena("submit", tmp_path / bot, "--to", server.url, "--token", tokens[team], status=status)

        assert "no_such_library" in submit("broken", "broken.py", status=1).stdout
        assert "Accepted as version 1" in submit("shells", "shells").stdout
        submit("snakes", "snakes.py")
        submit("snakes", "broken.py", status=1)
        arena_here("competition", "set", folder, "--deadline", "2001-01-01")
        assert "entries closed" in submit("snakes", "snakes.py", status=2).stderr
        wait_until(lambda: b"snakes" in server.ask("").body and facts(server)["is_final"], 120)
        wait_until(lambda: server.ask("api/standings").json["boards"] == len(games_of(folder)) / 4)

        rows = leaderboard(server)
        assert set(rows) == {"snakes", "shells", "steady (house)", "bold (house)", "novice (house)"}
        assert all(row["games"] and not row["faults"] for row in rows.values())
        assert sum(row["score"] for name, row in rows.items() if "house" in name) == pytest.approx(
            0, abs=1e-6
        )

        for team, is_author in (("snakes", True), ("shells", False)):
            logs = zipfile.ZipFile(io.BytesIO(server.ask("api/team/logs.zip", tokens[team]).body))
            assert any(b"a private log" in logs.read(name) for name in logs.namelist()) == is_author
            games = gzip.decompress(server.ask("api/team/games.jsonl.gz", tokens[team]).body)
            assert (b"a private note" in games) == is_author
            own = [game for game in games_of(folder) if team in game["players"].values()]
            assert len(games.splitlines()) == len(own) >= rows[team]["games"]
        for path in ("boards/0.js", "api/boards/1", "api/stats", "bots/4.html"):
            reply = server.ask(path)
            assert (reply.status, b"a private" in reply.body) == (200, False)

    table = {
        row["team"]: row
        for row in csv.DictReader(arena_here("competition", "table", folder).stdout.splitlines())
    }
    assert {team: row["status"] for team, row in table.items()} == {
        "snakes": "ranked",
        "shells": "ranked",
        "broken": "no bot",
    }
    assert float(table["snakes"]["score"]) == pytest.approx(rows["snakes"]["score"], abs=1e-3)
    arena_here("verify", folder)


def test_killed_in_an_upload_and_in_a_round_it_loses_nothing_and_counts_nothing_twice(tmp_path):
    token = enrol(tmp_path, "team")["team"]
    settle(tmp_path, boards_each=60)
    with serving("serve", tmp_path, *TRUSTING) as server:
        assert server.ask("api/submissions", token, LOWEST).status == 202
        with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as half:
            head = f"POST /api/submissions HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n"
            half.sendall(f"{head}Content-Length: 9999\r\n\r\nPK".encode())
            wait_until(lambda: list((tmp_path / "incoming").iterdir()))
            server.process.kill()

    in_small_blocks = [sys.executable, small_blocks.__file__, "15"]
    with serving("serve", tmp_path, *TRUSTING, command=in_small_blocks) as server:
        assert [entry["status"] for entry in checked(server, token)] == ["accepted"]
        assert not list((tmp_path / "incoming").iterdir())
        wait_until(lambda: server.ask("api/standings").json["boards"], 200)
        with Store.open(tmp_path) as store:
            (round_,) = store.rounds()
        assert server.ask(f"api/boards/{round_.boards[-1]}").status == 404
        for path in ("", "api/standings", "api/competition", "api/stats", "boards/0.js", "bots/1.html"):
            assert round_.secret.encode() not in server.ask(path).body
        server.process.kill()
    with Store.open(tmp_path) as store:
        before = store.db.execute("SELECT * FROM game").fetchall()
    assert 0 < len(before) < 4 * 60

    with serving("serve", tmp_path, *TRUSTING) as server:
        wait_until(lambda: facts(server)["rounds_finished"], 300)
        wait_until(lambda: round_.secret.encode() in server.ask("api/standings").body)
        assert leaderboard(server)["team"]["games"] == 4 * 60
    with Store.open(tmp_path) as store:
        assert set(before) < set(store.db.execute("SELECT * FROM game"))


def test_results_stay_with_their_version_and_a_bot_that_will_not_start_sits_out(tmp_path):
    folder, switch = tmp_path / "cup", tmp_path / "switch"
    tokens = enrol(folder, "keen", "fickle")
    settle(folder, boards_each=12)
    fickle = f"import os\nassert not os.path.exists({str(switch)!r})\n".encode() + LOWEST
    with serving("serve", folder, *TRUSTING, "--sandbox", "off") as server:
        server.ask("api/submissions", tokens["fickle"], fickle)
        server.ask("api/submissions", tokens["keen"], LOWEST)
        wait_until(
            lambda: leaderboard(server).get("keen", {}).get("games") and not facts(server)["in_play"], 200
        )
        checked(server, tokens["fickle"])
        wait_until(
            lambda: leaderboard(server).get("fickle", {}).get("games") and not facts(server)["in_play"]
        )
        first = games_of(folder)
        switch.touch()
        server.ask("api/submissions", tokens["keen"], LOWEST.replace(b"[0]", b"[-1]"))
        wait_until(lambda: "keen v2" in leaderboard(server) and not facts(server)["in_play"], 200)
        (absence,) = server.ask("api/team", tokens["fickle"]).json["absences"]
        assert "AssertionError" in absence["reason"]
        later = {name for game in games_of(folder)[len(first) :] for name in game["players"].values()}
        assert later == {"keen v2", "steady (house)", "bold (house)", "novice (house)"}
        assert json.dumps(games_of(folder)[: len(first)]).replace("keen v1", "keen") == json.dumps(first)
        assert leaderboard(server)["fickle"]["faults"] == 0
        games = games_of(folder)
        wait_until(lambda: server.ask("api/standings").json["boards"] == len(games) / 4)
        own = sum("keen v2" in game["players"].values() for game in games)
        assert leaderboard(server)["keen v2"]["games"] == own

        arena_here("competition", "withdraw", folder, "fickle")
        wait_until(lambda: "fickle" not in leaderboard(server))
        assert server.ask("api/submissions", tokens["fickle"], LOWEST).status == 403
    assert "cannot change" in arena_here("competition", "set", folder, "--rule", "unit=1", status=2).stderr


def test_each_bad_upload_is_refused_and_the_version_stays(tmp_path):
    tokens = enrol(tmp_path, "one", "two")
    token = tokens["one"]
    settle(tmp_path, boards_each=1, upload_mib=0.01, uploads_an_hour=5, upload_files=2)
    arena_here("competition", "set", tmp_path, "--limit", "memory_mib=5")
    with serving("serve", tmp_path, *TRUSTING) as server:

        def refusal(token, body=LOWEST):
            reply = server.ask("api/submissions", token, body)
            return f"{reply.status} {reply.json['error']}"

        (tmp_path / "lowest.py").write_bytes(LOWEST)
        assert "its 5 MiB" in arena("check", tmp_path / "lowest.py", "--server", server.url, status=1).stdout
        assert "the server's limit" in arena("check", "steady", "--server", server.url, status=2).stderr
        arena_here("competition", "set", tmp_path, "--limit", "memory_mib=500")
        own = server.ask("api/submissions", token, LOWEST).json["id"]
        assert refusal(None) == "401 a team's token is needed."
        assert refusal("guess").startswith("401 that token is wrong")
        assert refusal(token, bytes(20_000)) == "413 the upload is over the limit of 0.01 MiB."
        assert refusal(token, iter([bytes(8_000)] * 2)).startswith("413")
        assert "leads out" in refusal(token, zipped({"../x": b""}))
        assert "bot.toml" in refusal(token, zipped({"bot.toml": b"run = "}))
        assert "limit of 2 files" in refusal(token, zipped(MANIFEST | {"bot.py": LOWEST, "third": b""}))
        assert server.ask("api/submissions", token, b"import arena.no_such_module").status == 202
        assert refusal(token).startswith("429 the limit is 5 uploads an hour")
        assert [entry["status"] for entry in checked(server, token)] == ["refused"] * 4 + ["accepted"]
        assert server.ask("api/team", token).json["version"] == 1
        assert server.ask(f"api/submissions/{own}", tokens["two"]).status == 404

        arena_here("competition", "set", tmp_path, "--deadline", "2001-01-01 12:00")
        assert refusal(tokens["two"]).startswith("403 entries closed at 2001-01-01 12:00")
        arena_here("competition", "extend", tmp_path, "two", "2999-01-01")
        assert (
            server.ask("api/submissions", tokens["two"], zipped(MANIFEST | {"bot.py": LOWEST})).status == 202
        )
        arena_here("competition", "revoke", tmp_path, "two")
        assert refusal(tokens["two"]).startswith("401")
        renewed = arena_here("competition", "token", tmp_path, "two").stdout.strip()
        assert server.ask("api/team", renewed).json["name"] == "two"


def test_long_builds_hold_up_only_other_builds_and_an_author_waits_out_a_restart(tmp_path):
    folder, gate, told = tmp_path / "cup", tmp_path / "gate", tmp_path / "told"
    tokens = enrol(folder, "first", "second", "third", "plain")
    settle(folder, boards_each=1)
    slow = tmp_path / "slow"
    slow.mkdir()
    write_manifest(slow, build=f"until [ -e {gate} ]; do sleep 0.1; done; exit 1", run="true")
    arguments = ("serve", folder, *TRUSTING, "--sandbox", "off")
    with told.open("w") as output, ExitStack() as authors:
        with serving(*arguments) as server:
            for team in ("first", "second"):
                server.ask(
                    "api/submissions", tokens[team], zipped({"bot.toml": (slow / "bot.toml").read_bytes()})
                )
            command = [*ARENA, "submit", slow, "--to", server.url, "--token", tokens["third"]]
            author = authors.enter_context(subprocess.Popen(command, stdout=output, stderr=output))
            authors.callback(author.kill)
            wait_until(lambda: "number 1 in the queue" in told.read_text())
            assert server.ask("api/submissions", tokens["plain"], LOWEST).status == 202
            assert [entry["status"] for entry in checked(server, tokens["plain"])] == ["accepted"]
            assert server.ask("api/submissions/1", tokens["first"]).json["place"] == 0
        wait_until(lambda: "not answering" in told.read_text())
        gate.touch()
        with serving(*arguments, port=urlsplit(server.url).port):
            assert author.wait(120) == 1
    assert "did not build" in told.read_text()


def test_the_front_page_stops_inviting_at_the_last_deadline_even_if_nobody_entered(tmp_path):
    enrol(tmp_path, "late")
    arena_here("competition", "set", tmp_path, "--deadline", "2001-01-01")
    arena_here("competition", "extend", tmp_path, "late", "2999-01-01")
    with serving("serve", tmp_path, *TRUSTING) as server:
        assert b"Submit a bot" in server.ask("").body
        arena_here("competition", "extend", tmp_path, "late", "none")
        wait_until(lambda: b"Entries have closed" in server.ask("").body)
        assert b"Submit a bot" not in server.ask("").body
        assert facts(server)["is_final"]


def test_without_a_sandbox_it_takes_no_uploads(tmp_path):
    token = enrol(tmp_path, "team")["team"]
    with serving("serve", tmp_path, "--sandbox", "off") as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert (
            "no working sandbox"
            in arena("submit", "steady", "--to", server.url, "--token", token, status=2).stderr
        )
        assert server.ask("api/submissions", token, LOWEST).status == 403
        assert "another run" in arena("serve", tmp_path, "--port", 0, status=2).stderr
    assert "cannot reach" in arena("submit", "steady", "--to", server.url, "--token", token, status=2).stderr
