"""A log says what each bot was there for, so that a name changes nothing."""

import json

import pytest

from arena.errors import CheckFailed
from arena.records.formats.jsonl import read_jsonl
from arena.results import open_run
from tests.commands import games_of
from tests.tournament import made_up

MISLEADING = "mine (house)", "(house mine)", "x", "x v2"


def log_of(games, folder):
    (folder / "games.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))
    return folder / "games.jsonl"


def without_roles(games):
    return [{key: value for key, value in game.items() if key != "roles"} for game in games]


def table_of(source):
    with open_run(source) as run:
        return run.standings()


def places(table):
    return [(row.name, row.team_rank, pytest.approx(row.score)) for row in table.standings]


@pytest.mark.parametrize(
    ("make", "roles"),
    [
        (made_up.comparison, {"new": "ranked", "old": "ranked"} | dict.fromkeys("xyz", "companion")),
        (
            made_up.competition,
            dict.fromkeys(["Owls v1", "Owls v2", "Larks"], "ranked") | dict.fromkeys(made_up.HOUSE, "house"),
        ),
    ],
    ids=["comparison", "competition"],
)
def test_a_log_gives_the_role_of_each_seat(tmp_path, make, roles):
    games = games_of(make(tmp_path / "run"))
    for game, (_, record) in zip(games, read_jsonl(log_of(games, tmp_path)), strict=True):
        assert game["roles"] == {seat: roles[name] for seat, name in game["players"].items()}
        assert list(record.roles) == [roles[name] for name in record.players]


def test_a_name_changes_nothing_in_the_standings_of_a_log(tmp_path):
    run = made_up.tournament(tmp_path / "run", MISLEADING)
    table = table_of(log_of(games_of(run), tmp_path))
    assert places(table) == places(table_of(run))
    assert (len(table.teams), table.anchors, table.substitutes) == (4, [], [])


def test_a_substitute_is_known_by_its_role_alone(tmp_path):
    run = made_up.tournament(tmp_path / "run", "abc", filler="plain")
    assert table_of(log_of(games_of(run), tmp_path)).substitutes == ["plain"]


def test_a_log_without_roles_is_read_by_its_names(tmp_path):
    games = without_roles(games_of(made_up.tournament(tmp_path / "run", MISLEADING)))
    table = table_of(log_of(games, tmp_path))
    assert (table.anchors, table.substitutes) == (["mine (house)"], ["(house mine)"])
    assert [row.name for row in table.teams] == ["x v2"]


@pytest.mark.parametrize(
    "roles", [{"N": "caller", "E": "defender"}, {"N": "house"}, {"N": []}, ["N"], "none"]
)
def test_roles_that_another_program_means_otherwise_are_passed_over(tmp_path, roles):
    game = games_of(made_up.tournament(tmp_path / "run", played=[1]))[0]
    ((_, record),) = read_jsonl(log_of([game | {"roles": roles}], tmp_path))
    assert record.roles == ()


def test_a_bot_cannot_be_ranked_in_one_game_and_a_substitute_in_another(tmp_path):
    games = games_of(made_up.tournament(tmp_path / "run"))
    games[5]["roles"]["N"] = "substitute"
    with pytest.raises(CheckFailed, match=r"line 6: .* the role 'substitute' here, and 'ranked' earlier"):
        table_of(log_of(games, tmp_path))
