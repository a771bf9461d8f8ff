"""`arena run --settle`, with real bots."""

import json
import shutil
import signal

import pytest

from arena.errors import CheckFailed
from arena.records.store import Store
from tests.audit.test_audit import audit, tampered
from tests.commands import arena, finish, games_of, start_arena, wait_until
from tests.villains import villain

pytestmark = pytest.mark.slow

RUN = ("run", "steady", "twin=steady", "novice", "random", "other=random", "--seed", "stages", "--settle", 1)
BUDGET = ("--boards", 500)


def standings(folder):
    return json.loads(arena("standings", folder, "--json").stdout)


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    arena(*RUN, *BUDGET, "--workers", 2, "--out", folder := tmp_path_factory.mktemp("staged") / "out")
    return folder


def test_later_stages_go_to_the_open_places_and_house_bots_take_the_spare_chairs(staged):
    table, games = standings(staged), games_of(staged)
    first, *later = table["rounds"]
    assert (len(first["field"]), first["last_board"], table["boards"]) == (5, 100, 500)
    assert later[-1]["field"] == ["steady", "twin", "(house steady)", "(house steady)"]
    for stage in later:
        seated = {
            name
            for g in games
            if stage["first_board"] <= g["board"] <= stage["last_board"]
            for name in g["players"].values()
        }
        assert seated == set(stage["field"])
        assert not seated & {"random", "other"}
    assert (table["settled_places"], table["open_places"]) == ([], [1])
    assert "Place 1 is too close to call." in arena("standings", staged).stdout
    assert not any("Exploratory" in caveat or "Copies" in caveat for caveat in table["caveats"])


def test_it_stops_once_the_places_are_separated(tmp_path):
    said = arena(
        "run",
        "steady",
        "novice",
        "random",
        "--settle",
        3,
        "--boards",
        50_000,
        "--seed",
        "s",
        "--out",
        tmp_path,
    )
    assert "Places 1, 2 and 3 are settled." in said.stdout
    table = standings(tmp_path)
    assert table["boards"] < 5_000
    assert [(row["best_rank"], row["worst_rank"]) for row in table["standings"]] == [(1, 1), (2, 2), (3, 3)]
    assert "needs no more boards" in arena("extend", tmp_path, status=2).stderr
    assert "already finished" in arena("resume", tmp_path).stderr


def test_one_worker_and_a_kill_give_the_same_games_and_the_secret_is_sealed_to_the_end(staged, tmp_path):
    def rounds():
        with Store.open(tmp_path) as store:
            return store.rounds()

    run = start_arena(*RUN, *BUDGET, "--workers", 1, "--out", tmp_path)
    wait_until(lambda: (tmp_path / "results.sqlite").exists() and len(rounds()) > 1, 120)
    run.kill()
    finish(run, -signal.SIGKILL)
    assert [stage["secret"] for stage in standings(tmp_path)["rounds"]] == [None] * len(rounds())
    arena("verify", tmp_path)
    arena("resume", tmp_path, "--workers", 1)
    assert games_of(tmp_path) == games_of(staged)


def test_verify_plans_the_stages_again(staged, tmp_path):
    site = tmp_path / "site"
    arena("publish", staged, "--out", site)
    arena("verify", site / "logs/games.jsonl.gz", "--standings", site / "standings.json")
    for cheat in ("UPDATE round SET budget_end = 5000", "UPDATE round SET places = 5"):
        with pytest.raises(CheckFailed, match="not the stage that the results so far call for"):
            audit(tampered(staged, tmp_path, cheat))


def test_extend_gives_the_open_places_more_stages(staged, tmp_path):
    arena("extend", folder := shutil.copytree(staged, tmp_path / "out"), "--boards", 30)
    table = standings(folder)
    assert (table["boards"], table["rounds"][-1]["field"][:2]) == (530, ["steady", "twin"])
    arena("verify", folder)


def test_deals_from_a_file_and_a_disqualified_bot_are_staged_too(staged, tmp_path):
    arena("export", staged, "--out", tmp_path / "club.pbn")
    bots = ["steady", "twin=steady", villain(tmp_path, "--nonsense=all"), "random"]
    arena(
        "run",
        *bots,
        "--settle",
        1,
        "--deals",
        tmp_path / "club.pbn",
        "--boards",
        100,
        "--out",
        tmp_path / "out",
    )
    assert [game["hands"] for game in games_of(tmp_path / "out")] == [
        game["hands"] for game in games_of(staged)[:400]
    ]
    assert not any("villain" in stage["field"] for stage in standings(tmp_path / "out")["rounds"][1:])
    arena("verify", tmp_path / "out")


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--settle", 6], "Give --settle from 1 to 5"),
        (["--settle", 0], "from 1 to 5"),
        (["--boards", 24], "takes 25 boards, and there are 24. Give --boards"),
    ],
)
def test_what_cannot_be_staged_is_refused_with_the_remedy(tmp_path, options, remedy):
    assert remedy in arena(*RUN, *options, "--out", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()
