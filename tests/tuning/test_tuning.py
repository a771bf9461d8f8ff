"""`arena tune`."""

import json
import signal
import tomllib

import numpy as np
import pytest

from arena.bots.packaging.locate import locate
from arena.errors import ArenaError
from arena.tuning.ranges import Range, read_ranges
from arena.tuning.search import search
from tests.commands import arena, arena_here, finish, start_arena, wait_until

QUICK = "--boards", 400, "--seed", "tuning"
# It calls solo whenever its luck is below `rashness`, and cannot start with a `depth` over 5.
RASH = """
from arena.sdk import Call, params, run
from sample_bots.steady import Steady

PARAMS = params(rashness=0.9, depth=2, is_shy=False, motto="")
assert type(PARAMS["depth"]) is int and PARAMS["depth"] <= 5, "too deep"

class Rash(Steady):
    def call(self, view):
        is_rash = view.random() < PARAMS["rashness"] and Call.SOLO in view.legal_calls
        return Call.SOLO if is_rash else super().call(view)

run(Rash())
"""


@pytest.fixture
def rash(tmp_path):
    (tmp_path / "rash.py").write_text(RASH)
    return tmp_path / "rash.py"


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        ([], "'rash' has: rashness, depth, is_shy"),
        (["rashnes=0:1"], "Did you mean 'rashness'"),
        (["rashness=1:0"], "is empty"),
        (["rashness=1:1"], "is empty"),
        (["rashness=0-1"], "KEY=LOW:HIGH"),
        (["rashness=0:inf"], "cannot be inf"),
        (["rashness=-1e308:1e308"], "too wide"),
        (["depth=0.5:3"], "a whole number"),
        (["motto=a:b"], "is text"),
        (["depth=1:2", "depth=1:3"], "two ranges"),
    ],
)
def test_a_bad_range_is_named(rash, texts, said):
    with pytest.raises(ArenaError, match=said):
        read_ranges(texts, locate(str(rash)))


def test_the_search_finds_the_top_through_noise_and_whole_numbers_stay_whole():
    rng, tried = np.random.default_rng(1), []

    def play(generation, number, games):
        tried.extend((values, games) for values in generation)
        luck = rng.normal(0, 50)  # of the deals, which the whole generation shares
        worths = [-((v["x"] - 2.5) ** 2) - (v["n"] - 7) ** 2 / 4 + v["flag"] for v in generation]
        return [worth + luck + rng.normal(0, 6 / games**0.5) for worth in worths]

    ranges = [Range("x", 0.0, 10.0), Range("n", -3, 9), Range("flag", False, True)]
    found = search(ranges, {"x": 99.0, "n": -3, "flag": False}, 150_000, "secret", play)
    assert found == {"x": pytest.approx(2.5, abs=0.3), "n": 7, "flag": True}
    assert {tuple(map(type, values.values())) for values, _ in tried} == {(float, int, bool)}
    assert all(0 <= values["x"] <= 10 and -3 <= values["n"] <= 9 for values, _ in tried)
    assert sum(games for _, games in tried) <= 150_000


@pytest.mark.slow
def test_it_gains_in_spite_of_crashes_and_a_stopped_search_ends_the_same(rash, tmp_path):
    command = "tune", rash, "--range", "rashness=0:1", "depth=1:8", *QUICK, "--limit", "restarts=0"
    done = arena(*command, "--json", "--out", tmp_path / "whole")
    found = json.loads(done.stdout)
    assert "It faults with" in done.stderr
    assert found["params"]["rashness"] < 0.3
    assert found["params"]["depth"] in range(1, 6)
    assert 0 < found["low"] < found["difference"] < found["high"]
    assert found["worths"]["rashness"]["low"] > 0 == found["worths"]["depth"]["difference"]

    stopped = start_arena(*command, "--workers", 1, "--out", out := tmp_path / "stopped")
    kept = wait_until(lambda: {path: path.stat().st_mtime_ns for path in out.glob("trials/*.json")}, 120)
    stopped.send_signal(signal.SIGINT)
    assert "arena resume" in finish(stopped, 130)
    rash.write_text("the author has gone on editing")
    said = arena("resume", out).stdout
    assert tomllib.loads(said.partition("For bot.toml:")[2]) == {"params": found["params"]}
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    assert json.loads(arena("resume", out, "--json").stdout) == found
    assert "already holds a tuning" in arena("run", "bold", "novice", "--out", out, status=2).stderr


@pytest.mark.slow
def test_it_says_when_there_is_no_gain_and_no_stranger_meets_a_deal_twice(rash, tmp_path):
    (watcher := tmp_path / "watcher.py").write_text(
        RASH.replace("class Rash", "seen = set()\n\nclass Rash").replace(
            "        is_rash = ",
            "        if (key := (view.seed, view.call_log)) in seen: return None\n"
            "        seen.add(key)\n        is_rash = False and ",
        )
    )
    # Had the watcher met a deal twice it would have faulted, and the stand-in would have changed the scores.
    said = arena(
        "tune", rash, "--range", "depth=1:2", "--field", watcher, *QUICK, "--out", tmp_path / "out"
    ).stdout
    assert said.startswith("No gain was found.")
    assert "[params]" not in said
    kept = {tuple(json.loads(path.read_text())["pence"]) for path in tmp_path.glob("out/trials/*")}
    assert len(kept) == 8  # four generations, and the test's four legs
    assert "holds a tuning" in arena_here("standings", tmp_path / "out", status=2).stderr
    assert arena("resume", tmp_path / "out").stdout == said
