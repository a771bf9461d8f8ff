"""Each starter's own unit test, and the view of a game that it builds from the protocol."""

import json
import re
import shlex
import shutil
from functools import reduce

import pytest
import trio

from arena.bots.building.build import build
from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate
from arena.bots.packaging.starters import STRATEGY_FILES
from arena.bots.running.sandbox.sandbox import Sandbox
from arena.data import games
from arena.rules import SEATS, SUITS, Call
from tests.bots.packaging.starters import every_language, starter
from tests.commands import ROOT
from tests.installing import installed_wheel, run
from tests.villains import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]

# For each language: its unit test, the file that answers, and what to change there to note each
# view's digest.
PROBES = {
    "python": ("python -m unittest", "bot.py", "", ""),
    "node": (
        "npm test",
        "bot.js",
        "return { gameId: decision.gameId, ...choosers[decision.kind](memory.view(decision)) }",
        "const view = memory.view(decision);"
        "return { gameId: view.gameId, ...choosers[view.kind](view), note: digest(view) }",
    ),
    "go": ("go test", "main.go", "\treturn reply\n", "reply.Note = digest(view); return reply\n"),
    "java": (
        "mvn --batch-mode test",
        "src/main/java/bot/Main.java",
        "return switch",
        "if (answer.setNote(Probe.digest(view)) == null) return null; return switch",
    ),
    "rust": (
        'cargo test --release --target-dir "$HOME/target"',
        "src/main.rs",
        "        note,\n",
        "note: strategy::digest(view),\n",
    ),
    "cpp": (
        "make test",
        "main.cpp",
        "  answer.set_game_id",
        "std::string Digest(const View&); answer.set_note(Digest(view)); answer.set_game_id",
    ),
    "shell": ("sh test.sh", "bot.sh", "{game_id}", "{game_id, note: digest}"),
}


def digest(view):
    seat_name = "SEAT_{0.name}".format
    words = [f"CARD_{view.turn_up}"]
    words += [f"{seat_name(seat)}CALL_{call.name}" for seat, call in view.calls]
    words += [f"{seat_name(seat)}CARD_{card}" for seat, card in view.plays]
    for leader, cards, winner in view.tricks:
        words += [seat_name(leader), *(f"CARD_{card}" for card in cards), seat_name(winner)]
    words += [f"{seat_name(seat)}SUIT_{of.name}" for seat in SEATS for of in SUITS if view.is_void(seat, of)]
    words += [*(f"CARD_{card}" for card in view.outstanding), *map(seat_name, view.allies)]
    return str(reduce(lambda total, letter: (total * 31 + letter) % 1_000_003, "".join(words).encode(), 0))


@every_language
def test_a_starters_unit_test_passes_and_its_view_is_the_sdks(shared, language, tmp_path):
    shutil.copytree(starter(shared, language), bot := tmp_path / "bot")
    unit_test, answering, old, new = PROBES[language]
    (bot / answering).write_text((bot / answering).read_text().replace(old, new))
    for probe in (ROOT / "tests/data/view_probes").glob(f"{language}.*"):
        with (bot / (answering if language == "node" else STRATEGY_FILES[language])).open("a") as file:
            file.write(probe.read_text())
    manifest = locate(str(bot)).manifest
    script = f"{shlex.join(manifest.build) or 'true'} && ({unit_test}) > unit-test.txt 2>&1"
    if language == "go":
        script = (
            f"{manifest.build[-1].strip()} && go test > unit-test.txt"  # with the same flags, so it is quick
        )
    (bot / "bot.toml").write_text(
        f"build = {json.dumps(script)}\nrun = {json.dumps(manifest.run)}\nprotocol = '{manifest.protocol}'\n"
        f"whole_game = {json.dumps(manifest.whole_game)}"
    )
    options = "--boards", 24, "--seed", "views", "--rule", "all_pass=most_tricks", "--workers", 1
    run(installed_wheel(shared), "run", bot, "bold", "steady", "random", *options, "--out", tmp_path / "out")

    built = trio.run(build, locate(str(bot)), Sandbox(Limits(), build_network=True))
    assert re.search(
        r"Ran 1 test|pass 1|^PASS|run: 1,|1 passed|^ok|^true", (built / "unit-test.txt").read_text(), re.M
    )
    contracts = set()
    for record in games(tmp_path / "out") if old else ():
        contracts.add(str(record.game.contract))
        notes = {note.move: note.text for note in record.notes}
        for move, (view, choice) in enumerate(record.decisions()):
            is_overwritten = isinstance(choice, Call) and choice is not Call.PASS  # by its own note
            if record.players[view.seat] == "bot" and not is_overwritten:
                assert notes[move] == digest(view), view
    assert not old or {"solo", "prop_and_cop", "misere", "abundance"} <= contracts
