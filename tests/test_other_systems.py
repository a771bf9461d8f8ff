"""Windows and macOS, each by a stand-in: this Linux, without what that system lacks."""

import json
import shutil
import sys

import pytest

from tests.commands import ROOT, arena
from tests.web.serving import enrol, serving

pytestmark = pytest.mark.slow

WINDOWS = [sys.executable, "-X", "warn_default_encoding", ROOT / "tests/data/windows_stand_in.py"]
PRACTICE = """
from arena.sdk.practice import play_boards
from sample_bots.steady import Steady
print(len(play_boards([Steady()] * 4, 3).games))
"""


def test_on_windows_every_command_that_runs_no_bot_works(finished, tmp_path):
    shutil.copytree(finished, tmp_path / "run")
    (tmp_path / "practice.py").write_text(PRACTICE)
    for command, expected in (
        ("new python bot", "strategy"),
        ("standings run", "steady"),
        ("stats run", "steady"),
        ("show run --board 1", "steady"),
        ("review run --board 1", "steady"),
        ("export run --format csv", "steady"),
        ("verify run", "240 games"),
        ("publish run", "index.html"),
        ("competition enrol cup --team Ålesund", "Ålesund,solo"),
        ("competition set cup --deadline 2031-03-28", "2031-03-2"),
        ("competition table cup", "Ålesund"),
        ("competition status cup", "stopped"),
        ("backup cup spare", "whole copy"),
        ("practice.py", "12"),
    ):
        assert expected in arena(*command.split(), command=WINDOWS, cwd=tmp_path).stdout, command
    assert "240" in arena("query", "run", "SELECT count(*) FROM games", command=WINDOWS, cwd=tmp_path).stdout


def test_on_windows_a_bot_can_be_submitted(tmp_path):
    token = enrol(tmp_path / "cup", "Alpha")["Alpha"]
    arena("new", "python", tmp_path / "bot", command=WINDOWS)
    with serving("serve", tmp_path / "cup", "--workers", 1, "--trust-entrants") as server:
        sent = arena(
            "submit", tmp_path / "bot", "--to", server.url, "--token", token, "--json", command=WINDOWS
        )
    assert json.loads(sent.stdout)["status"] == "accepted"


@pytest.mark.parametrize(
    "command",
    [
        "demo",
        "play steady",
        "check steady",
        "run steady bold",
        "compare steady bold",
        "sit",
        "serve cup",
        "cache fill",
    ],
)
def test_on_windows_a_command_that_runs_bots_points_to_wsl(command, tmp_path):
    assert "WSL" in arena(*command.split(), command=WINDOWS, cwd=tmp_path, status=2).stderr
    assert list(tmp_path.iterdir()) == []


MACOS = """
import psutil
from arena.bots.running import threads
threads.HAS_PROC = False
psutil.Process.status = lambda self: psutil.STATUS_RUNNING
from arena.cli import main
main()
"""


def test_on_macos_a_hang_is_told_from_thinking_by_cpu_time_alone(tmp_path):
    def check(delay, status):
        (tmp_path / "bot.py").write_text(
            "import time\nfrom arena.sdk import Bot, run\n"
            "class Slow(Bot):\n    def play(self, view):\n"
            f"        {delay}\n        return view.legal_cards[0]\nrun(Slow())"
        )
        limits = "--limit=idle_seconds=1", "--limit=bank_seconds=60", "--sandbox=off"
        return arena(
            "check", tmp_path / "bot.py", *limits, command=[sys.executable, "-c", MACOS], status=status
        )

    assert "is ready to play" in check("while time.process_time() < 1.6: pass", 0).stdout
    assert "it hung" in check("time.sleep(1000)", 1).stdout
