import json
import re
import sqlite3
from contextlib import closing

import pytest

from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.query import query, views_of
from tests.commands import ROOT, arena_here, standings_of, wait_until
from tests.rough import FORMULA, NOTE, SPELLED, on_a_terminal, read_log
from tests.tournament.small_blocks import start_in_small_blocks

pytestmark = pytest.mark.slow
MANUAL = (ROOT / "docs" / "analysis.md").read_text(encoding="utf-8")


def ask(folder, sql):
    with Store.open(folder) as store, query(store, sql) as (_, rows):
        return list(rows)


def written(hand):
    return ".".join("".join(rank for rank in "AKQJT98765432" if suit + rank in hand) for suit in "SHDC")


def expected_rows(game):
    """Each view's rows for one exported game."""
    key, bots, declarers = (game["board"], game["arm"], game["leg"]), game["players"], game["declarers"]
    holder = {card: seat for seat, hand in game["hands"].items() for card in hand}
    faults = {fault["seat"]: fault["kind"] for fault in game["faults"]}
    outcome = (None, None)
    if declarers:
        outcome = sum(game["tricks"][seat] for seat in declarers), game["scores"][declarers[0]] > 0
    contract = game["contract"], "".join(declarers) or None, game["trumps"], *outcome
    yield (
        "games",
        (*key, *bots.values(), game["dealer"], game["turn_up"], *contract, *game["scores"].values()),
    )
    for seat, bot in bots.items():
        role = ["all_passed", "caller", "partner"][len(declarers)]
        role = "defender" if declarers and seat not in declarers else role
        result = game["tricks"][seat], game["scores"][seat], game["penalties"][seat], faults.get(seat)
        yield "seats", (*key, seat, bot, game["contract"], role, *result)
        if game["leg"] == 0:
            yield "hands", (game["board"], seat, game["dealer"], written(game["hands"][seat]))
    for number, (seat, call) in enumerate(game["calls"], start=1):
        yield "calls", (*key, number, seat, bots[seat], call)
    for index, card in enumerate(game["plays"]):
        yield "plays", (*key, index + 1, index // 4 + 1, holder[card], bots[holder[card]], card)
    for seat, kind, move, detail in map(dict.values, game["faults"]):
        yield "faults", (*key, seat, bots[seat], kind, game["penalties"][seat], move, detail)
    for seat, move, text in map(dict.values, game["notes"]):
        yield "notes", (*key, seat, bots[seat], move, text)


@pytest.mark.parametrize("view", ["games", "seats", "hands", "calls", "plays", "faults", "notes"])
def test_each_view_agrees_with_the_export_and_needs_only_sqlite(rough, rough_log, view):
    expected = [row for game in read_log(rough_log) for name, row in expected_rows(game) if name == view]
    found = ask(rough, f"SELECT * FROM {view}")
    assert expected
    assert (len(found), set(found)) == (len(expected), set(expected))
    with closing(sqlite3.connect(rough / "results.sqlite")) as plain:
        assert plain.execute(f"SELECT * FROM {view}").fetchall() == found


def test_thinking_counts_each_bots_decisions(rough):
    assert ask(rough, "SELECT bot FROM bots ORDER BY id") == [(FORMULA,), ("steady",), ("bold",), ("random",)]
    ((asked,),) = ask(rough, "SELECT sum(decisions) FROM thinking WHERE bot = 'random'")
    naming = "SELECT bot FROM seats WHERE role = 'caller' AND contract IN ('abundance', 'declared_abundance')"
    moves = f"SELECT bot FROM calls UNION ALL SELECT bot FROM plays UNION ALL {naming}"
    assert ask(rough, f"SELECT count(*) FROM ({moves}) WHERE bot = 'random'") == [(asked,)]


def test_the_manual_has_every_column_and_its_queries_run(rough):
    with Store.open(rough) as store:
        views = views_of(store)
    for view, columns in views.items():
        row = next(line for line in MANUAL.splitlines() if line.startswith(f"| `{view}` |"))
        row = row.replace("the game's key", "`board` `arm` `leg`")
        assert [column for column in columns if f"`{column}`" not in row] == []
    statements = re.search(r"```sql\n(.*?);\n```", MANUAL, re.S)[1].split(";")
    assert all(ask(rough, statement) for statement in statements)


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM game",
        "DELETE FROM games",
        "WITH one AS (SELECT 1) UPDATE game SET score_n = 99",
        "INSERT INTO seat_name VALUES (9, 'X') RETURNING *",
        "DROP VIEW games",
        "CREATE TEMP TABLE mine (a)",
        "ALTER TABLE game ADD more",
        "PRAGMA query_only = OFF",
        "ATTACH '{new}' AS other",
        "VACUUM INTO '{new}'",
        "COMMIT",
        "SELECT 1; DELETE FROM game",
    ],
)
def test_a_query_cannot_write(rough, tmp_path, sql):
    before = (rough / "results.sqlite").read_bytes()
    with pytest.raises(ArenaError, match=r"can only read|several statements"):
        ask(rough, sql.format(new=tmp_path / "new"))
    assert (rough / "results.sqlite").read_bytes() == before
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT * FROM seets", "no such table: seets. Did you mean 'seats'?"),
        ("SELECT s.penalti FROM seats s", "Did you mean 'penalty'?"),
        ("SELEC 1", 'near "SELEC": syntax error'),
        (" ", "the query is empty"),
    ],
)
def test_a_bad_query_names_the_cause(rough, sql, message):
    with pytest.raises(ArenaError, match=re.escape(message)):
        ask(rough, sql)


def test_sqlites_json_tables_count_as_reading(rough):
    assert ask(rough, "SELECT value FROM json_each('[4, 5]')") == [(4,), (5,)]


def test_every_format_is_safe_on_a_terminal(rough):
    sql = f"SELECT bot, text FROM notes WHERE bot = '{FORMULA}' LIMIT 1"
    assert SPELLED in on_a_terminal("query", rough, sql)
    assert on_a_terminal("query", rough, sql, "--format", "csv") == f"bot,text\n'{FORMULA},{SPELLED}\n"
    assert json.loads(on_a_terminal("query", rough, sql, "--format", "jsonl")) == {
        "bot": FORMULA,
        "text": NOTE,
    }
    assert "\nturn_up    " in on_a_terminal("query", rough, "SELECT * FROM games LIMIT 1")
    twice = arena_here("query", rough, "SELECT 1 a, 2 a", "--format", "jsonl", status=2)
    assert "two columns are called 'a'" in twice.stderr


def test_a_running_tournament_can_be_read(tmp_path):
    out, count = tmp_path / "out", "SELECT count(*) FROM games"
    with start_in_small_blocks(
        30, "run", "novice", "random", "--boards", 200_000, "--workers", 1, "--out", out
    ) as run:
        try:
            wait_until(lambda: (out / "results.sqlite").exists() and ask(out, count) != [(0,)], 120)
            assert int(arena_here("query", out, count, "--format", "csv").stdout.split()[1]) % 4 == 0
            assert "Leg 3" in arena_here("show", out, "--board", 1).stdout
            assert "novice" in arena_here("stats", out).stdout
            assert standings_of(out)["novice"]["games"] > 0
            assert "Unfinished" in arena_here("standings", out).stdout
            assert '[Board "1"]' in arena_here("export", out, "--format", "pbn").stdout
            assert run.poll() is None
        finally:
            run.terminate()
            run.communicate(timeout=60)
