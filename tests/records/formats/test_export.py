import re
import sys

import duckdb
import pytest

from arena.data import examples, games
from arena.errors import ArenaError
from tests.commands import ROOT, arena, arena_here, standings_of
from tests.records.books import BOOK_GAMES
from tests.rough import FORMULA, on_a_terminal, read_log
from tests.villains import villain

pytestmark = pytest.mark.slow
MANUAL = (ROOT / "docs" / "analysis.md").read_text(encoding="utf-8")


def totals(folder, file):
    """Each name's games, faults and mean, by DuckDB."""
    arena_here("export", folder, "--out", file)
    seats = " UNION ALL ".join(
        f"SELECT board, leg, player_{s} bot, score_{s} + penalty_{s} pence, fault_{s} fault FROM '{file}'"
        for s in "nesw"
    )
    sql = f"SELECT bot, count(DISTINCT (board, leg)), count(fault), avg(pence) FROM ({seats}) GROUP BY bot"
    return {bot: rest for bot, *rest in duckdb.sql(sql).fetchall()}


@pytest.mark.parametrize(("kind", "spelled"), [("csv", f"'{FORMULA}"), ("parquet", FORMULA)])
def test_duckdb_agrees_with_the_standings_of_four(rough, tmp_path, kind, spelled):
    standings = standings_of(rough)
    assert standings[FORMULA]["faults"] > 0
    assert totals(rough, tmp_path / f"games.{kind}") == {
        spelled if name == FORMULA else name: [
            row["games"],
            row["faults"],
            pytest.approx(row["score"], abs=1e-3),
        ]
        for name, row in standings.items()
    }


def test_the_manuals_duckdb_query_gives_the_ratings(rough, tmp_path):
    file = tmp_path / "games.parquet"
    arena_here("export", rough, "--out", file)
    sql = re.findall(r"```sql\n(.*?)```", MANUAL, re.S)[-1].replace(file.name, str(file))
    ratings = {name: row["score"] for name, row in standings_of(rough).items()}
    assert dict(duckdb.sql(sql).fetchall()) == pytest.approx(ratings, abs=1e-3)


def test_duckdb_agrees_where_faulting_copies_fill_the_table(tmp_path):
    out = tmp_path / "out"
    arena("run", villain(tmp_path, "--illegal-call=0"), "novice", "--boards", 3, "--seed", "s", "--out", out)
    expected = {name: [row["games"], row["faults"]] for name, row in standings_of(out).items()}
    assert expected["villain"][1] > 0
    for kind in "csv", "parquet":
        assert {name: row[:2] for name, row in totals(out, tmp_path / f"games.{kind}").items()} == expected


def test_no_export_can_steer_a_terminal(rough):
    assert r'[Event "The \"{big\" cup"]' in on_a_terminal("export", rough, "--format", "pbn")
    assert r"\u001b" in on_a_terminal("export", rough, "--format", "jsonl")
    assert FORMULA in on_a_terminal("export", rough, "--format", "csv")
    assert "not for a terminal" in on_a_terminal("export", rough, "--format", "parquet", status=2)


def test_without_pyarrow_it_says_what_to_install_and_spares_the_file(rough, tmp_path):
    file = tmp_path / "games.parquet"
    file.write_text("earlier")
    command = [
        sys.executable,
        "-c",
        "import sys; sys.modules['pyarrow'] = None; import arena.cli as c; c.main()",
    ]
    assert (
        "pip install '.[parquet]'" in arena("export", rough, "--out", file, command=command, status=2).stderr
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_python_reads_the_same_games_from_a_store_and_its_log(rough, rough_log):
    assert list(games(rough)) == list(games(str(rough_log)))
    assert len(list(games(BOOK_GAMES))) == len(read_log(BOOK_GAMES))


def test_examples_are_one_bots_own_moves_in_games_without_its_faults(rough, rough_log):
    expected = []
    for game in read_log(rough_log):
        seat = next(seat for seat, name in game["players"].items() if name == FORMULA)
        if not game["faults"]:
            moves = [call for caller, call in game["calls"] if caller == seat]
            moves += [card for card in game["plays"] if card in game["hands"][seat]]
            expected += [(seat, move, game["scores"][seat]) for move in moves]
    found = list(examples(rough, FORMULA))
    assert [(str(view.seat), str(choice), payoff) for view, choice, payoff in found] == expected
    assert all(choice in view.legal for view, choice, _ in found)
    with pytest.raises(ArenaError, match="Did you mean 'steady'"):
        next(examples(rough, "stedy"))


def test_the_manuals_program_runs(rough, capsys):
    program = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]
    exec(program.replace("runs/first", str(rough)), {})
    assert "'solo'" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["games.xlsx", "games.csv.gz"])
def test_an_ending_that_promises_another_format_is_refused(finished, tmp_path, name):
    assert "The formats are" in arena_here("export", finished, "--out", tmp_path / name, status=2).stderr
    assert not (tmp_path / name).exists()
