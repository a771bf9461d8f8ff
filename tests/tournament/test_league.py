"""Adding bots, versions and boards to a gauntlet, and comparing two of its entrants."""

import json
import shutil

import pytest

from arena.bots.packaging.locate import locate
from arena.records.results_folder import FILE_NAME
from arena.records.store import Store
from arena.results import run_of
from arena.tournament.head_start import compare_from_gauntlet
from arena.tournament.kinds.comparison import comparison_plan
from arena.tournament.plan import RunOptions
from arena.tournament.runner import Observer
from arena.tournament.settings import Settings
from tests.commands import arena, arena_here, games_of, standings_of
from tests.tournament import made_up
from tests.tournament.test_gauntlet import FIELD, figures, verify_from_its_log
from tests.villains import villain

QUICKLY = ("--workers", 1)


def refusal(*words):
    return " ".join(arena_here(*words, status=2).stderr.split())


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """`mine` has two versions, and `random` is far behind them."""
    folder = tmp_path_factory.mktemp("league") / "run"
    arena(
        "run", "mine=steady", "random", *FIELD, "--boards", 40, "--seed", "league", "--out", folder, *QUICKLY
    )
    before = games_of(folder)
    said = arena("extend", folder, "--add", f"{folder}:mine", "--param", "mine.optimism=1", *QUICKLY).stdout
    (folder.parent / "before.json").write_text(json.dumps([before, said]))
    return folder


@pytest.mark.parametrize("make", [made_up.tournament, made_up.comparison, made_up.gauntlet_final])
@pytest.mark.parametrize("option", [("--add", "steady"), ("--settle", 1)])
def test_only_a_gauntlet_takes_a_new_bot_or_places_to_settle(tmp_path, make, option):
    assert f"{option[0]} extends only a gauntlet" in refusal("extend", make(tmp_path / "run"), *option)


def test_a_log_of_a_gauntlet_is_rated_as_one(tmp_path):
    folder = made_up.gauntlet(tmp_path / "run")
    arena_here("export", folder, "--out", tmp_path / "games.jsonl")
    rows = json.loads(arena_here("standings", tmp_path / "games.jsonl", "--json").stdout)["standings"]
    assert {row["name"]: row["low"] for row in rows} == {n: r["low"] for n, r in standings_of(folder).items()}


def test_an_entrant_added_to_a_staged_gauntlet_leaves_its_stages_verifiable(tmp_path):
    folder = made_up.gauntlet(tmp_path / "run", boards=10, stage=1, places=1, budget_end=35)
    with Store.open(folder, write=True) as store:
        store.add_latecomer(store.add_entrant("late", "0" * 64))
        assert "35 boards still to play" in run_of(store).unfinished()
    arena_here("verify", folder / FILE_NAME)
    with Store.open(folder, write=True) as store:
        for round_ in store.rounds():
            made_up.play(store, round_, only_arm=len(round_.entrants) - 1)
        assert run_of(store).conclude(round_) is None
    assert standings_of(folder)["late"]["games"] == 4 * 35
    verify_from_its_log(folder)


@pytest.mark.slow
def test_a_version_plays_only_its_own_games_and_the_folder_keeps_both(league):
    before, said = json.loads((league.parent / "before.json").read_text())
    kept = json.dumps([game for game in games_of(league) if game["arm"] < 2])
    assert kept == json.dumps(before).replace('"mine"', '"mine v1"')
    assert {name: row["games"] for name, row in standings_of(league).items()} == dict.fromkeys(
        ["mine v1", "mine v2", "random"], 160
    )
    assert said.count("flatters") == 1
    assert [locate(f"{league}:{name}").params["optimism"] for name in ("mine", "mine@1")] == [1, 0]
    with Store.open(league) as store:
        assert (
            store.db.execute("SELECT 1 FROM sitting GROUP BY block HAVING min(arm) < max(arm)").fetchall()
            == []
        )
    verify_from_its_log(league)


@pytest.mark.slow
def test_bad_newcomers_are_named_and_nothing_changes(league, tmp_path):
    before = games_of(league), standings_of(league)
    (tmp_path / "dead.py").write_text("raise SystemExit('no luck')\n")
    assert "unchanged, as" in refusal("extend", league, "--add", "mine=steady")
    assert "unchanged, as" in refusal("extend", league, "--add", f"{league}:mine@1")
    assert "could be taken for a version" in refusal("extend", league, "--add", "mine v3=bold")
    assert "Name it with --add" in refusal("extend", league, "--param", "mine.optimism=2")
    assert "has no version mine@3" in refusal("extend", league, "--add", f"{league}:mine@3")
    assert "no luck" in arena("extend", league, "--add", tmp_path / "dead.py", *QUICKLY, status=2).stderr
    assert (games_of(league), standings_of(league)) == before


@pytest.mark.slow
def test_fresh_boards_go_to_the_leaders_only(league, tmp_path):
    folder = shutil.copytree(league, tmp_path / "run")
    said = arena("extend", folder, "--boards", 20, "--settle", 1, *QUICKLY).stdout
    assert "boards 1 to 40 had been seen" in " ".join(said.split())
    games = {name: row["games"] for name, row in standings_of(folder).items()}
    assert games == {"mine v1": 240, "mine v2": 240, "random": 160}
    assert figures(folder, "random")[0] == figures(league, "random")[0]
    verify_from_its_log(folder)


@pytest.mark.slow
def test_a_comparison_starts_from_the_stored_games_and_goes_on_with_fresh_ones(league, tmp_path):
    pair = f"{league}:mine", f"{league}:mine@1"
    stored = arena_here("compare", *pair, "--max-boards", 40, "--json", "--out", tmp_path / "stored")
    assert "starts from 40 boards" in " ".join(stored.stderr.split())
    options = ("--max-boards", 40, "--json", "--seed", "league", "--out", tmp_path / "played", *QUICKLY)
    played = arena("compare", "mine v2=steady", "mine v1=steady", "--param", "new.optimism=1", *options)
    assert json.loads(stored.stdout) == json.loads(played.stdout)
    assert json.loads(stored.stdout)["reasons"]

    longer = arena("compare", *pair, "--max-boards", 45, "--json", "--out", tmp_path / "longer", *QUICKLY)
    assert json.loads(longer.stdout)["boards"] == 45
    verify_from_its_log(tmp_path / "longer")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("field", "others", "is_reused"),
    [
        (["steady", "bold", "novice"], {"seed": "league", "rules": {"unit": 6}}, True),
        (["bold", "steady", "novice"], {}, False),
        ([], {"seed": "another"}, False),
        ([], {"rules": {"unit": 12}}, False),
        ([], {"limits": {"memory_mib": 500}}, False),
        ([], {"params": {"new": {"optimism": 2}}}, False),
        ([], {"params": {"bold": {"optimism": 2}}}, False),
    ],
)
def test_stored_games_answer_only_the_same_question(league, tmp_path, field, others, is_reused):
    options = RunOptions(bots=[f"{league}:mine", f"{league}:random", *field], boards=40, **others)
    plan = comparison_plan(options, margin=0.25)
    assert compare_from_gauntlet(plan, options, tmp_path / "out", Observer()) is is_reused


@pytest.mark.slow
def test_a_faulty_companion_keeps_its_seat_and_the_standings_say_so(tmp_path):
    companion = villain(tmp_path, "--revoke=1")
    options = ("--boards", 12, "--limit", "disqualify_incidents=1", "--out", tmp_path / "run", *QUICKLY)
    said = " ".join(arena("run", "steady", "--field", companion, "bold", "novice", *options).stdout.split())
    assert "The companion villain had" in said
    assert "The rating of steady rests in part on them." in said
    assert "disqualified" not in said
    assert standings_of(tmp_path / "run")["steady"]["faults"] == 0


def test_a_version_is_named_by_its_number_where_games_are_shown(tmp_path):
    folder = made_up.gauntlet(tmp_path / "run", names=("mine", "other", "mine"))
    listed = arena_here("show", folder, "--bot", "mine@1").stdout
    assert "mine v1" in listed
    assert "mine v2" not in listed
    assert "has no version mine@3" in refusal("show", folder, "--bot", "mine@3")


@pytest.mark.slow
def test_a_newcomer_that_will_not_start_keeps_no_other_out(league, tmp_path):
    folder = shutil.copytree(league, tmp_path / "run")
    (tmp_path / "dead.py").write_text("raise SystemExit('no luck')\n")
    before = {name: figures(folder, name) for name in standings_of(folder)}
    said = arena("extend", folder, "--add", tmp_path / "dead.py", "--add", "bold", *QUICKLY).stderr
    assert "no luck" in said
    assert "SHA-256" not in said  # these boards were promised long ago, and are known
    assert set(standings_of(folder)) == {*before, "bold"}
    assert {name: figures(folder, name) for name in before} == before


@pytest.mark.slow
def test_a_version_from_another_folder_joins_the_line_of_its_name(league, tmp_path):
    folder = tmp_path / "run"
    arena("run", "mine=novice", "--field", "random", "--boards", 2, "--out", folder, *QUICKLY)
    arena("extend", folder, "--add", f"{league}:mine@1", "--add", f"kept={league}:mine", *QUICKLY)
    assert set(standings_of(folder)) == {"mine v1", "mine v2", "kept"}
    assert locate(f"{folder}:mine@2").params["optimism"] == 0
    with Store.open(folder) as store:  # later games must not see where the newcomers came from either
        assert league.resolve() in Settings.of(store).conditions.private


@pytest.mark.slow
def test_a_comparison_takes_the_gauntlets_rules_but_not_its_trust(tmp_path):
    folder, out = tmp_path / "run", tmp_path / "out"
    options = ("--boards", 2, "--rule", "unit=12", "--sandbox", "off", "--seed", "known", *QUICKLY)
    arena("run", "novice", "bold", "--field", "random", "--out", folder, *options)
    pair = f"{folder}:novice", f"{folder}:bold"
    arena("compare", *pair, "--max-boards", 3, "--seed", "known", "--out", out, *QUICKLY)
    with Store.open(out) as store:
        conditions = Settings.of(store).conditions
        assert (conditions.rules.unit, conditions.sandbox) == (12, "auto")
        assert [round_.secret for round_ in store.rounds()] == ["known", "known"]
    verify_from_its_log(out)
