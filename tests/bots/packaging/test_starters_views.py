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
from arena.referee.bot_player import BotPlayer
from arena.referee.conditions import PlayConditions
from arena.rules import SEATS, SUITS, Call
from tests.bots.packaging.starters import every_language, starter
from tests.commands import ROOT
from tests.installing import installed_wheel, run
from tests.referee.legs import offers_to
from tests.villains import logs_of, needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]

# For each language: its unit test, the file that answers, and what to change there to call the probe. That
# notes the view's digest, sends its time and a rule as metrics, and spends all its time if that is short.
PROBES = {
    "python": ("python -m unittest", "bot.py", "run(MyBot())", "pass"),
    "node": ("npm test", "bot.js", "const choice =", "probe(view); const choice ="),
    "go": ("go test", "main.go", "switch view.Kind", "probe(view); switch view.Kind"),
    "java": (
        "mvn --batch-mode test",
        "src/main/java/bot/Main.java",
        "switch (",
        "Probe.probe(view); switch (",
    ),
    "rust": (
        'cargo test --release --target-dir "$HOME/target"',
        "src/main.rs",
        "let choice =",
        "strategy::probe(view); let choice =",
    ),
    "cpp": ("make test", "main.cpp", "switch (", "void Probe(const View&); Probe(view); switch ("),
    "shell": ("sh test.sh", "bot.sh", "    );", ") * probe;"),
}
# A batch of 2,048 is given more time than the bank holds.
SHORT_CLOCK = Limits(bank_seconds=3, decision_seconds=0.002)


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
    if language == "go":  # its imports must be at the top of a file
        shutil.copy(ROOT / "tests/data/view_probes/go_clock.go", bot)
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
    options += "--rule", "solo_stake=9"
    run(installed_wheel(shared), "run", bot, "bold", "steady", "random", *options, "--out", tmp_path / "out")

    built = trio.run(build, locate(str(bot)), Sandbox(Limits(), build_network=True))
    assert re.search(
        r"Ran 1 test|pass 1|^PASS|run: 1,|3 passed|^ok|^true", (built / "unit-test.txt").read_text(), re.M
    )
    contracts = set()
    for record in games(tmp_path / "out"):
        contracts.add(str(record.game.contract))
        notes = {note.move: note.text for note in record.notes}
        for move, (view, choice) in enumerate(record.decisions()):
            is_overwritten = isinstance(choice, Call) and choice is not Call.PASS  # by its own note
            if record.players[view.seat] == "bot" and not is_overwritten:
                assert language == "python" or notes[move] == digest(view), view
                metrics = {metric.name: metric.value for metric in record.metrics if metric.move == move}
                assert metrics == {"seconds": pytest.approx(0.075), "solo_stake": 9}
        assert record.faults == ()
    assert {"solo", "prop_and_cop", "misere", "abundance"} <= contracts
    assert "arena: the metric 'nan' is not kept" in logs_of(tmp_path / "out")

    for batch, decisions in ((1, 200), (2048, 2048)):
        player = BotPlayer(locate(str(bot)), built, PlayConditions(limits=SHORT_CLOCK, sandbox="on"))
        offers = trio.run(offers_to, player, batch, decisions)
        assert 0.001 <= min(offers) <= max(offers) <= 0.002
        assert language == "shell" or player.usage.cpu_seconds > 0.9 * sum(offers)
