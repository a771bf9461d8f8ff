import pytest

from arena.rules import AllPass, Card, Contract, IllegalMove, Seat
from tests.positions import ONE_SUIT_EACH, apply_moves, game_from, legal_text, play_out

SOLO = "pass pass solo pass"


@pytest.mark.parametrize(
    ("calls", "leader"),
    [
        ("solo pass", "N"),
        ("misere pass", "N"),
        ("abundance pass S", "N"),
        ("royal_abundance pass", "N"),
        ("open_misere pass", "N"),
        ("declared_abundance pass S", "S"),
        ("royal_declared_abundance pass", "S"),
    ],
)
def test_eldest_leads_except_to_a_declared_abundance(calls, leader):
    assert str(game_from(f"pass pass {calls}").turn) == leader


def test_a_player_who_can_follow_suit_must():
    game = game_from(f"{SOLO} DT")
    assert legal_text(game) == "D8 D9"
    with pytest.raises(IllegalMove, match="E revokes with CA: diamonds were led, and E holds D8 D9"):
        game.apply(Card.CA)


def test_a_player_who_cannot_follow_may_play_anything():
    game = game_from(f"{SOLO} H6 H2 HA H3 HQ H8")
    assert game.view(Seat.NORTH).legal_cards == game.view(Seat.NORTH).hand


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (f"{SOLO} SK", "N does not hold SK"),
        (f"{SOLO} SA S2 SQ S4 SA", "N does not hold SA"),
        (f"{SOLO} pass", "N must choose a card"),
        ("SA", "N must choose a call"),
        ("abundance pass pass pass SA", "N must choose a suit"),
        ("pass pass pass pass SA", "SA comes after the game is over"),
    ],
)
def test_a_move_that_cannot_stand_says_why(moves, message):
    with pytest.raises(IllegalMove, match=message):
        game_from(moves)


def test_the_highest_card_of_the_suit_led_wins_and_leads():
    assert game_from(f"{SOLO} DT D8 DQ DK", turn_up="H3").turn is Seat.WEST


def test_a_discard_never_wins():
    assert game_from("pass misere pass pass S2 HA DA CA", ONE_SUIT_EACH).turn is Seat.NORTH


def test_the_lowest_trump_beats_an_ace():
    assert game_from(f"{SOLO} SA HA DA C2", ONE_SUIT_EACH).turn is Seat.WEST


def test_a_higher_trump_overruffs():
    hands = "AKQJT98765432... .AKQJT9876543..3 ..AKQJT9876543.4 .2.2.AKQJT987652"
    assert game_from(f"{SOLO} SA C3 C4 C2", hands, turn_up="C2").turn is Seat.SOUTH


@pytest.mark.parametrize("calls", [SOLO, "pass pass pass solo", "royal_abundance", "propose accept"])
def test_a_contract_already_won_or_lost_is_played_to_the_end(calls):
    assert play_out(game_from(calls, ONE_SUIT_EACH)).tricks_won == (0, 0, 0, 13)


@pytest.mark.parametrize(("call", "score"), [("misere", -36), ("open_misere", -72)])
def test_a_misere_ends_once_the_trick_that_the_caller_wins_is_played_out(call, score):
    game = game_from(f"{call} pass pass pass SA S2 SQ")
    assert not game.is_over
    finished = apply_moves(game, "S4").finished()
    assert (finished.made, finished.tricks_won, finished.scores[0]) == (False, (1, 0, 0, 0), score)


def test_a_misere_that_is_made_lasts_thirteen_tricks():
    finished = play_out(game_from("pass misere", ONE_SUIT_EACH))
    assert (finished.made, len(finished.tricks), finished.scores) == (True, 13, (-12, 36, -12, -12))


@pytest.mark.parametrize("calls", ["declared_abundance pass pass pass H", "royal_declared_abundance"])
def test_a_declared_abundance_ends_with_the_trick_that_it_loses(calls):
    finished = play_out(game_from(calls, ONE_SUIT_EACH))
    assert (len(finished.plays), finished.scores) == (4, (-108, 36, 36, 36))


def test_a_declared_abundance_is_made_with_every_trick():
    finished = play_out(game_from("declared_abundance pass pass pass S", ONE_SUIT_EACH))
    assert (finished.tricks_won, finished.scores) == ((13, 0, 0, 0), (108, -36, -36, -36))


@pytest.mark.parametrize("all_pass", [AllPass.MOST_TRICKS, AllPass.LAST_TRICK])
def test_a_general_misere_has_thirteen_tricks_and_neither_trumps_nor_declarers(all_pass):
    finished = play_out(game_from("", ONE_SUIT_EACH, all_pass=all_pass))
    assert (finished.contract, finished.trumps, finished.declarers) == (Contract.GENERAL_MISERE, None, ())
    assert (finished.tricks_won, finished.scores) == ((13, 0, 0, 0), (-18, 6, 6, 6))


def test_an_unfinished_game_has_no_result():
    with pytest.raises(ValueError, match="not over"):
        game_from(SOLO).finished()
