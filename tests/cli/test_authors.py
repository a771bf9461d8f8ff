"""`arena check`, `arena new`, attaching, and notes."""

import json
import os
import re
import subprocess
import sys

import pytest

from arena.rules import AllPass
from tests.commands import ARENA, arena, arena_here, games_of, start_arena, wait_until
from tests.processes import cpu_seconds, marked, new_marker
from tests.villains import STDIO_BOT, logs_of, villain


def report(bot, status=0):
    return json.loads(arena("check", bot, "--json", status=status).stdout)


@pytest.mark.slow
def test_a_sound_bot_passes_every_step():
    found = report("novice")
    assert (found["name"], found["passed"]) == ("novice", True)
    assert {step["mark"] for step in found["steps"]} == {"ok"}
    assert [step["name"] for step in found["steps"]] == [
        *("Build", "Start and handshake", "Every kind of call", "Every contract", "A large batch"),
        "Calling",
        *(f"All pass: {rule}" for rule in AllPass),
        *("A restart", "Same view, same answer", "Thinking time", "Memory"),
    ]


@pytest.mark.slow
def test_answers_that_vary_are_a_warning(tmp_path):
    found = report(villain(tmp_path, "--whim"))
    assert found["passed"]
    (warning,) = [step for step in found["steps"] if step["mark"] != "ok"]
    assert (warning["name"], warning["mark"]) == ("Same view, same answer", "warning")
    assert re.fullmatch(r"Answers: +(\S+), then (?!\1$)\S+", warning["evidence"][-1])


@pytest.mark.slow
def test_a_bot_whose_calls_are_never_reached_is_warned(tmp_path):
    (tmp_path / "bidder.py").write_text(
        "from arena.sdk import Bot, Call, run\n"
        "class Bidder(Bot):\n"
        "    def bid(self, view): return Call.SOLO\n"
        "    def play(self, view): return view.legal_cards[0]\n"
        "run(Bidder())\n"
    )
    (warning,) = [step for step in report(tmp_path / "bidder.py")["steps"] if step["mark"] != "ok"]
    assert (warning["name"], warning["mark"]) == ("Calling", "warning")
    assert "the method that makes calls is `call`" in warning["detail"]


def test_a_failure_shows_the_position_the_answer_and_what_was_legal(tmp_path):
    done = arena("check", villain(tmp_path, "--revoke=all", "--note=a cunning plan"), status=1)
    assert "failed the check at: Every kind of call" in done.stderr
    shown = dict(re.findall(r"^ +([\w ]+): +(.+)$", done.stdout, re.M))
    (hand,) = [shown[seat] for seat in ("North", "East", "South", "West") if seat in shown]
    held = {suit + rank for suit, ranks in re.findall(r"([♠♥♦♣])([^♠♥♦♣]+)", hand) for rank in ranks.split()}
    legal = set(shown["Legal"].split(", "))
    assert legal < held
    assert shown["Answer"] in held - legal
    assert shown["Note"] == "a cunning plan"


def test_a_failure_shows_what_the_bot_printed(tmp_path):
    found = report(villain(tmp_path, "--exception=0"), status=1)
    assert not found["passed"]
    assert [step["mark"] for step in found["steps"]] == ["ok", "ok", "failed"]
    assert "  | RuntimeError: a villain's exception" in found["steps"][-1]["evidence"]


def test_a_bot_that_is_never_run_is_told_so(tmp_path):
    (tmp_path / "idle.py").write_text("from arena.sdk import Bot")
    assert "must end with run(" in arena("check", tmp_path / "idle.py", status=1).stdout


def test_a_note_may_be_any_object(tmp_path):
    (tmp_path / "noter.py").write_text(
        "import numpy\n"
        "from arena.sdk import Bot, run\n"
        "class Noter(Bot):\n"
        "    def decide(self, view):\n"
        "        view.note = numpy.arange(3)\n"
        "        return view.legal[0]\n"
        "run(Noter())\n"
    )
    assert "[0 1 2]" in arena("play", tmp_path / "noter.py").stdout


@pytest.mark.slow
def test_a_check_that_is_terminated_takes_its_spinning_bot_with_it(tmp_path):
    marker = new_marker()
    check = start_arena("check", villain(tmp_path, "--spin=all", marker=marker), "--limit=bank_seconds=100")
    try:
        assert any("Start and handshake" in line for line in check.stdout)
        wait_until(lambda: any(cpu_seconds(process) > 1 for process in marked(marker)))
        check.terminate()
        errors = check.communicate(timeout=30)[1]
    finally:
        check.kill()
    assert (check.returncode, "Traceback" in errors) == (130, False)
    wait_until(lambda: not marked(marker))


def test_another_version_of_the_protocol_is_named_with_its_remedy(tmp_path):
    step = report(villain(tmp_path, "--version=2"), status=1)["steps"][-1]
    assert step["name"] == "Start and handshake"
    assert re.search("speaks protocol version 2.*speaks version 1.*Generate its code", step["detail"])


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ('run = "x"\nbiuld = "make"', "line 2, key 'biuld'.*Did you mean 'build'"),
        ("run = 5", "line 1, key 'run'.*a list of words"),
        ('name = "x"', "no key 'run'.*a list of words"),
    ],
)
def test_a_bad_manifest_is_named_with_its_remedy(tmp_path, manifest, words):
    (tmp_path / "bot.toml").write_text(manifest)
    assert re.search(words, " ".join(arena("check", tmp_path, status=2).stderr.split()))


def test_a_new_bot_overwrites_nothing(tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    for target in (tmp_path, tmp_path / "bot.py"):
        assert "new or empty folder" in " ".join(arena_here("new", "python", target, status=2).stderr.split())
    assert "Did you mean 'python'" in arena_here("new", "pyhton", tmp_path / "new", status=2).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("bot.py", "mine")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [[sys.executable, "-m", "sample_bots.steady"], [*ARENA, "bridge", "--", sys.executable, STDIO_BOT]],
    ids=["grpc", "stdio"],
)
def test_a_bot_attaches_over_loopback_only_with_the_token(command):
    with start_arena("play", "--attach", "--port", 0, "--seed", "s") as table:
        try:
            invitation = next(line for line in table.stderr if "ARENA_TOKEN=" in line)
            seat = os.environ | dict(word.split("=") for word in invitation.split())
            assert seat["ARENA_ADDRESS"].startswith("127.0.0.1:")
            options = {"capture_output": True, "text": True, "timeout": 60}
            stranger = subprocess.run(command, env=seat | {"ARENA_TOKEN": "wrong"}, **options)
            assert stranger.returncode == 1
            assert "not this seat's ARENA_TOKEN" in stranger.stderr
            author = subprocess.run(command, env=seat, **options)
            assert (author.returncode, author.stderr) == (0, "")
            shown, _ = table.communicate(timeout=60)
        finally:
            table.kill()
    assert table.returncode == 0
    assert "attached" in shown
    assert "fault" not in shown.lower()


@pytest.mark.slow
def test_a_note_is_stored_with_the_game_and_never_sent_to_a_rival(tmp_path):
    note, out = "expects 5.4 tricks", tmp_path / "out"
    bots = villain(tmp_path, f"--note={note}", name="talker"), villain(tmp_path, "--eavesdrop", name="spy")
    arena("run", *bots, "novice", "random", "--boards", 1, "--seed", "s", "--workers", 1, "--out", out)
    for game in games_of(out):
        assert {(game["players"][n["seat"]], n["text"]) for n in game["notes"]} == {("talker", note)}
    heard = b"".join(map(bytes.fromhex, re.findall(r"^heard (\w+)$", logs_of(out), re.M)))
    assert heard
    assert note.encode() not in heard
