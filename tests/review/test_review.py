"""The command, and the places where its findings appear."""

import json
import re
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest

from arena.data import games
from arena.records.formats.jsonl import as_json
from arena.records.record import Fault, GameRecord
from arena.records.store import Store
from arena.records.store.reviews import keep_reviews
from arena.records.store.rows import BlockRows
from arena.rules import AllPass, Call, HouseRules
from arena.sdk.practice import Table
from arena.web.server.public_routes import _games
from arena.web.site.replay_data import boards_script
from sample_bots.bold import Bold
from scripts.benchmarks import played
from tests.commands import ROOT, arena, arena_here, start_arena, wait_until
from tests.processes import children_of, has_ended
from tests.records.books import BOOK_GAMES, write_log
from tests.rough import on_a_terminal

pytestmark = pytest.mark.slow
MANUAL = (ROOT / "docs" / "review.md").read_text(encoding="utf-8")


def ask(folder, sql):
    with closing(sqlite3.connect(folder / "results.sqlite")) as db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(sql)]


def reviewed(source, *options):
    return json.loads(arena_here("review", source, "--json", "--workers", 1, *options).stdout)


@pytest.fixture
def solos(tmp_path):
    """Two boards of Foster's solo. On the second, North's stand-in plays the card that gives it away."""
    solo, rows = next(games(BOOK_GAMES)), BlockRows(is_isolated=True)
    crashed = solo._replace(faults=(Fault(solo.game.plays[0][0], "crash", 21),), penalties=(-6, 0, 0, 0))
    for board, record in enumerate((solo, crashed), start=1):
        for leg in range(4):
            rows.add_game(board, 0, leg, [1, 2, 3, 4], record)
    return played.write_store(tmp_path / "solos", "abcd", rows, "secret")


def test_fosters_games_read_as_the_manual_has_them():
    misere = on_a_terminal("review", BOOK_GAMES, "--board", 2)
    assert "    4  ♦9     ♦4    >♦K*    ♦10\n        Review: ♦9 from North is right: the only way" in misere
    assert "under best play the misère fails. No card changed the result." in misere
    assert "hindsight, with all cards seen" in misere
    assert re.search(r"```text\n(.*?)```", MANUAL, re.DOTALL)[1] in on_a_terminal(
        "review", BOOK_GAMES, "--board", 1
    )


def test_a_review_is_kept_and_appears_everywhere(solos, tmp_path):
    assert "Review" not in arena_here("show", solos, "--board", 1, "--leg", 0).stdout
    found = reviewed(solos, "--bot", "b")
    where = {"board": 1, "arm": 0, "leg": 3, "seat": "N", "bot": "b", "move": 21, "trick": 5}
    card = where | {"card": "C9", "best": 6, "price": 12}
    assert found["mistakes"] == [card | {"role": "defender", "contract": "solo", "better": ["CK"]}]
    worst = {"bot": "b", "role": "defender", "contract": "solo", "games": 6, "mistakes": 1, "price": 12}
    assert found["play_totals"][0] == worst | {"field_games": 18, "field_mistakes": 3, "field_price": 36}
    assert ask(solos, "SELECT * FROM mistakes WHERE bot = 'b'") == [card | {"better": "CK"}]
    assert [row["board"] for row in ask(solos, "SELECT board FROM mistakes WHERE bot IS NULL")] == [2] * 4
    assert ask(solos, "SELECT count(*) AS n, sum(makes) AS made FROM reviews") == [{"n": 8, "made": 0}]
    assert re.search(r"defender +solo +6 +1 +12 +2.0 +2.0", on_a_terminal("review", solos, "--bot", "b"))
    shown = arena_here("show", solos, "--board", 2, "--leg", 0).stdout
    assert re.search(
        r"\n +5 .*\n.*faults.*\n +Review: ♣9 from North's stand-in lets the solo make; ♣K", shown
    )
    assert "Leg 0 has 7 remarks from its review." in arena_here("show", solos, "--board", 1).stdout
    arena_here("publish", solos, "--out", tmp_path / "site")
    script = (tmp_path / "site" / "boards" / "0.js").read_text()
    assert r'[21,0,"review","With all cards seen: \u26639 from North lets' in script
    with Store.open(solos) as store:
        assert boards_script(_games(store, 1, 2)) == script


def test_a_store_a_read_only_store_and_a_log_give_one_review(finished, tmp_path):
    kept, locked = (shutil.copytree(finished, tmp_path / name) for name in ("kept", "locked"))
    with (locked / "results.sqlite").open("r+b") as file:
        file.seek(18)
        file.write(b"\x03")  # SQLite will only read this, even for a user whom permissions do not bind
    log = tmp_path / "games.jsonl"
    arena_here("export", finished, "--out", log)
    options = "--board", 2
    first = reviewed(kept, *options)
    assert first == reviewed(kept, *options) == reviewed(log, *options)
    done = arena_here("review", locked, "--json", *options)
    assert (json.loads(done.stdout), done.stderr.count("is not being kept")) == (first, 1)
    rows = ask(kept, "SELECT * FROM missed_contracts ORDER BY price DESC, leg, move")
    assert rows == first["missed_contracts"] != []
    for sql in re.search(r"```sql\n(.*?);\n```", MANUAL, re.DOTALL)[1].split(";"):
        assert ask(kept, sql)


def test_a_general_misere_is_said_not_to_be_solved(tmp_path):
    table = Table(next(games(BOOK_GAMES)).game.deal, HouseRules(all_pass=AllPass.MOST_TRICKS))
    table.step(*[Call.PASS] * 4)
    log = write_log(tmp_path, as_json(GameRecord(table.play([Bold()] * 4))))
    assert "a general misère has no two sides" in arena_here("review", log).stdout


def test_a_review_goes_on_beside_a_writer_and_a_rival_review(solos):
    with Store.open(solos, write=True) as store:
        rival = arena("review", solos, "--json", "--workers", 1, "--board", 1)
        assert json.loads(rival.stdout)["games"] == 4
        keep_reviews(store, [record for record in games(solos) if record.review])
    assert len(ask(solos, "SELECT * FROM mistakes")) == 4


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_review_keeps_its_work_and_leaves_no_process(finished, tmp_path, blow):
    folder = shutil.copytree(finished, tmp_path / "out")
    with start_arena("review", folder, "--workers", 2) as review:
        try:
            wait_until(lambda: ask(folder, "SELECT * FROM reviews"), 200)
            workers = children_of(review, recursive=True)
        finally:
            review.send_signal(blow)
        assert "Traceback" not in review.communicate()[1]
    assert (len(workers), review.returncode) == (2, 130 if blow == signal.SIGINT else -blow)
    wait_until(lambda: all(map(has_ended, workers)))
    kept = ask(folder, "SELECT board FROM reviews")
    assert 0 < len(kept) < 240
    assert len(kept) % 4 == 0
    # A mark that no review would leave shows that this board is not done again.
    with Store.open(folder, write=True) as store:
        store.db.execute(
            "INSERT OR REPLACE INTO missed_contract VALUES (?, 0, 0, 0, 0, 3, 0, 999, 999)",
            [kept[0]["board"]],
        )
    assert reviewed(folder, "--board", kept[0]["board"])["missed_contracts"][0]["price"] == 999


def test_bad_usage_is_refused(solos):
    assert "no bot called 'e'" in arena_here("review", solos, "--bot", "e", status=2).stderr
    assert "there is no board 3" in arena_here("review", solos, "--board", 3, status=2).stderr
    assert "workers" in arena_here("review", solos, "--workers", 0, status=2).stderr
