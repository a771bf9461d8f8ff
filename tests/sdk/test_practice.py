import copy
import math
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

from arena.data import games
from arena.rules import SEATS, Call, Card, Contract, HouseRules, Seat
from arena.sdk import Bot, run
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


def test_moves_are_made_all_or_not_at_all():
    table = fosters_solo()
    with pytest.raises(IllegalMove):
        table.step(Card.DT, Card.CA)
    assert table.view().plays == []


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_is_a_table_of_its_own(copied):
    table = fosters_solo()
    game = copied(table).play([Steady()] * 4)
    assert copied(table.view()).hand == game.deal.hand(Seat.NORTH)
    assert table.play([Steady()] * 4) == game


def test_rules_given_as_text_mean_what_they_say():
    table = Table.from_seed(rules=HouseRules(all_pass="redeal"))
    assert table.play([Bot()] * 4).contract is Contract.PASSED_OUT
    with pytest.raises(ValueError, match="Did you mean 'last_trick'"):
        Table.from_seed(rules=HouseRules(all_pass="last trick"))
    with pytest.raises(TypeError, match="must be a HouseRules"):
        Table.from_seed(rules={"unit": 3})


def test_plain_values_do_for_seeds_boards_seats_and_the_turn_up():
    assert Table.from_seed(42, np.int64(3)).game.deal == Table.from_seed("42", 3).game.deal
    assert play_boards([Steady()] * 4, 1, seed=42) == play_boards([Steady()] * 4, 1, seed="42")
    assert Table.from_hands(HANDS, "H3").game.deal == fosters_solo().game.deal
    assert fosters_solo().view(0).allies == [Seat.EAST, Seat.WEST]


def test_what_is_not_a_bot_is_refused_before_it_dials():
    with pytest.raises(TypeError, match=r"write Steady\(\)"):
        run(Steady)
    with pytest.raises(TypeError, match="must extend"):
        run(object())


def test_results_have_intervals_and_paired_differences_and_still_unpack_as_two():
    results = play_boards([Steady(), Novice(), Steady(), Novice()], 60)
    means, games = results
    assert all(low < mean < high for mean, (low, high) in zip(means, results.intervals, strict=True))
    gap = results.difference(0, 1)
    assert gap.mean == pytest.approx(means[0] - means[1])
    assert gap.low < gap.mean < gap.high
    assert play_boards([Steady()] * 4, 3).difference(0, 1) == (0, 0, 0)  # the luck of the cards cancels
    assert play_boards([Steady()] * 4, 1).intervals[0] == (-math.inf, math.inf)
    assert len(games) == 240
