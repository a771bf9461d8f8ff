import pytest

from arena.rules import Call, Contract, IllegalMove, Phase, Seat, Suit
from tests.positions import apply_moves, game_from, legal_text

ABOVE_SOLO = "misere abundance royal_abundance open_misere declared_abundance royal_declared_abundance"


def outcome(game):
    view = game.view(Seat.NORTH)
    return " ".join(str(part) for part in (view.contract, *view.declarers))


@pytest.mark.parametrize(("dealer", "eldest"), ["NE", "ES", "SW", "WN"])
def test_eldest_speaks_first(dealer, eldest):
    assert str(game_from(dealer=dealer).turn) == eldest


def test_the_turn_skips_those_who_have_passed():
    game = game_from("N:pass E:solo S:pass W:misere E:abundance W:pass")
    assert outcome(game) == "abundance E"


def test_the_turn_skips_both_partners():
    assert outcome(game_from("N:propose E:pass S:accept W:pass")) == "prop_and_cop N S"


def test_partners_may_be_neighbours():
    assert outcome(game_from("N:propose E:accept S:pass W:pass")) == "prop_and_cop N E"


@pytest.mark.parametrize(
    ("calls", "legal"),
    [
        ("", f"pass propose solo {ABOVE_SOLO}"),
        ("pass pass pass", f"pass propose solo {ABOVE_SOLO}"),
        ("propose", f"pass accept solo {ABOVE_SOLO}"),
        ("propose accept", f"pass solo {ABOVE_SOLO}"),
        ("solo", f"pass {ABOVE_SOLO}"),
        ("abundance", "pass royal_abundance open_misere declared_abundance royal_declared_abundance"),
        ("declared_abundance", "pass royal_declared_abundance"),
    ],
)
def test_a_call_must_outrank_the_standing_one(calls, legal):
    assert legal_text(game_from(calls)) == legal


def test_an_illegal_call_is_told_the_legal_ones():
    with pytest.raises(IllegalMove, match="E cannot call solo; the legal calls are pass, abundance"):
        game_from("misere solo")


def test_superseded_partners_speak_again_in_turn():
    game = game_from("N:propose E:accept S:solo W:pass N:pass E:misere S:pass")
    assert outcome(game) == "misere E"


def test_an_overcalled_proposal_cannot_be_accepted():
    assert legal_text(game_from("propose solo")) == f"pass {ABOVE_SOLO}"


def test_he_who_cannot_outbid_is_still_asked():
    game = game_from("N:solo E:royal_declared_abundance S:pass W:pass")
    assert (game.turn, legal_text(game)) == (Seat.NORTH, "pass")


def test_eldest_may_accept_after_passing():
    game = game_from("N:pass E:propose S:pass W:pass")
    assert (game.turn, legal_text(game)) == (Seat.NORTH, "pass accept")
    assert outcome(apply_moves(game, "accept")) == "prop_and_cop N E"


@pytest.mark.parametrize("calls", ["pass solo pass pass", "pass propose accept pass"])
def test_eldest_has_no_second_turn_over_anything_else(calls):
    assert game_from(calls).phase is Phase.PLAY


@pytest.mark.parametrize(
    ("calls", "proposer"), [("propose pass pass pass", "N"), ("pass pass pass propose N:pass", "W")]
)
def test_a_proposer_left_alone_may_amend(calls, proposer):
    game = game_from(calls)
    assert (str(game.turn), legal_text(game)) == (proposer, f"pass solo {ABOVE_SOLO}")
    assert outcome(apply_moves(game, "solo")) == f"solo {proposer}"


@pytest.mark.parametrize("calls", ["pass pass pass pass", "propose pass pass pass N:pass"])
def test_a_withdrawn_proposal_is_the_same_as_four_passes(calls):
    game = game_from(calls)
    assert game.is_over
    assert outcome(game) == "passed_out"
    assert (game.finished().scores, game.finished().made) == ((0, 0, 0, 0), None)


@pytest.mark.parametrize("call", ["abundance", "declared_abundance"])
@pytest.mark.parametrize("suit", Suit)
def test_an_abundance_names_any_suit_and_keeps_its_plain_name(call, suit):
    game = game_from(f"pass {call} pass pass", turn_up="H3")
    assert (game.phase, game.turn, legal_text(game)) == (Phase.TRUMPS, Seat.EAST, "S H D C")
    game.apply(suit)
    assert outcome(game) == f"{call} E"
    assert game.view(Seat.WEST).trumps is suit


@pytest.mark.parametrize(
    ("call", "trumps"),
    [
        (Call.SOLO, Suit.HEARTS),
        (Call.MISERE, None),
        (Call.ROYAL_ABUNDANCE, Suit.HEARTS),
        (Call.OPEN_MISERE, None),
        (Call.ROYAL_DECLARED_ABUNDANCE, Suit.HEARTS),
    ],
)
def test_other_contracts_go_straight_to_the_play(call, trumps):
    view = game_from(f"{call} pass pass pass", turn_up="H3").view(Seat.NORTH)
    assert (view.phase, view.contract, view.trumps) == (Phase.PLAY, Contract[call.name], trumps)
