from collections import Counter

import pytest

from arena.rules import Card, HouseRules, Role, Seat, Suit, View, hand_text, parse_cards, seat_seeds
from tests.positions import apply_moves, game_from, random_steps

N, E, S, W = Seat


def shown(game):
    """For each seat that sees another's hand, whose it sees."""
    seen = {str(seat): "".join(str(other) for other in game.view(seat).shown) for seat in Seat}
    return {seat: others for seat, others in seen.items() if others}


def fresh_view(seed):
    return View(HouseRules(), N, seed, W, Card.H3)


def test_a_view_describes_the_play_so_far():
    view = game_from("pass pass solo pass H6 H2 HA H3 HQ HK C8", turn_up="H3").view(E)
    assert hand_text(view.hand) == "9532.T4.98.AJ32"
    assert view.legal_cards == view.holding(Suit.HEARTS) == parse_cards("H4 HT")
    assert (view.leader, view.trick, view.winning) == (S, parse_cards("HQ HK C8"), (W, Card.HK))
    assert [(trick.leader, trick.winner, trick.card_of(W)) for trick in view.tricks] == [(N, S, Card.H3)]
    assert (view.tricks_won, view.role, view.allies) == ((0, 0, 1, 0), Role.DEFENDER, [N, W])
    assert [card for card in view.outstanding if card.suit is Suit.HEARTS] == parse_cards("H5 H7 H8 H9 HJ")
    assert [(seat, suit) for seat in Seat for suit in Suit if view.is_void(seat, suit)] == [(N, Suit.HEARTS)]


@pytest.mark.parametrize("moves", ["", "abundance pass pass pass", "solo pass pass pass"])
def test_only_the_seat_on_turn_has_legal_moves(moves):
    assert [seat for seat in Seat if game_from(moves).view(seat).legal] == [N]


def test_a_view_does_not_change_as_the_game_goes_on():
    game = game_from("solo pass pass pass")
    view = game.view(N)
    apply_moves(game, "SA S2 SQ S4")
    assert (len(view.hand), view.plays, view.tricks_won) == (13, [], (0, 0, 0, 0))


def test_an_open_misere_is_exposed_once_the_first_trick_is_complete():
    game = game_from("pass open_misere pass pass SA S9 SQ")
    assert shown(game) == {}
    assert shown(apply_moves(game, "S4")) == {"N": "E", "S": "E", "W": "E"}
    assert hand_text(apply_moves(game, "S7 S5").view(S).shown[E]) == "32.T42.98.AJ32"


def test_a_beaten_misere_caller_alone_sees_the_other_hands():
    game = game_from("misere pass pass pass SA S2 SQ")
    assert shown(game) == {}
    assert shown(apply_moves(game, "S4")) == {"N": "ESW"}
    assert hand_text(game.view(N).shown[S]) == "K.AQ975.AQ.QT64"


def test_a_beaten_open_misere_caller_sees_them_too():
    game = game_from("open_misere pass pass pass SA S2 SQ S4")
    assert shown(game) == {"N": "ESW", "E": "N", "S": "N", "W": "N"}


@pytest.mark.parametrize("seed", range(10))
def test_no_other_contract_shows_a_hand(seed):
    for game in random_steps(seed):
        assert not shown(game) or game.view(N).contract.is_misere


def test_spades_north_and_a_pass_are_not_false():
    assert all([Suit.SPADES, N, Card.S2, game_from().view(N).legal_calls[0]])


def test_the_same_view_draws_the_same_numbers():
    first, second = fresh_view(2**53 - 1), fresh_view(2**53 - 1)
    assert [first.random() for _ in range(5)] == [second.random() for _ in range(5)]
    assert first.rng.random() == second.rng.random()


@pytest.mark.parametrize("seed", range(10))
def test_each_decision_of_a_game_draws_afresh(seed):
    views = [game.view(game.turn) for game in random_steps(seed) if not game.is_over]
    assert len({view.random() for view in views}) == len(views)


def test_naming_trumps_and_leading_draw_different_numbers():
    game = game_from("abundance pass pass pass")
    naming, leading = game.view(N), apply_moves(game, "S").view(N)
    assert naming.random() != leading.random()
    assert naming.rng.random() != leading.rng.random()


@pytest.mark.parametrize(
    "seeds",
    [range(4000), range(0, 4000 << 32, 1 << 32), [seat_seeds("fair", board)[0] for board in range(4000)]],
    ids=["low bits", "high bits", "dealt"],
)
def test_pairs_of_draws_are_uniform(seeds):
    views = [fresh_view(seed) for seed in seeds]
    counts = Counter((view.choice(range(5)), view.choice(range(8))) for view in views)
    assert len(counts) == 40
    assert sum((count - 100) ** 2 / 100 for count in counts.values()) < 73  # chi-squared, 39 degrees
