"""The test of legs, on a real bot that remembers boards and on bots that cannot."""

import json

import pytest

from tests.commands import arena, arena_here
from tests.villains import needs_sandbox, scripted

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("sandbox", "suspects"), [("off", ["rememberer"]), pytest.param("on", [], marks=needs_sandbox)]
)
def test_a_bot_that_remembers_boards_is_found_and_nobody_else(tmp_path, sandbox, suspects):
    bot, out = scripted(tmp_path, "rememberer", tmp_path if sandbox == "off" else "/tmp"), tmp_path / "out"
    options = ["--boards", 400, "--seed", "legs", "--workers", 1, "--sandbox", sandbox, "--out", out]
    arena("run", bot, "steady", "bold", "novice", *options)
    found = json.loads(arena_here("stats", out, "--json").stdout)["later_legs"]
    assert (found["tests"], [lead["bot"] for lead in found["leads"]]) == (8, suspects)
    assert ("rememberer does better in a board's later legs" in arena_here("stats", out).stdout) == bool(
        suspects
    )


def test_the_schedules_habit_of_who_deals_first_makes_no_lead(tmp_path):
    arena(
        "run", "steady", "bold", "novice", "random", "--boards", 20_000, "--seed", "legs", "--out", tmp_path
    )
    assert json.loads(arena_here("stats", tmp_path, "--json").stdout)["later_legs"] == {
        "tests": 8,
        "leads": [],
    }
