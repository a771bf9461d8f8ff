"""The champion: what it may know, what it imagines, and how it calls."""

import sys
from random import Random

import numpy as np
import pytest

from arena.bots.packaging.locate import locate
from arena.rules import Deal, Game, parse_hand
from arena.rules.masks import SUIT_MASKS, cards_in, mask_of
from arena.sdk import AllPass, Call, Card, Contract, HouseRules, Phase, Seat, Suit
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.steady import Steady
from sample_bots.valuation import expected_tricks
from tests.commands import arena, games_of
from tests.sample_bots.games import (
    RULES,
    SECRET,
    after_auction,
    every_contract,
    imagined_worlds,
    new_game,
    views_of,
)
from tests.villains import needs_sandbox

pytestmark = pytest.mark.slow

NORTH, EAST, SOUTH, WEST = Seat


@pytest.fixture(scope="module")
def champion(compiled_champion):
    """Imported late, so that collecting the tests compiles nothing."""
    from sample_bots.champion import Champion

    return Champion()


def imagined_hands(view, number):
    return imagined_worlds(view, number)[0].tolist()


def replayed_with(hands, view):
    """The view's game with other hands. The referee refuses a card that is not held, or that revokes."""
    game = Game(Deal(view.dealer, view.turn_up, tuple(hands)), view.rules, (view.seed,) * 4)
    for _, call in view.calls:
        game.apply(call)
    if game.phase is Phase.TRUMPS and view.phase is Phase.PLAY:
        game.apply(view.trumps)
    for _, card in view.plays:
        game.apply(card)
    return game.view(view.seat)


def eldest_holding(hand, rules=RULES):
    """Spades are turned up."""
    mine = parse_hand(hand)
    rest = [card for card in Card if card not in mine and card is not Card.S2]
    masks = mask_of([Card.S2, *rest[:12]]), mask_of(mine), mask_of(rest[12:25]), mask_of(rest[25:])
    return Game(Deal(NORTH, Card.S2, masks), rules)


@every_contract
def test_it_plays_every_contract_legally_from_every_seat(champion, rules, calls):
    for board in (1, 2):
        game = after_auction(board, rules, calls)
        assert all(move in view.legal for view, move in views_of(game, [champion] * 4))
        assert game.finished().contract is (Contract(calls[-1]) if calls else Contract.GENERAL_MISERE)


@every_contract
def test_every_imagined_deal_would_give_the_same_view(champion, rules, calls):
    anyone = Random(1)
    for board in range(1, 5):
        game = after_auction(board, rules, calls)
        while not game.is_over:
            view = game.view(game.turn)
            for hands in imagined_hands(view, 32)[::8]:
                assert [hand.bit_count() for hand in hands] == [13] * 4
                assert hands[0] | hands[1] | hands[2] | hands[3] == (1 << 52) - 1
                assert hands[view.dealer] >> view.turn_up & 1
                assert replayed_with(hands, view).__getstate__() == view.__getstate__()
            game.apply(anyone.choice(view.legal))


def test_it_learns_from_the_play_who_sits_where_and_what_they_hold(champion):
    from sample_bots.champion.styles import STYLES

    is_novice = np.array([style.player == "novice" for style in STYLES])
    as_novice, placed = [], []
    for board in range(1, 31):
        game = after_auction(board, RULES, [Call.SOLO])
        view, _ = list(views_of(game, [Steady(), Novice(), Steady(), Steady()]))[28]
        if view.seat is not EAST:
            hands, styles = imagined_worlds(view, 200)
            as_novice.append(is_novice[styles[:, EAST]].mean())
            right = np.bitwise_count(hands & game.deal.masks & view.outstanding_mask).sum(axis=1)
            placed.append(right.mean() / view.outstanding_mask.bit_count())
    assert np.mean(as_novice) > 0.8
    assert np.mean(placed) > 0.55


def test_the_hidden_cards_make_no_difference_to_its_move(champion):
    game, changed = new_game(3), 0
    for view, move in views_of(game, [champion] * 4):
        hands = imagined_hands(view, 1)[0]
        changed += tuple(hands) != game.deal.masks
        assert champion.decide(replayed_with(hands, view)) is move
    assert changed > 30


def test_its_moves_repeat_in_any_order_and_when_asked_twice(champion):
    decided = [pair for board in (4, 5) for pair in views_of(new_game(board), [champion] * 4)]
    views, moves = zip(*reversed(decided), strict=True)
    assert type(champion)().decide_batch(views) == list(moves)


def test_a_call_says_something_about_the_hand(champion):
    def eldests_tricks(call):
        game = new_game(1)
        game.apply(call)
        hands = [world[EAST] for world in imagined_hands(game.view(SOUTH), 400)]
        holdings = [[cards_in(hand & SUIT_MASKS[suit]) for suit in Suit] for hand in hands]
        return sum(expected_tricks(holding, game.deal.turn_up.suit) for holding in holdings) / len(hands)

    assert eldests_tricks(Call.PASS) + 0.5 < eldests_tricks(Call.PROPOSE) < eldests_tricks(Call.SOLO) - 0.5


@pytest.mark.parametrize(
    ("hand", "call", "note"),
    [
        ("AKQJT9876.A.AK.A", Call.DECLARED_ABUNDANCE, "expects +108.0d"),
        (".5432.6432.75432", Call.OPEN_MISERE, "expects +72.0d"),
    ],
)
def test_it_calls_a_certainty_and_notes_its_worth(champion, hand, call, note):
    view = eldest_holding(hand).view(EAST)
    assert (champion.call(view), view.note) == (call, note)


def test_it_draws_trumps_in_a_declared_abundance(champion):
    game = eldest_holding("AKQJT9876.A.AK.A")
    cards = [move for view, move in views_of(game, [champion] * 4) if view.seat is EAST][-13:]
    assert [card.suit for card in cards[:9]] == [Suit.SPADES] * 9
    assert (game.finished().contract, game.finished().scores[EAST]) == (Contract.DECLARED_ABUNDANCE, 108)


def test_it_names_the_trumps_that_make_its_abundance(champion):
    game = eldest_holding("A3.A.KQJT9876.A2")
    for call in (Call.ABUNDANCE, Call.PASS, Call.PASS, Call.PASS):
        game.apply(call)
    assert champion.decide(game.view(EAST)) is Suit.DIAMONDS


def test_a_high_solo_stake_makes_a_solo_of_an_abundance(champion):
    hand = "AKQJT98.AK3.A3.3"
    assert champion.call(eldest_holding(hand).view(EAST)) in (Call.ABUNDANCE, Call.ROYAL_ABUNDANCE)
    assert champion.call(eldest_holding(hand, HouseRules(solo_stake=24)).view(EAST)) is Call.SOLO


def first_calls(champion, rules):
    games = [new_game(board, rules) for board in range(1, 61)]
    return [champion.call(game.view(game.turn)) for game in games]


def test_dear_undertricks_make_it_call_less(champion):
    usual, careful = first_calls(champion, RULES), first_calls(champion, HouseRules(undertrick=60))
    assert careful.count(Call.PASS) > usual.count(Call.PASS)


def test_a_general_misere_makes_it_dearer_to_pass_with_high_cards(champion):
    def expected_pence(rules):
        game = eldest_holding("K9.KQ85.KJ97.QJ8", rules)
        for call in (Call.PROPOSE, Call.PASS, Call.PASS, Call.PASS):
            game.apply(call)
        view = game.view(EAST)
        champion.call(view)
        return float(view.note.removeprefix("expects ").removesuffix("d"))

    assert expected_pence(HouseRules(all_pass=AllPass.MOST_TRICKS)) < expected_pence(RULES)


def test_it_outscores_steady_with_the_same_cards(champion):
    def total(bot):
        pence = 0
        for board in range(1, 61):
            game = new_game(board)
            list(views_of(game, [bot, Bold(), Steady(), Novice()]))
            pence += game.finished().scores[NORTH]
        return pence

    assert total(champion) > total(Steady()) + 60


def test_only_its_own_package_carries_its_files():
    assert (locate("champion").folder / "sample_bots/champion/weights.npz").is_file()
    assert not (locate("steady").folder / "sample_bots/champion").exists()


def test_without_numba_entering_it_says_what_to_install(tmp_path):
    script = "import sys; sys.modules['numba'] = None; from arena.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script]
    done = arena("run", "champion", "steady", "--out", tmp_path / "out", status=2, command=command)
    assert "pip install '.[solver]'" in done.stderr
    assert not (tmp_path / "out").exists()


@needs_sandbox
def test_in_the_sandbox_it_makes_the_same_moves_without_a_fault(champion, tmp_path):
    options = "--boards", 2, "--seed", SECRET, "--workers", 1, "--sandbox", "on", "--out", tmp_path / "out"
    # Built as a server builds it, so that the tests of look-alikes find it ready.
    arena("run", "champion", "steady", "bold", "novice", "--no-build-network", *options)
    bots = {"champion": champion, "steady": Steady(), "bold": Bold(), "novice": Novice()}
    records = games_of(tmp_path / "out")
    assert len(records) == 8
    for record in records:
        game = new_game(record["board"])
        list(views_of(game, [bots[record["players"][seat]] for seat in "NESW"]))
        assert record["faults"] == []
        assert record["calls"] == [[str(seat), str(call)] for seat, call in game.finished().calls]
        assert record["plays"] == [str(card) for _, card in game.finished().plays]
