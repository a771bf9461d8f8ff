"""A bot's numbers and its time, in every command that gives them."""

import json
from collections import defaultdict
from statistics import mean

import pytest

from arena.data import games
from arena.rules import Phase
from tests.commands import arena, arena_here
from tests.villains import logs_of

pytestmark = pytest.mark.slow

COUNTER = """
from arena.sdk import Call, run
from sample_bots.steady import Steady

class Counter(Steady):
    def decide(self, view):
        view.metrics["choices"] = len(view.legal)
        view.metrics["ms"] = 1000 * view.seconds
        view.metrics["huge"] = 1.7e308
        view.metrics["ratio"] = float("nan")
        view.note = f"move {view.move_number}"
        if Call.ABUNDANCE in view.legal_calls and view.seed % 3 == 0:
            return Call.ABUNDANCE
        return super().decide(view)

run(Counter())
"""
KINDS = {Phase.CALL: "call", Phase.TRUMPS: "trumps", Phase.PLAY: "card"}
WARNING = "the metric 'ratio' is not kept when its value is not a finite number"


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("metrics")
    (folder / "counter.py").write_text(COUNTER)
    options = "--boards", 4, "--seed", "metrics", "--limit", "decision_seconds=0.04", "--workers", 1
    arena("run", folder / "counter.py", "bold", "novice", "random", *options, "--out", folder / "out")
    arena_here("export", folder / "out", "--out", folder / "games.jsonl")
    return folder


def decisions_in(source):
    for record in games(source):
        for move, (view, choice) in enumerate(record.decisions()):
            if record.players[view.seat] == "counter":
                yield record, move, view, choice


def stats_in(source, bot="counter"):
    return json.loads(arena_here("stats", source, bot, "--json").stdout)["bots"][0]


def test_each_is_stored_with_its_move(counted):
    sql = (
        "SELECT board, leg, move, seat, bot, kind, value FROM metrics WHERE name = 'choices' ORDER BY 1, 2, 3"
    )
    rows = arena_here("query", counted / "out", sql, "--format", "csv").stdout.split()[1:]
    assert rows == [
        f"{record.board},{record.leg},{move},{view.seat},counter,{KINDS[view.phase]},{len(view.legal)}.0"
        for record, move, view, _ in decisions_in(counted / "out")
    ]
    stored = list(games(counted / "out"))
    assert [record.metrics for record in games(counted / "games.jsonl")] == [r.metrics for r in stored]
    assert {metric.name for record in stored for metric in record.metrics} == {"choices", "ms", "huge"}
    assert not any(record.faults for record in stored)


@pytest.mark.parametrize("source", ["out", "games.jsonl"])
def test_stats_sums_them_up_by_kind_of_decision(counted, source):
    choices = defaultdict(list)
    for _, _, view, _ in decisions_in(counted / "out"):
        choices[KINDS[view.phase]].append(len(view.legal))
    assert choices.keys() == {"call", "trumps", "card"}
    found = {(row.pop("name"), row.pop("kind")): row for row in stats_in(counted / source)["metrics"]}
    for kind, values in choices.items():
        sums = {"decisions": len(values), "least": min(values), "most": max(values), "total": sum(values)}
        assert found["choices", kind] == sums | {"mean": pytest.approx(mean(values))}
    assert (found["huge", "card"]["mean"], found["huge", "card"]["total"]) == (pytest.approx(1.7e308), None)
    assert stats_in(counted / source, "bold")["metrics"] == []
    table = " ".join(arena_here("stats", counted / source).stdout.split())
    assert f"ms card {len(choices['card'])} 30 30 30 {30 * len(choices['card']):,}" in table


def test_stats_gives_the_share_of_the_runs_own_allowance(counted):
    found = stats_in(counted / "out")
    used = found["thinking"]
    assert found["share_of_time"] == pytest.approx(used["cpu_seconds"] / used["decisions"] / 0.04)
    assert stats_in(counted / "games.jsonl")["share_of_time"] is None


def test_show_prints_them(counted):
    record, _, view, _ = next(decisions_in(counted / "out"))
    shown = arena_here("show", counted / "out", "--board", record.board, "--leg", record.leg).stdout
    assert f"{view.seat} counts: choices = {len(view.legal)}, huge = 1.7e+308, ms = 30" in shown


def test_the_author_is_told_of_one_that_is_dropped(counted):
    assert f"arena: {WARNING}" in logs_of(counted / "out")
    steps = json.loads(arena("check", counted / "counter.py", "--json").stdout)["steps"]
    assert [(step["name"], step["detail"]) for step in steps if step["mark"] != "ok"] == [
        ("Metrics", WARNING)
    ]
    assert next(step for step in steps if step["name"] == "Thinking time")["detail"].endswith("%)")


def test_ask_takes_a_moment_of_a_recorded_game_and_the_runs_limits(counted):
    record, move, view, choice = next(
        entry for entry in decisions_in(counted / "out") if entry[0].leg == 2 and entry[1] > 20
    )
    where = counted / "counter.py", counted / "out", "--board", record.board, "--leg", 2, "--move", move
    found = json.loads(arena("ask", *where, "--json").stdout)
    assert (found["seat"], found["choice"]) == (str(view.seat), str(choice))
    assert (found["note"], found["decision"]["seed"]) == (f"move {view.move_number}", view.seed)
    assert found["metrics"] == {"choices": len(view.legal), "huge": 1.7e308, "ms": 30}

    done = arena("ask", *where, "--limit", "decision_seconds=0.2")
    assert f"(move {view.move_number}), by counter\nChooses:" in done.stdout
    assert "ms = 150\nCPU time:" in done.stdout
    assert WARNING in done.stderr


def test_a_gauntlets_metrics_go_with_its_games_into_a_comparison(counted, tmp_path):
    field = "--field", "steady", "bold", "novice"
    arena("run", counted / "counter.py", "random", *field, "--boards", 4, "--out", tmp_path / "league")
    pair = [f"{tmp_path / 'league'}:{name}" for name in ("counter", "random")]
    arena("compare", *pair, "--max-boards", 4, "--out", tmp_path / "c")
    first = [record.metrics for record in games(tmp_path / "league") if record.arm == 0]
    assert [record.metrics for record in games(tmp_path / "c") if record.arm == 0] == first
    assert all(first)
