"""The gauntlet: each entrant in turn in the same chair, among the same companions, on the same boards."""

import json
import sqlite3
from contextlib import closing

import pytest

from arena.records.results_folder import FILE_NAME
from arena.records.store import Store
from arena.results import run_of
from arena.tournament.plan import RunOptions, make_plan
from tests.commands import arena, arena_here, games_of, standings_of
from tests.tournament import made_up
from tests.villains import villain

FIELD = ("--field", "steady", "bold", "novice")
FIGURES = ("score", "low", "high", "games", "faults")


def figures(folder, name):
    row = standings_of(folder)[name]
    return [row[key] for key in FIGURES]


def table_of(folder):
    return json.loads(arena_here("standings", folder, "--json").stdout)


def verify_from_its_log(folder, status=0, keep=lambda game: True):
    log, standings = folder / "games.jsonl", folder / "standings.json"
    log.write_text("".join(json.dumps(game) + "\n" for game in games_of(folder) if keep(game)))
    standings.write_text(json.dumps(table_of(folder)))
    return arena_here("verify", log, "--standings", standings, status=status)


def test_a_rating_is_the_plain_mean_of_the_entrants_own_games(tmp_path):
    folder = made_up.gauntlet(tmp_path / "run")
    for name, row in standings_of(folder).items():
        pence = [
            game["scores"][seat]
            for game in games_of(folder)
            for seat, player in game["players"].items()
            if player == name
        ]
        assert (row["games"], row["score"]) == (48, pytest.approx(sum(pence) / 48))
    assert set(standings_of(folder)) == {"a", "b", "c"}
    assert "against x, y and z." in arena_here("standings", folder).stdout


def test_stats_says_why_it_tests_no_pair(tmp_path):
    assert (
        "a gauntlet's entrants never meet" in arena_here("stats", made_up.gauntlet(tmp_path / "run")).stdout
    )


def test_a_table_that_leaves_out_some_pairs_says_how_to_see_them(tmp_path):
    folder = made_up.gauntlet(tmp_path / "run", names=("one", "two", "three"))
    assert "--head-to-head" in arena_here("standings", folder).stdout
    every_pair = arena_here("standings", folder, "--head-to-head").stdout
    assert every_pair.count(" over ") == 3
    assert "--head-to-head" not in every_pair


def test_a_board_folds_a_long_name_between_its_words(tmp_path):
    folder = made_up.gauntlet(tmp_path / "run", names=("champion (field)",))
    assert arena_here("show", folder, "--board", 1).stdout.count("(field)") == 4


def test_a_final_rates_a_house_bot_by_its_own_chair_and_races_only_the_teams(tmp_path):
    folder = made_up.gauntlet_final(tmp_path / "cup")
    with Store.open(folder) as store:
        names = store.names()
        fields = [[names[entrant] for entrant in round_.entrants] for round_ in store.rounds()[1:]]
    assert fields == [["Owls", "Larks", *made_up.HOUSE], ["Owls", "Larks"]]
    rows = standings_of(folder)
    assert [rows[name]["games"] for name in ("Owls", "steady (house)")] == [4 * 13, 4 * 10]
    arena_here("verify", folder / FILE_NAME)


def test_boards_that_begin_later_are_counted_and_verified(tmp_path):
    folder = made_up.gauntlet(tmp_path / "run", first_board=501)
    table = table_of(folder)
    assert (table["boards"], table["boards_planned"], table["first_rated_board"]) == (12, 12, 501)
    said = verify_from_its_log(folder).stdout
    assert "Boards 501 to 512 match" in said
    assert "fields of its rounds: first_board" in said


def test_verify_misses_no_sitting_that_is_left_out(tmp_path):
    folder = made_up.gauntlet(tmp_path / "run")
    done = verify_from_its_log(folder, status=1, keep=lambda game: (game["board"], game["arm"]) != (7, 0))
    assert "'a' has not played board 7" in done.stderr


def test_verify_plans_the_stages_again(tmp_path):
    folder = made_up.gauntlet(tmp_path / "run", boards=10, stage=1, places=1, budget_end=45)
    verify_from_its_log(folder)
    with closing(sqlite3.connect(folder / FILE_NAME)) as db, db:
        assert db.execute("SELECT count(*) FROM round").fetchone()[0] > 1
        db.execute("UPDATE round SET budget_end = 300")
    assert "not the stage that the results so far call for" in arena_here("verify", folder, status=1).stderr


def test_a_file_names_the_field_and_the_first_board(tmp_path):
    file = tmp_path / "gauntlet.toml"
    file.write_text('bots = ["steady"]\nfield = ["steady", "bold", "bold"]\nfirst_board = 9\n')
    plan = make_plan(RunOptions(), file)
    assert [bot.name for bot in plan.companions] == ["steady (field)", "bold (2)", "bold (3)"]
    assert (plan.kind, plan.boards.first) == ("gauntlet", 9)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["steady"], "give it companions: --field"),
        (["steady", "bold", "--first-board", 5], "--first-board is for a gauntlet"),
        (["steady", *FIELD, "--first-board", 0], "first-board must be from 1"),
        (["steady", *FIELD, "--fill", "bold"], "a gauntlet has no spare chairs"),
        (["steady", "--field", *["bold"] * 9], "up to 8 companions, not 9"),
        (["--field", "bold", "novice", "--settle", 2, "steady"], "1 bot has no place 2"),
    ],
)
def test_bad_options_are_named_before_any_play(tmp_path, words, complaint):
    assert complaint in " ".join(arena_here("run", *words, status=2, cwd=tmp_path).stderr.split())
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_no_entrant_moves_anothers_figures_and_an_interrupted_gauntlet_resumes(tmp_path):
    pair, crowd = tmp_path / "pair", tmp_path / "crowd"
    options = ("--boards", 12, "--first-board", 40, "--seed", "same", "--workers", 1)
    arena("run", "bold", "random", *FIELD, *options, "--out", pair)
    (tmp_path / "dead.py").write_text("raise SystemExit(1)\n")
    rivals = tmp_path / "dead.py", villain(tmp_path, "--revoke=1")
    said = arena("run", *rivals, "bold", "novice", "random", *FIELD, *options, "--out", crowd).stderr
    assert "goes on without 'dead'" in " ".join(said.split())
    assert figures(crowd, "bold") == figures(pair, "bold")
    assert figures(crowd, "random") == figures(pair, "random")
    (gap,) = table_of(pair)["head_to_head"]
    assert gap in table_of(crowd)["head_to_head"]
    assert standings_of(crowd)["dead"]["disqualified"]
    assert standings_of(crowd)["villain"]["faults"]
    verify_from_its_log(crowd)

    with closing(sqlite3.connect(crowd / FILE_NAME)) as db, db:
        for table in ("sitting", "game"):
            db.execute(f"DELETE FROM {table} WHERE arm = 2 AND board > 45")
        db.execute("UPDATE round SET is_revealed = 0")
    with Store.open(crowd) as store:
        assert "6 boards still to play" in run_of(store).unfinished()
    arena("resume", crowd, "--workers", 1)
    assert figures(crowd, "bold") == figures(pair, "bold")
    arena_here("verify", crowd)
