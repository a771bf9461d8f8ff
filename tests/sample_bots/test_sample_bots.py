"""The sample bots, played in-process: their maxims, their calls and their order of strength."""

from collections.abc import Sequence
from statistics import mean, stdev

import pytest

from arena.rules import FinishedGame, Game, deal_board, parse_cards, parse_hand, seat_seeds
from arena.rules.masks import SUIT_MASKS, mask_of
from arena.sdk import AllPass, Bot, Call, Card, Contract, HouseRules, Phase, Seat, Suit, View
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.random import Random
from sample_bots.steady import Steady

SECRET = "sample bots"
DEFAULT_RULES = HouseRules()
NORTH, EAST, SOUTH, WEST = Seat


def play_board(bots: Sequence[Bot], board: int, rules: HouseRules = DEFAULT_RULES) -> FinishedGame:
    game = Game(deal_board(SECRET, board), rules, seat_seeds(SECRET, board))
    while not game.is_over:
        game.apply(bots[game.turn].decide(game.view(game.turn)))
    return game.finished()


def duplicate_scores(bots: list[Bot], board: int, rules: HouseRules = DEFAULT_RULES) -> list[int]:
    """Each bot's total over the four rotations of a board."""
    games = [play_board(bots[shift:] + bots[:shift], board, rules) for shift in range(4)]
    return [sum(game.scores[index - shift] for shift, game in enumerate(games)) for index in range(4)]


def is_clearly_positive(margins: Sequence[int]) -> bool:
    return bool(mean(margins) > 3 * stdev(margins) / len(margins) ** 0.5)


def south_holding(hand: str) -> View:
    """Spades are turned up."""
    view = View(DEFAULT_RULES, SOUTH, seed=0, dealer=EAST, turn_up=Card.S2)
    view.hand_mask = mask_of(parse_hand(hand))
    return view


def south_to_call(hand: str, lowest: Call = Call.PROPOSE) -> View:
    view = south_holding(hand)
    view.legal_mask = mask_of({Call.PASS, lowest, *(call for call in Call if call >= max(lowest, Call.SOLO))})
    return view


def south_to_play(hand: str, trick: str, contract: Contract, *declarers: Seat) -> View:
    """South's turn in the first trick, after the cards in `trick`."""
    view = south_holding(hand)
    cards = parse_cards(trick)
    view.phase = Phase.PLAY
    view.contract = contract
    view.declarers_mask = mask_of(declarers)
    view.trumps = Suit.SPADES if contract.tricks else None
    view.play_log = bytes((SOUTH - len(cards) + index) % 4 << 6 | card for index, card in enumerate(cards))
    view.legal_mask = (view.hand_mask & SUIT_MASKS[cards[0].suit] if cards else 0) or view.hand_mask
    return view


@pytest.mark.parametrize(
    ("hand", "call"),
    [
        ("J74.Q86.J975.Q98", Call.PASS),
        ("A974.A86.K97.K98", Call.PROPOSE),
        ("AKJ74.A86.K97.98", Call.SOLO),
        ("753.8642.952.J42", Call.MISERE),
        ("4.AKQJ974.AK7.98", Call.ABUNDANCE),
        ("AKQJ974.4.AK7.98", Call.ROYAL_ABUNDANCE),
        ("643.7532.642.532", Call.OPEN_MISERE),
        ("A.AKQJT974.AK.AK", Call.DECLARED_ABUNDANCE),
        ("AKQJT974.A.AK.AK", Call.ROYAL_DECLARED_ABUNDANCE),
    ],
)
def test_steady_makes_the_call_that_its_hand_is_worth(hand: str, call: Call) -> None:
    assert Steady().call(south_to_call(hand)) is call


def test_steady_accepts_on_less_than_it_would_propose_on() -> None:
    hand = "A74.A86.K975.K98"
    assert Steady().call(south_to_call(hand)) is Call.PASS
    assert Steady().call(south_to_call(hand, lowest=Call.ACCEPT)) is Call.ACCEPT


def test_steady_amends_a_strong_proposal_to_a_solo_and_drops_a_weak_one() -> None:
    strong, weak = "AK74.A86.K97.Q98", "A974.A86.K97.K98"
    assert Steady().call(south_to_call(strong)) is Call.PROPOSE
    assert Steady().call(south_to_call(strong, lowest=Call.SOLO)) is Call.SOLO
    assert Steady().call(south_to_call(weak, lowest=Call.SOLO)) is Call.PASS


def test_steady_names_the_weaker_of_two_long_suits() -> None:
    assert Steady().name_trumps(south_holding("AKQJ93.KQJT94.A.")) is Suit.HEARTS


@pytest.mark.parametrize(
    ("hand", "trick", "caller", "card"),
    [
        pytest.param("AKJ74.A86.K97.98", "", SOUTH, "SA", id="the caller draws trumps"),
        pytest.param("74.A86.J975.Q986", "", NORTH, "HA", id="a defender cashes a master"),
        pytest.param("743.K8653.J97.98", "", WEST, "H3", id="leads from a king through the caller"),
        pytest.param("743.K8653.J97.98", "", EAST, "D7", id="but not up to him"),
        pytest.param("743.K86.J975.Q98", "H4", WEST, "H6", id="second hand low"),
        pytest.param("743.K86.J975.Q98", "H4 H5", WEST, "HK", id="third hand high"),
        pytest.param("743.AQ6.J975.Q98", "H4 H5 HJ", EAST, "HQ", id="last hand wins cheaply"),
        pytest.param("743.AQ6.J975.Q98", "H4 HJ H5", WEST, "H6", id="does not overtake an ally"),
        pytest.param("743..J9753.Q9865", "HA H5", WEST, "D3", id="does not ruff an ally's master"),
        pytest.param("743..J9753.Q9865", "HA H5", NORTH, "S3", id="ruffs the caller's master"),
    ],
)
def test_steady_plays_a_solo_by_the_maxims(hand: str, trick: str, caller: Seat, card: str) -> None:
    assert Steady().play(south_to_play(hand, trick, Contract.SOLO, caller)) is Card.parse(card)


@pytest.mark.parametrize(
    ("hand", "trick", "caller", "card"),
    [
        pytest.param("753.J842.952.J64", "HT", SOUTH, "H8", id="the caller ducks as high as he can"),
        pytest.param("76543..K.8765432", "HT", SOUTH, "DK", id="the caller throws his worst card"),
        pytest.param("753.K842.952.J64", "H3 H9", EAST, "H8", id="a defender stays under the caller"),
        pytest.param("753.K842.952.J64", "H9 H3", EAST, "HK", id="and plays high once he has escaped"),
    ],
)
def test_steady_plays_a_misere_by_the_maxims(hand: str, trick: str, caller: Seat, card: str) -> None:
    assert Steady().play(south_to_play(hand, trick, Contract.MISERE, caller)) is Card.parse(card)


def test_steady_attacks_the_weak_suit_of_an_open_misere() -> None:
    view = south_to_play("AK3.AK3.KQ5.AKQJ", "", Contract.OPEN_MISERE, WEST)
    view.shown_masks = (0, 0, 0, mask_of(parse_hand("7654.6542.8.5432")))
    assert Steady().play(view) is Card.D5


@pytest.mark.parametrize(("all_pass", "card"), [(AllPass.MOST_TRICKS, "H8"), (AllPass.LAST_TRICK, "HA")])
def test_steady_ducks_in_a_general_misere_unless_only_the_last_trick_counts(
    all_pass: AllPass, card: str
) -> None:
    view = south_to_play("753.A842.952.J64", "HT", Contract.GENERAL_MISERE)
    view.rules = HouseRules(all_pass=all_pass)
    assert Steady().play(view) is Card.parse(card)


class Insistent(Steady):
    """Makes one call whatever it holds, so that the rare contracts are played too."""

    def __init__(self, favourite: Call) -> None:
        self.favourite = favourite

    def call(self, view: View) -> Call:
        return self.favourite if self.favourite in view.legal_calls else Call.PASS


@pytest.mark.parametrize("all_pass", AllPass)
def test_every_move_is_legal_in_every_contract(all_pass: AllPass) -> None:
    rules = HouseRules(all_pass=all_pass)
    contracts = {
        play_board([Insistent(call), Steady(), Bold(), Novice()], board, rules).contract
        for call in Call
        for board in range(1, 81)
    }
    assert contracts >= {contract for contract in Contract if contract >= Contract.PROP_AND_COP}


@pytest.mark.parametrize("all_pass", [AllPass.MOST_TRICKS, AllPass.LAST_TRICK])
def test_steady_wins_at_general_misere(all_pass: AllPass) -> None:
    class SilentNovice(Novice):
        def call(self, view: View) -> Call:
            return Call.PASS

    bots: list[Bot] = [Insistent(Call.PASS), SilentNovice(), SilentNovice(), SilentNovice()]
    rules = HouseRules(all_pass=all_pass)
    assert is_clearly_positive([duplicate_scores(bots, board, rules)[0] for board in range(1, 61)])


def test_a_table_of_steady_passes_out_under_a_third_of_its_boards() -> None:
    contracts = [play_board([Steady()] * 4, board).contract for board in range(1, 401)]
    assert contracts.count(Contract.PASSED_OUT) < len(contracts) / 3


def test_steady_beats_novice_and_novice_beats_random() -> None:
    boards = [duplicate_scores([Steady(), Bold(), Novice(), Random()], board) for board in range(1, 301)]
    assert is_clearly_positive([steady - novice for steady, _, novice, _ in boards])
    assert is_clearly_positive([novice - random for _, _, novice, random in boards])


def test_steady_beats_bold() -> None:
    boards = [duplicate_scores([Steady(), Bold(), Steady(), Bold()], board) for board in range(1, 201)]
    assert is_clearly_positive([scores[0] + scores[2] for scores in boards])
