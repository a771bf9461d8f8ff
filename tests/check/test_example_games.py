import json
from itertools import product

import pytest

from arena.records.formats.json_fields import read_deal, read_rules
from arena.rules import AllPass, Contract, Game, HouseRules
from tests.commands import arena_here


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    file = tmp_path_factory.mktemp("examples") / "test-games.jsonl"
    arena_here("export", "--test-games", "--out", file)
    return file


@pytest.fixture(scope="module")
def games(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_they_are_records_and_the_same_every_time(file):
    assert "OK: 264 games" in arena_here("verify", file).stdout
    is_the_same = arena_here("export", "--test-games").stdout == file.read_text()
    assert is_the_same  # too long to show a difference


def test_each_step_has_the_legal_moves_before_it(games):
    for record in games:
        game = Game(read_deal(record), read_rules(record))
        for step in record["steps"]:
            legal = {str(move): move for move in game.view(game.turn).legal}
            assert (step["seat"], step["legal"]) == (str(game.turn), list(legal))
            game.apply(legal[step["move"]])
        assert list(game.finished().scores) == list(record["scores"].values())


def test_every_contract_is_made_and_fails_under_every_set_of_rules(games):
    called = [str(contract) for contract in Contract if contract >= Contract.PROP_AND_COP]
    found = {
        (game["rules"]["all_pass"], game["contract"], game["scores"][game["declarers"][0]] > 0)
        for game in games
        if game["declarers"]
    }
    assert found == set(product(AllPass, called, (True, False)))
    assert {game["rules"]["all_pass"] for game in games if not game["declarers"]} == set(AllPass)
    for rule in HouseRules._fields:
        assert len({game["rules"][rule] for game in games}) > 1


def test_the_rare_cases_are_there(games):
    eldest, proposer, overtricks, shared_losses = set(), set(), set(), 0
    for game in games:
        eldest.update(step["move"] for step in game["steps"] if step["legal"] == ["pass", "accept"])
        *earlier, (last_seat, last_call) = game["calls"]
        if [last_seat, "propose"] in earlier and {call for _, call in earlier} == {"pass", "propose"}:
            proposer.add(last_call)
        tricks = sum(game["tricks"][seat] for seat in game["declarers"])
        if game["rules"]["overtrick"] and tricks > Contract.parse(game["contract"]).tricks > 0:
            overtricks.add(game["contract"])
        if game["contract"] == "general_misere":
            shared_losses += sum(score < 0 for score in game["scores"].values()) > 1
    assert eldest == {"pass", "accept"}
    assert proposer > {"pass"}
    assert overtricks == {"prop_and_cop", "solo", "abundance", "royal_abundance"}
    assert shared_losses


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either a tournament's DIR, or --test-games"),
        (["runs", "--test-games"], "either a tournament's DIR, or --test-games"),
        (["--test-games", "--format", "csv"], "only as jsonl"),
    ],
)
def test_what_cannot_be_written_is_refused(arguments, message):
    assert message in arena_here("export", *arguments, status=2).stderr
