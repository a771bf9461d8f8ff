"""The champion's imagined players, the chances that it gives to their moves, and their training."""

import signal
import subprocess
import sys
from itertools import combinations
from random import Random

import numpy as np
import pytest

from arena.rules import Deal, Game
from arena.rules.masks import cards_in, mask_of
from arena.sdk import Call, Phase, Seat
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.steady import Steady
from tests.commands import ROOT
from tests.processes import start
from tests.sample_bots.games import RULES, after_auction, every_contract, imagined_worlds, new_game, views_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("compiled_champion")]


@pytest.fixture(scope="module")
def scores_of(compiled_champion):
    """What a style's network makes of each legal move of a view, read from the whole hand at once."""
    import numba

    from sample_bots.champion.evidence import sure_cards
    from sample_bots.champion.history import History
    from sample_bots.champion.network import address_of
    from sample_bots.champion.players import WORLD_SIZE, score_calls, usual_card
    from sample_bots.champion.styles import shipped_weights
    from sample_bots.champion.table import table_in

    @numba.njit
    def score(weights, setting, state, plays, world, seat, scores):
        if len(plays):
            usual_card(address_of(weights), table_in(plays, len(plays) - 1), world, scores)
        else:
            score_calls(address_of(weights), world[-1], setting, state, world[seat], scores)

    def scores_of(view, style):
        history, scores, world = History(view), np.empty(52), np.full(WORLD_SIZE, style)
        world[:4] = history.in_order(sure_cards(view))
        plays = history.plays() if view.phase is Phase.PLAY else np.zeros((0, 0), np.int64)
        score(shipped_weights(), history.setting, history.state, plays, world, history.seat, scores)
        return {move: scores[move] for move in view.legal}

    return scores_of


@pytest.mark.parametrize("bot", [Steady(), Bold(), Novice()], ids=["steady", "bold", "novice"])
def test_its_copy_of_a_sample_bot_makes_the_same_moves(scores_of, bot):
    """So a change to a sample bot shows here that the champion must be trained again."""
    from sample_bots.champion.styles import STYLES

    style = [style.caller for style in STYLES].index(type(bot).__name__.lower())
    agrees = {Phase.CALL: [], Phase.PLAY: []}
    for board in range(1, 101):
        for view, move in views_of(new_game(board), [bot] * 4):
            if view.phase in agrees and len(view.legal) > 1:
                scores = scores_of(view, style)
                agrees[view.phase].append(max(scores, key=scores.get) is move)
    assert min(map(np.mean, agrees.values())) > 0.98


def chance_of(view, move, style, scores_of):
    from sample_bots.champion import styles

    is_call = view.phase is Phase.CALL
    sharpness = (styles.CALL_SHARPNESS if is_call else styles.CARD_SHARPNESS)[style]
    odd = (styles.ODD_CALLS if is_call else styles.ODD_CARDS)[style]
    odds = {other: np.exp(sharpness * score) for other, score in scores_of(view, style).items()}
    return odd / len(odds) + (1 - odd) * odds[move] / sum(odds.values())


def deals_that_fit(view):
    """Every way of sharing out the last two cards of each hidden hand."""
    played = [mask_of(card for seat, card in view.plays if seat is other) for other in Seat]
    first, second, third = (seat for seat in Seat if seat is not view.seat)
    for one in map(mask_of, combinations(view.outstanding, 2)):
        for two in map(mask_of, combinations(cards_in(view.outstanding_mask ^ one), 2)):
            left = {view.seat: view.hand_mask, first: one, second: two}
            left[third] = view.outstanding_mask ^ one ^ two
            hands = tuple(played[seat] | left[seat] for seat in Seat)
            if hands[view.dealer] >> view.turn_up & 1:
                yield Deal(view.dealer, view.turn_up, hands)


def exact_chance(deal, seen, scores_of):
    """Plays the game again with these hands, and sums over the companies."""
    from sample_bots.champion.companies import CHANCES, COMPANIES
    from sample_bots.champion.styles import STYLES

    game, fits = Game(deal, RULES), np.ones((4, len(STYLES)))
    for seat, move in (*seen.calls, *seen.plays):
        view = game.view(seat)
        if move not in view.legal:
            return 0.0
        if seat is not seen.seat:
            fits[seat] *= [chance_of(view, move, style, scores_of) for style in range(len(STYLES))]
        game.apply(move)
    others = [(seen.seat + place) % 4 for place in (1, 2, 3)]
    return CHANCES[1] @ fits[others, COMPANIES].prod(axis=1)


def test_it_draws_each_deal_as_often_as_that_explains_the_moves(scores_of):
    from sample_bots.scholar import Scholar

    errors, errors_of_ignoring_the_moves = [], []
    for board in range(1, 25):  # on 6 and 21, swaps of two cards cannot reach every deal
        game = after_auction(board, RULES, [Call.SOLO])
        view, _ = list(views_of(game, [Scholar(), Steady(), Novice(), Scholar()]))[44]
        chances = {deal.masks: exact_chance(deal, view, scores_of) for deal in deals_that_fit(view)}
        hands = imagined_worlds(view, 8000)[0]
        drawn = np.array([(hands == masks).all(axis=1).mean() for masks in chances])
        exact = np.array(list(chances.values())) / sum(chances.values())
        errors.append(np.abs(drawn - exact).sum() / 2)
        errors_of_ignoring_the_moves.append(np.abs((exact > 0) / (exact > 0).sum() - exact).sum() / 2)
    assert np.mean(errors) < 0.03 < 0.15 < np.mean(errors_of_ignoring_the_moves)


@every_contract
def test_an_imagined_game_that_stops_early_pays_as_one_played_to_the_end(rules, calls):
    from sample_bots.champion.auction import STANDING, STATES
    from sample_bots.champion.history import History
    from sample_bots.champion.stakes import payoff_table
    from sample_bots.champion.styles import shipped_weights
    from sample_bots.champion.trials import try_tables

    anyone = Random(1)
    for board in range(1, 21):
        game = after_auction(board, rules, calls)
        while not game.is_over:
            game.apply(anyone.choice(game.view(game.turn).legal))
        history = History(game.view(Seat.NORTH))
        tables, worlds = history.plays(), np.zeros((1, 8), np.int64)
        worlds[0, :4] = history.in_order(game.deal.masks)
        declares = int(Seat.NORTH in game.finished().declarers)
        pence = payoff_table(rules, history.seat)[STATES[history.state, STANDING], declares]
        early, whole = np.empty((2, len(tables), 1), np.int64)
        try_tables(shipped_weights(), tables, worlds, 0, early)
        try_tables(shipped_weights(), tables, worlds, 13, whole)
        assert pence[early].tolist() == pence[whole].tolist()
        # From the last card on, there is nothing to imagine, and the referee's score must come out.
        assert pence[whole[-1, 0]] == game.finished().scores[Seat.NORTH]


def test_at_the_first_call_it_imagines_each_company_as_often_as_it_expects_it():
    from sample_bots.champion.companies import CHANCES, COMPANIES

    view = new_game(1).view(Seat.EAST)
    styles = imagined_worlds(view, 8000)[1][:, [Seat.SOUTH, Seat.WEST, Seat.NORTH]]
    drawn = np.array([(styles == company).all(axis=1).mean() for company in COMPANIES])
    assert np.abs(drawn - CHANCES[0]).sum() / 2 < 0.04


def test_it_expects_like_to_sit_with_like_even_in_one_round_of_worlds():
    from sample_bots.champion.styles import IS_STRANGER

    for board in range(1, 31):
        game = new_game(board)
        strangers = IS_STRANGER[np.delete(imagined_worlds(game.view(game.turn), 96)[1], game.turn, axis=1)]
        assert strangers.all(axis=1).mean() > 0.15
        assert (~strangers).all(axis=1).mean() > 0.25


def test_two_strangers_at_a_table_make_it_expect_a_third():
    from sample_bots.champion.styles import IS_STRANGER, SHARES
    from sample_bots.scholar import Scholar

    shares = []
    for board in range(1, 201):
        view, _ = list(views_of(after_auction(board, RULES, [Call.SOLO]), [Scholar()] * 4))[2]
        strangers = IS_STRANGER[imagined_worlds(view, 100)[1]]
        (unheard,) = set(Seat) - {view.seat, *(seat for seat, _ in view.plays)}
        shares += strangers[np.delete(strangers, unheard, axis=1).all(axis=1), unheard].tolist()
    assert np.mean(shares) > 2 * SHARES[IS_STRANGER].sum()


def test_its_edges_make_only_a_loss_by_one_trick_look_better():
    from sample_bots.champion.stakes import hopeful_payoff_table, payoff_table
    from sample_bots.champion.styles import shipped_edges

    gains = hopeful_payoff_table(RULES, 0) - payoff_table(RULES, 0)
    (defending, declaring), (defenders_edge, declarers_edge) = gains[Call.SOLO], shipped_edges()[Call.SOLO]
    assert (np.flatnonzero(declaring).tolist(), np.flatnonzero(defending).tolist()) == ([4], [5])
    assert (declaring[4], defending[5]) == pytest.approx((36 * declarers_edge, 12 * defenders_edge))
    assert np.argwhere(gains[Call.MISERE]).tolist() == [[0, 0], [1, 1]]


def test_its_training_repeats_and_a_stopped_one_ends_with_the_same_weights(tmp_path):
    from sample_bots.champion.styles import calls_of, cards_of

    def training(name, *options):
        sizes = "--watch", 20_000, "--practice", 4, "--boards", 2, "--checkpoint-every", 2
        options += "--out", tmp_path / f"{name}.npz"
        command = [sys.executable, "-m", "training.champion", tmp_path / name, *sizes, *options]
        return start(
            command, cwd=ROOT / "scripts", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )

    whole, stopped = training("whole"), training("stopped")
    assert any(line.startswith("practice: 2 of 4") for line in stopped.stdout)
    stopped.send_signal(signal.SIGKILL)
    stopped.communicate()
    assert "practice: 2 of 4" not in training("stopped").communicate()[0]
    assert "hours of CPU time" in whole.communicate()[0]
    one, other = (np.load(tmp_path / f"{name}.npz")["weights"] for name in ("whole", "stopped"))
    assert np.array_equal(one, other)
    assert all(one[rows_of(name)].any() for rows_of in (calls_of, cards_of) for name in ("steady", "expert"))
    assert "Give those, or another folder" in training("whole", "--seed", 2).communicate()[0]
