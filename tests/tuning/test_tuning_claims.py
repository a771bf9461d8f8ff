"""`arena tune` claims no more than its games show."""

import json
import re

import pytest

from tests.commands import arena, arena_here
from tests.tuning.test_tuning import QUICK, RASH

RAISES = """
from arena.sdk import Bot, run

class Broken(Bot):
    def call(self, view):
        raise ValueError("not written yet")

    def play(self, view):
        raise ValueError("not written yet")

run(Broken())
"""

pytestmark = pytest.mark.slow


@pytest.fixture
def rash(tmp_path):
    """Of its parameters, only `rashness` does anything."""
    (tmp_path / "rash.py").write_text(RASH.replace('motto=""', "idle=0.25, spare=7.0"))
    return tmp_path / "rash.py"


@pytest.fixture
def broken(tmp_path):
    (tmp_path / "broken.py").write_text(RAISES)
    return tmp_path / "broken.py"


def test_a_companions_faults_are_reported(rash, broken, tmp_path):
    options = "--field", "bold", broken, "novice", *QUICK, "--out", tmp_path / "out"
    done = arena("tune", rash, "--range", "is_shy=false:true", *options, "--json")
    assert "The companion broken faults" in done.stderr
    found = json.loads(done.stdout)
    games = sum(len(json.loads(path.read_text())["pence"]) for path in tmp_path.glob("out/trials/*"))
    assert list(found["companion_faults"]) == ["broken"]
    assert 0.9 * games < found["companion_faults"]["broken"] <= games
    assert (found["faults"], found["unrecorded_games"]) == (0, 0)
    said = arena("resume", tmp_path / "out").stdout
    assert f"The companion broken had {found['companion_faults']['broken']:,} faults" in said


def test_a_comparison_reports_them_too(broken, tmp_path):
    options = "--field", "bold", broken, "novice", "--max-boards", 3, "--out", tmp_path / "out"
    found = json.loads(arena("compare", "steady", "bold", *options, "--json").stdout)
    assert (found["faults"], found["companion_faults"]) == ({"new": 0, "old": 0}, {"broken": 24})
    assert "The companion broken had 24 faults" in arena_here("standings", tmp_path / "out").stderr
    arena_here("publish", tmp_path / "out", "--out", tmp_path / "site")
    assert "The companion broken had 24 faults" in (tmp_path / "site" / "index.html").read_text()


def test_values_that_change_nothing_stay_and_get_no_interval(rash, tmp_path):
    ranges = "rashness=0:1", "idle=0:1", "spare=0:10"
    said = arena("tune", rash, "--range", *ranges, *QUICK, "--out", tmp_path / "out").stdout
    assert "0.00 to 0.00" not in said
    assert re.search(r"idle +0.25 +0.25 .* too few boards", said)
    assert re.search(r"rashness .* yes", said)
    found = json.loads(arena("resume", tmp_path / "out", "--json").stdout)
    assert (found["params"]["idle"], found["params"]["spare"]) == (0.25, 7.0)
    assert found["params"]["rashness"] < 0.3
    too_few = {key: worth["too_few_boards"] for key, worth in found["worths"].items()}
    assert too_few == {"rashness": False, "idle": True, "spare": True}


def test_a_lone_value_that_changes_nothing_stays_too(rash, tmp_path):
    said = arena("tune", rash, "--range", "idle=0:1", *QUICK, "--out", tmp_path / "out").stdout
    assert "0.00 to 0.00" not in said
    assert re.search(r"idle +0.25 +0.25 .* too few boards", said)
