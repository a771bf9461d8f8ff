import pytest

from arena.rules import Phase
from arena.rules.stand_in import stand_in_move
from tests.positions import game_from, random_steps

SOLO = "pass pass solo pass"


def choice(moves):
    game = game_from(moves, turn_up="H3")
    return str(stand_in_move(game.view(game.turn)))


@pytest.mark.parametrize("calls", ["", "propose", "pass propose pass pass", "propose pass pass pass"])
def test_the_stand_in_passes(calls):
    assert choice(calls) == "pass"


@pytest.mark.parametrize(
    ("calls", "suit"),
    [("abundance pass pass pass", "D"), ("pass abundance pass pass", "S"), ("pass pass pass abundance", "H")],
)
def test_it_names_its_longest_suit_with_ties_in_the_order_shdc(calls, suit):
    assert choice(calls) == suit


@pytest.mark.parametrize(
    ("moves", "card"),
    [
        pytest.param(SOLO, "SA", id="cashes a master"),
        pytest.param(f"{SOLO} DT D8", "DQ", id="wins cheaply"),
        pytest.param(f"{SOLO} DT D8 DA", "D2", id="plays low when beaten"),
        pytest.param(f"{SOLO} C8", "C2", id="does not overtake an ally"),
        pytest.param(f"{SOLO} DT D8 DA D2 DQ DK D3 D9 DJ D5 S2", "H5", id="ruffs low"),
        pytest.param("pass misere pass pass S8", "S5", id="ducks with its highest loser"),
        pytest.param("pass pass pass misere C8 C2 C4", "C7", id="sheds a high card under a winner"),
        pytest.param("pass misere pass pass D3 D9 DQ", "DJ", id="stays under in defence"),
        pytest.param("misere pass pass pass", "D3", id="leads low in a misere"),
    ],
)
def test_it_plays_for_its_side(moves, card):
    assert choice(moves) == card


@pytest.mark.parametrize("seed", range(30))
def test_its_move_is_always_legal(seed):
    for game in random_steps(seed):
        view = game.view(game.turn)
        assert view.phase is Phase.OVER or any(stand_in_move(view) is move for move in view.legal)
