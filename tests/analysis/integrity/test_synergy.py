"""Pair synergy, on real games with and without a plot."""

import json

import pytest

from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.random import Random
from sample_bots.steady import Steady
from scripts.benchmarks.played import play_boards, write_store
from tests.analysis.integrity.plots import throwing
from tests.commands import arena_here

pytestmark = pytest.mark.slow

NAMES = ["one", "two", "bold", "novice", "random", "steady"]


def synergy(folder, entrants, meddle=None):
    bots = [Steady(), Steady(), Bold(), Novice(), Random(), Steady()][:entrants]
    write_store(folder, NAMES[:entrants], play_boards(bots, 100 * entrants, "synergy", meddle), "synergy")
    return json.loads(arena_here("stats", folder, "--json").stdout)["synergy"]


@pytest.mark.parametrize("entrants", [4, 6])
def test_a_pair_that_throws_games_to_each_other_is_found_and_nobody_else(tmp_path, entrants):
    found = synergy(tmp_path, entrants, throwing({1, 2}))
    assert {(lead["defender"], lead["caller"]) for lead in found["soft_defences"]} == {
        ("one", "two"),
        ("two", "one"),
    }
    assert all(set(lead["bots"]) == {"one", "two"} for lead in found["leads"])
    assert "not verdicts" in arena_here("stats", tmp_path).stdout
    own = arena_here("stats", tmp_path, "one").stdout
    assert "one defends softly against two" in own
    assert "Later legs" not in own


def test_a_bot_that_feeds_another_is_found(tmp_path):
    found = synergy(tmp_path, 6, throwing({2}))
    assert [(lead["defender"], lead["caller"]) for lead in found["soft_defences"]] == [("two", "one")]


@pytest.mark.parametrize("entrants", [4, 6])
def test_it_is_quiet_on_the_sample_bots(tmp_path, entrants):
    found = synergy(tmp_path, entrants)
    assert found["tests"] >= 12
    assert found["leads"] == found["soft_defences"] == []
    assert "Nothing unusual" in arena_here("stats", tmp_path).stdout
    assert "Pair synergy" not in arena_here("stats", tmp_path, "one").stdout
