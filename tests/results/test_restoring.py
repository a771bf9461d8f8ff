"""Backups of a busy server, taken at random moments and served elsewhere."""

import random
import shutil
import sys
import threading
import time
from itertools import count

import pytest

from arena.records.results_folder import FILE_NAME
from arena.records.store import Store
from arena.records.store.games import stored_games
from arena.records.store.teams import Teams
from tests.commands import arena, arena_here, games_of, wait_until
from tests.competition.uploads import LOWEST, MANIFEST, checked, zipped
from tests.tournament import small_blocks
from tests.web.serving import enrol, serving

pytestmark = pytest.mark.slow

TRUSTING = ("--workers", 1, "--trust-entrants")
IN_SMALL_BLOCKS = [sys.executable, small_blocks.__file__, "6"]
MODEL = random.Random(1).randbytes(200_000)


def bot(number, is_broken=False):
    source = b"broken" if is_broken else LOWEST
    return zipped(MANIFEST | {"bot.py": source + b"# %d" % number, "model": MODEL})


def competition(folder, boards_each):
    token = enrol(folder, "Owls")["Owls"]
    settings = f"--setting=boards_each={boards_each}", "--setting=uploads_an_hour=1000"
    arena_here("competition", "set", folder, *settings)
    return token


def uploads_in(folder):
    with Store.open(folder) as store:
        teams = Teams(store)
        return {sent.id: sent for sent in teams.submissions(teams.named("Owls"))}


def rounds_of(folder):
    with Store.open(folder) as store:
        return store.rounds()


def keep_uploading(server, token, taken, stop):
    """Every other upload fails its check, which gives the clean-up something to remove."""
    for number in count():
        taken.append(server.ask("api/submissions", token, bot(number, is_broken=number % 2)).json["id"])
        checked(server, token)
        if stop.is_set():
            return


def test_each_backup_has_all_that_had_been_taken_and_played(tmp_path, monkeypatch):
    folder, taken, stop, moments = tmp_path / "cup", [], threading.Event(), {}
    token = competition(folder, boards_each=12)
    with serving("serve", folder, *TRUSTING, command=IN_SMALL_BLOCKS) as server:
        uploader = threading.Thread(target=keep_uploading, args=(server, token, taken, stop))
        uploader.start()
        try:
            for number in range(5):
                wait_until(lambda: len(taken) > len(moments), 300)
                if number == 3:
                    wait_until(lambda: games_of(folder), 300, pause=0.5)
                time.sleep(random.uniform(0, 2))
                out = tmp_path / f"backup-{number}"
                moments[out] = list(taken), uploads_in(folder), games_of(folder)
                arena("backup", folder, out)
        finally:
            stop.set()
            uploader.join()
        server.process.kill()
    arena_here("verify", folder)
    shutil.rmtree(folder)

    for out, (taken_by_then, uploads, games) in moments.items():
        kept = uploads_in(out)
        assert set(taken_by_then) <= set(kept)
        assert all(kept[sent.id] == sent for sent in uploads.values() if sent.status != "waiting")
        assert {(game["board"], game["leg"]) for game in games} <= {
            (game["board"], game["leg"]) for game in games_of(out)
        }
        arena_here("verify", out)

    for number, out in enumerate([random.choice(list(moments)[:-1]), list(moments)[-1]]):
        monkeypatch.setenv("ARENA_CACHE", str(tmp_path / f"cache-{number}"))
        elsewhere = out.rename(tmp_path / f"elsewhere-{number}")
        with serving("serve", elsewhere, *TRUSTING) as server:
            server.ask("api/submissions", token, bot(1000))
            assert checked(server, token)[0]["status"] == "accepted"
            assert "could not be checked" not in server.said()
            rounds = len(rounds_of(elsewhere))
            wait_until(lambda: server.ask("api/competition").json["rounds_finished"] >= rounds, 200)  # noqa: B023
            assert server.ask("api/team", token).json["absences"] == []
        assert not any(game["faults"] for game in games_of(elsewhere))
        arena_here("verify", elsewhere)


def test_after_a_restore_no_new_entry_meets_deals_whose_secret_has_been_shown(tmp_path):
    folder, restored, hold = tmp_path / "cup", tmp_path / "restored", tmp_path / "hold"
    token = competition(folder, boards_each=6)
    arena_here("competition", "set", folder, "--limit=startup_seconds=600")
    # Once it has been held, this bot starts only for as long as no round is open.
    waits = (
        "import os, sqlite3, time\n"
        f"while os.path.exists({str(hold)!r}) and sqlite3.connect({str(folder / FILE_NAME)!r})"
        ".execute('SELECT count(*) FROM round').fetchall() != [(0,)]:\n"
        "    time.sleep(0.1)\n"
    )
    hold.touch()
    with serving("serve", folder, *TRUSTING, "--sandbox", "off") as server:
        server.ask("api/submissions", token, waits.encode() + LOWEST)
        wait_until(lambda: server.ask("api/competition").json["in_play"], 200)
        arena_here("backup", folder, restored)
        hold.unlink()
        shown = wait_until(lambda: rounds_of(folder)[0].public_secret, 200)
    assert [round_.is_revealed for round_ in rounds_of(restored)] == [False]

    hold.touch()
    with serving("serve", restored, *TRUSTING, "--sandbox", "off") as server:
        server.ask("api/submissions", token, LOWEST)
        assert checked(server, token)[0]["version"] == 2
        assert not games_of(restored)  # so all of that round is played with the new entry in place
        hold.unlink()
        wait_until(lambda: server.ask("api/competition").json["rounds_finished"] == 2, 200)
    with Store.open(restored) as store:
        met = {game.board for game in stored_games(store) if "Owls v2" in game.players}
        secrets = {round_.secret for round_ in store.rounds() if met & set(round_.boards)}
    assert (len(secrets), shown in secrets) == (1, False)


def test_a_careless_copy_of_the_stores_file_soon_has_the_latest_upload(tmp_path):
    folder, copy = tmp_path / "cup", tmp_path / "copy.sqlite"
    token = competition(folder, boards_each=1)
    with serving("serve", folder, *TRUSTING) as server:
        server.ask("api/submissions", token, b"PK, but no archive")
        report = uploads_in(folder)[1].report.encode()
        wait_until(lambda: report in (folder / FILE_NAME).read_bytes(), 30)
        shutil.copy(folder / FILE_NAME, copy)
    assert list(uploads_in(copy)) == [1]
