import re
import subprocess
import sys

import pytest

from arena.data import games
from arena.rules import SEATS, Call, Card, Contract, HouseRules, Seat
from arena.sdk import Bot
from arena.sdk.practice import IllegalMove, Table, play_boards
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.random import Random
from sample_bots.steady import Steady
from tests.commands import ROOT, standings_of

HANDS = ["AJ87.6.T7653.K98", "9532.T42.98.AJ32", "KQ.AQ975.AQ.QT64", "T64.KJ83.KJ42.75"]


def fosters_solo(**rules):
    table = Table.from_hands(HANDS, Card.H3, HouseRules(**rules))
    table.step(Call.PASS, Call.PASS, Call.SOLO, Call.PASS)
    return table


@pytest.mark.slow
def test_practice_plays_the_games_of_a_tournament_with_the_same_seed(finished):
    results = play_boards([Steady(), Bold(), Novice(), Random()], 60, "fixture")
    assert results.games == [record.game for record in games(finished)]
    standings = standings_of(finished)
    scores = [standings[name]["score"] for name in ("steady", "bold", "novice", "random")]
    assert results.means == pytest.approx(scores, abs=0.01)
    assert Table.from_seed("fixture", 7).play([Steady(), Bold(), Novice(), Random()]) == results.games[24]


def test_a_game_goes_one_step_at_a_time():
    table = fosters_solo(solo_stake=12)
    assert (table.turn, table.view().contract, table.payoffs) == (Seat.NORTH, Contract.SOLO, (0, 0, 0, 0))
    table.step(Card.DT)
    assert table.legal == [Card.D8, Card.D9]
    assert table.view(Seat.SOUTH).legal == []
    with pytest.raises(IllegalMove, match="E revokes with CA"):
        table.step(Card.CA)
    while not table.is_over:
        table.step(table.legal[0])
    assert sorted(map(abs, table.payoffs)) == [12, 12, 12, 36]


def test_every_seat_hears_the_end():
    heard = []

    class Listener(Steady):
        def game_over(self, view):
            heard.append((view.seat, view.scores))

    game = fosters_solo().play([Listener()] * 4)
    assert heard == [(seat, game.scores) for seat in SEATS]


def test_a_bot_that_takes_only_batches_can_practise():
    class Batcher(Bot):
        def decide_batch(self, views):
            return [view.legal[0] for view in views]

    assert len(fosters_solo().play([Batcher()] * 4).plays) == 52


def test_a_bots_errors_reach_its_author():
    class Revoker(Steady):
        def play(self, view):
            return view.hand[0]

    class Forgetful(Steady):
        def play(self, view):
            pass

    with pytest.raises(IllegalMove, match=r"Revoker: . revokes with .*holding") as raised:
        play_boards([Revoker(), Steady(), Bold(), Bold()], 5)
    assert re.fullmatch(r"This was board \d, leg \d, of the seed 'practice'.", raised.value.__notes__[0])
    with pytest.raises(IllegalMove, match="Forgetful: N gives no move"):
        fosters_solo().play([Forgetful()] * 4)
    with pytest.raises(NotImplementedError):
        fosters_solo().play([Bot()] * 4)


def test_an_impossible_table_is_refused():
    with pytest.raises(ValueError, match="SA is dealt twice"):
        Table.from_hands([HANDS[0], "A532.T42.98.AJ32", *HANDS[2:]], Card.H3)
    with pytest.raises(ValueError, match="4 bots, not 2"):
        play_boards([Steady(), Bold()], 1)
    with pytest.raises(TypeError, match=r"write Steady\(\)"):
        play_boards([Steady] * 4, 1)


def test_the_manuals_example_runs_without_grpc(tmp_path):
    manual = (ROOT / "docs" / "writing-a-bot.md").read_text(encoding="utf-8")
    bot, practice = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[:2]
    (tmp_path / "mybot.py").write_text(bot)
    script = practice + "import sys; print('grpc' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.endswith("False\n"), done.stderr
