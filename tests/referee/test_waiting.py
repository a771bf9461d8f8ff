"""No way of spending time escapes both banks, and none of the machine's is charged to a bot."""

import json
import shutil

import pytest

from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate
from arena.bots.running import usage
from arena.check import conformance
from arena.check.report import has_passed
from arena.records.store import Store
from arena.referee.conditions import PlayConditions
from arena.referee.pace import Pace
from tests.commands import arena, games_of, standings_of
from tests.processes import crowd_the_machine
from tests.referee.legs import Fake, play_leg, real_player
from tests.villains import in_and_out_of_the_sandbox, scripted

TIGHT = {"bank_seconds": 0.5, "decision_seconds": 0}


async def first_fault(folder, sandbox="auto", games=40, **limits):
    """One process plays until it fails, or has played every game."""
    player = await real_player(folder, sandbox, **limits)
    result = await play_leg([player, Fake(), Fake(), Fake()], games, Pace(1), restarts=0)
    return next(
        (f"{fault.kind}: {fault.detail}" for record in result.records for fault in record.faults), None
    )


@pytest.mark.parametrize(("way", "seconds"), [("sleep", 0.3), ("sleep", 0.04), ("doze", 0.3), ("block", 0.3)])
async def test_waiting_runs_out_a_bank(tmp_path, way, seconds):
    fault = await first_fault(scripted(tmp_path, "shirker", way, seconds), **TIGHT)
    assert fault.startswith("timeout: it used up its waiting time")


@pytest.mark.slow
async def test_standing_back_in_the_queue_is_waiting(tmp_path):
    folder = scripted(tmp_path, "shirker", "stand_back", 1)
    await real_player(folder)
    crowd_the_machine(2)
    fault = await first_fault(folder, games=4, **TIGHT)
    assert fault.startswith("timeout: it used up its waiting time")


async def test_an_organiser_can_allow_more_waiting_and_no_more_thinking(tmp_path):
    waiter, thinker = (scripted(tmp_path, "shirker", way, 0.3, name=way) for way in ("sleep", "think"))
    assert await first_fault(waiter, games=4, wait_factor=5, **TIGHT) is None
    assert "CPU time" in await first_fault(thinker, games=4, wait_factor=5, **TIGHT)


@in_and_out_of_the_sandbox
@pytest.mark.parametrize("has_task_clock", [True, False])
async def test_children_that_nobody_waits_for_are_charged(tmp_path, monkeypatch, sandbox, has_task_clock):
    if not has_task_clock:  # as where the system forbids it
        monkeypatch.setattr(usage, "_TASK_CLOCK", bytes([255] * 64))
    folder = scripted(tmp_path, "shirker", "disown", 0.1)
    fault = await first_fault(folder, sandbox, bank_seconds=1, decision_seconds=0, wait_factor=100)
    assert fault.startswith("timeout: it used up its CPU time")


@pytest.mark.slow
@pytest.mark.parametrize(("seconds", "games"), [(0, 300), (0.1, 4)])
async def test_a_crowded_machine_charges_nobody_for_waiting(tmp_path, seconds, games):
    folder = scripted(tmp_path, "shirker", "think", seconds)
    await real_player(folder)
    crowd_the_machine(5)
    assert await first_fault(folder, games=games, bank_seconds=1, decision_seconds=0, wait_factor=0.5) is None


@pytest.mark.slow
def test_a_sleeper_is_timed_out_in_every_leg_and_nobody_else(tmp_path):
    bot, out = scripted(tmp_path, "shirker", "sleep", 9, max_batch=1), tmp_path / "out"
    arena("run", bot, "steady", "bold", "novice", "--boards", 20, "--limit", "bank_seconds=1", "--out", out)
    faults = [
        (game["players"][fault["seat"]], fault["kind"]) for game in games_of(out) for fault in game["faults"]
    ]
    assert faults == [("shirker", "timeout")] * 80
    assert standings_of(out)["shirker"]["disqualified"]


@pytest.mark.slow
def test_a_run_that_was_stored_without_the_limit_goes_on_without_it(tmp_path):
    bot, new, old = scripted(tmp_path, "shirker", "sleep", 0.06), tmp_path / "new", tmp_path / "old"
    limits = ["--limit=bank_seconds=0.3", "--limit=decision_seconds=0", "--limit=disqualify_percent=100"]
    arena(
        "run",
        bot,
        "a=novice",
        "b=novice",
        "c=novice",
        "--boards",
        1,
        "--rule=all_pass=last_trick",
        *limits,
        "--out",
        new,
    )
    with Store.open(shutil.copytree(new, old), write=True) as store:
        settings = json.loads(store.settings_json)
        del settings["limits"]["wait_factor"]
        store.amend(store.name, store.rules, json.dumps(settings))
    arena("extend", old, "--boards", 1)
    games = games_of(old)
    assert {game["board"] for game in games if game["faults"]} == {1}


@pytest.mark.slow
async def test_a_bot_that_uses_most_of_both_banks_passes_the_check_within_its_deadline(tmp_path, monkeypatch):
    limits = Limits(decision_seconds=0.01, bank_seconds=1)
    package = locate(str(scripted(tmp_path, "shirker", "both", 0.005, max_batch=1)))
    check = conformance.Conformance(package, PlayConditions(limits=limits).settled(print), lambda step: None)
    assert has_passed(await check.run())
    assert check.usage.starts <= conformance.MOST_PROCESSES
    assert check.usage.decisions < conformance.MOST_DECISIONS - 2048

    monkeypatch.setattr(conformance, "longest_check", lambda limits: 1)
    check = conformance.Conformance(package, check._conditions, lambda step: None)
    assert "longer than the limits allow" in (await check.run())[-1].detail
