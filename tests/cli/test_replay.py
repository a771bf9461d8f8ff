import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from arena.data import examples
from arena.records.store import Store
from sample_bots.novice import Novice
from tests.commands import arena, start_arena
from tests.records.books import BOOK_GAMES
from tests.rough import FORMULA, NOTE, SPELLED, on_a_terminal, read_log, widest
from tests.villains import villain

pytestmark = pytest.mark.slow
FOSTERS_SOUTH = "--board", 1, "--seat", "S"
DYING = """
import os
from arena.sdk import run
from sample_bots.novice import Novice
class Dying(Novice):
    def play(self, view):
        return super().play(view) if len(view.hand) > 9 else os._exit(3)
run(Dying())
"""


def differences(shown):
    return [int(count) for count in re.findall(r"differently in (\d+) of", shown)]


def test_the_same_bot_chooses_the_same_even_by_chance(rough, rough_log):
    for source in rough, rough_log:
        assert differences(arena("replay", source, "random", "--board", 3, "--leg", 1).stdout) == [0]


def test_another_bot_differs_in_each_leg(rough):
    shown = on_a_terminal("replay", rough, "novice", "--board", 3, "--as", "random")
    assert len(differences(shown)) == 4
    assert sum(differences(shown)) == shown.count("Recorded:") > 0
    assert widest(shown) <= 80


def test_a_bot_that_did_not_play_takes_every_seat_with_or_without_json(rough):
    command = "replay", rough, "novice", "--board", 1, "--leg", 2
    as_text, as_json = arena(*command), arena(*command, "--json")
    assert len(differences(as_text.stdout)) == json.loads(as_json.stdout)["games"] == 4
    for done in as_text, as_json:
        assert "novice did not sit there, so it is asked about every seat" in done.stderr


def test_a_player_who_did_not_sit_there_is_refused_alike_with_or_without_json(rough, rough_log):
    south = read_log(rough_log)[0]["players"]["S"]
    command = "replay", rough, "novice", "--board", 1, "--leg", 0, "--seat", "N", "--as", south
    said = arena(*command, status=2).stderr
    assert f"'{south}' did not sit there" in said
    assert arena(*command, "--json", status=2).stderr == said


def test_the_new_bot_of_a_comparison_finds_its_seats_with_or_without_json(tmp_path):
    arena("compare", "bold", "bold", "--field", "novice", "--max-boards", 1, "--out", tmp_path)
    command = "replay", tmp_path, "bold", "--board", 1, "--leg", 0
    assert differences(arena(*command).stdout) == [0]
    assert json.loads(arena(*command, "--json").stdout)["games"] == 1


def test_notes_and_the_stand_ins_moves_are_marked(rough, rough_log, tmp_path):
    game = next(game for game in read_log(rough_log) if game["faults"])
    bot = villain(tmp_path, f"--note={NOTE}", "--revoke=0")
    shown = on_a_terminal(
        "replay", rough, bot, "--board", game["board"], "--leg", game["leg"], "--as", FORMULA
    )
    assert "by the stand-in" in shown
    assert f"which is illegal ({SPELLED})" in shown


def test_the_tournaments_clocks_are_off(tmp_path, finished):
    with Store.open(shutil.copytree(finished, tmp_path / "out"), write=True) as store:
        store.amend(store.name, store.rules, '{"limits": {"idle_seconds": 1}}')
    bot = villain(tmp_path, "--late=0")  # sleeps for five seconds
    shown = arena("replay", tmp_path / "out", bot, "--leg", 0, *FOSTERS_SOUTH).stdout
    assert re.search(r"of [1-9]\d* decisions?\.", shown)


def test_a_crash_is_told_apart_from_a_difference(tmp_path):
    shown = arena("replay", BOOK_GAMES, villain(tmp_path, "--die=0"), *FOSTERS_SOUTH).stdout
    assert re.search("no answer, since .* 3", shown)
    assert "in 0 of 0 decisions, and then fails." in shown


def test_an_attached_bot_that_dies_can_attach_again():
    with start_arena("replay", BOOK_GAMES, "--attach", "--port", 0, *FOSTERS_SOUTH) as replay:
        try:
            for command, status in (["-c", DYING], 3), (["-m", "sample_bots.novice"], 0):
                invitation = next(line for line in replay.stderr if "ARENA_TOKEN=" in line)
                env = os.environ | dict(word.split("=") for word in invitation.split())
                assert subprocess.run([sys.executable, *command], env=env, timeout=60).returncode == status
            shown, _ = replay.communicate(timeout=60)
        finally:
            replay.kill()
    assert shown == arena("replay", BOOK_GAMES, "novice", *FOSTERS_SOUTH).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--board", 1], "name the bot to ask"),
        (["--attach"], "choose a game with --board"),
        (["--attach", "--board", 1], f"one of these players: {FORMULA}, bold, random, steady."),
    ],
)
def test_what_is_lacking_is_named(rough, options, message):
    assert message in arena("replay", rough, *options, status=2).stderr


@pytest.mark.slow
def test_a_whole_run_is_replayed_and_its_differences_are_counted(finished):
    own = json.loads(arena("replay", finished, "random", "--json").stdout)
    assert (own["games"], own["differences"], own["unanswered"]) == (240, [], 0)

    found = json.loads(arena("replay", finished, "novice", "--as", "bold", "--json").stdout)
    choices = [(view, move) for view, move, _ in examples(finished, "bold", forced=False)]
    differed = sum(Novice().decide(view) is not move for view, move in choices)
    assert found["calls"]["asked"] + found["cards"]["asked"] == len(choices)
    assert sum(row["times"] for row in found["differences"]) == differed > 0

    said = arena("replay", finished, "other=steady", "--param", "other.solo_tricks=9").stdout
    assert "other went over 960 hands" in said
    assert re.search(r"bold +called solo where other proposed", said)
    edited = arena("replay", finished, "steady", "--param", "steady.solo_tricks=9").stdout
    assert re.search(r"steady +called solo where steady \(now\) proposed", edited)
    assert "Now:" in arena(*shlex.split(said.rpartition("See one: arena ")[2])).stdout


@pytest.mark.slow
def test_a_second_opinion_has_no_hindsight_and_outlives_a_crash(finished, tmp_path):
    (bot := tmp_path / "wary.py").write_text(
        "from arena.sdk import *\nfrom sample_bots.novice import Novice\nseen = set()\n"
        "class Wary(Novice):\n"
        "    def decide(self, view):\n"
        "        dealt = {*view.hand, *(card for seat, card in view.plays if seat is view.seat)}\n"
        "        seen.add((view.dealer, view.turn_up, view.seat, *sorted(dealt)))\n"
        "        assert len({known[2] for known in seen}) == 1, 'two seats'\n"
        "        return super().decide(view)\n"
        "run(Wary())"
    )
    assert json.loads(arena("replay", finished, bot, "--board", 3, "--json").stdout)["unanswered"] == 0
    assert "no legal answer" in arena("replay", finished, bot, "--as", "bold").stderr
