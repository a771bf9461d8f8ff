"""Random games, checked against a naive referee that knows only words."""

import pytest

from arena.rules import CARDS, SUITS, Call, Contract, Game, IllegalMove, Phase, Seat
from tests.positions import game_from, random_game, random_steps

LADDER = [
    *("solo", "misere", "abundance", "royal_abundance", "open_misere"),
    *("declared_abundance", "royal_declared_abundance"),
]


def naive_auction(eldest, calls):
    """The next speaker and his calls, or the declarers and the contract, from pairs of seat and word."""
    bids = [(seat, call) for seat, call in calls if call != "pass"]
    standing = bids[-1][1] if bids else None
    holders = {seat for seat, _ in bids[-2 if standing == "accept" else -1 :]}
    passes = [seat for seat, call in calls if call == "pass"]
    start = calls[-1][0] + 1 if calls else eldest
    for seat in [(start + step) % 4 for step in range(4)]:
        if seat not in passes and seat not in holders:
            higher = LADDER[LADDER.index(standing) + 1 :] if standing in LADDER else LADDER
            return seat, {"pass", *higher, *{None: ["propose"], "propose": ["accept"]}.get(standing, [])}
    if standing == "propose":
        (proposer,) = holders
        if proposer != eldest and passes.count(eldest) == 1:
            return eldest, {"pass", "accept"}
        return (proposer, {"pass", *LADDER}) if proposer not in passes else (set(), None)
    return holders, standing


def naive_turn(deal, all_pass, moves):
    """Whose turn it is and what he may do, or `None` when the game is over."""
    eldest = (deal.dealer + 1) % 4
    declarers, contract = naive_auction(eldest, [(seat, word) for seat, word in moves if len(word) > 2])
    if isinstance(contract, set):
        return declarers, contract
    if contract is None and all_pass == "redeal":
        return None
    trumps = None if contract in (None, "misere", "open_misere") else str(deal.turn_up)[0]
    if contract in ("abundance", "declared_abundance"):
        trumps = next((word for _, word in moves if len(word) == 1), None)
        if trumps is None:
            return min(declarers), set("SHDC")
    declared = "declared" in str(contract)
    turn, trick = min(declarers) if declared else eldest, []
    plays = [(seat, word) for seat, word in moves if len(word) == 2]
    for seat, card in plays:
        trick.append((seat, card))
        turn = (seat + 1) % 4
        if len(trick) == 4:
            strengths = [
                (c[0] == trumps, c[0] == trick[0][1][0], "23456789TJQKA".index(c[1])) for _, c in trick
            ]
            turn, trick = trick[strengths.index(max(strengths))][0], []
            if (declared and turn not in declarers) or ("misere" in str(contract) and turn in declarers):
                return None
    hand = {str(card) for card in deal.hand(turn)} - {card for _, card in plays}
    following = {card for card in hand if trick and card[0] == trick[0][1][0]}
    return (turn, following or hand) if hand else None


def state(game):
    return game.turn, game.moves_made, [game.view(seat).__getstate__() for seat in Seat]


def test_every_possible_auction_agrees_with_the_naive_referee():
    waiting, finished = [[]], 0
    start = game_from()
    while waiting:
        calls = waiting.pop()
        game = Game(start.deal, start.rules)
        for call in calls:
            game.apply(call)
        view = game.view(game.turn)
        who, what = naive_auction(0, [(seat, str(call)) for seat, call in view.calls])
        if game.phase is Phase.CALL:
            assert (game.turn, {str(call) for call in view.legal}) == (who, what), calls
            waiting += [[*calls, call] for call in view.legal]
        else:
            contract = {None: "passed_out", "accept": "prop_and_cop"}.get(what, what)
            assert (set(view.declarers), str(view.contract)) == (who, contract), calls
            finished += 1
    assert finished > 1000


@pytest.mark.parametrize("seed", range(40))
def test_only_legal_moves_stand_and_the_rest_change_nothing(seed):
    moves = [(seat, str(move)) for seat, move in random_game(seed).moves]
    for index, game in enumerate(random_steps(seed)):
        assert game.moves_made == index
        expected = naive_turn(game.deal, game.rules.all_pass, moves[:index])
        assert game.is_over == (expected is None)
        turn, legal = expected or (game.turn, set())
        assert (game.turn, {str(move) for move in game.view(game.turn).legal}) == (turn, legal)
        before = state(game)
        for move in (*Call, *SUITS, *CARDS, 0, "pass", None):
            if str(move) not in legal or isinstance(move, str):
                with pytest.raises(IllegalMove):
                    game.apply(move)
        assert state(game) == before


@pytest.mark.parametrize("contract", Contract, ids=str)
def test_scores_sum_to_zero_and_a_fault_always_costs_a_unit(contract):
    for seed in range(40):
        finished = random_game(seed, contract)
        assert finished.contract is contract
        assert sum(finished.scores) == 0
        assert all(finished.penalty_for(seat) <= -finished.rules.unit for seat in Seat)
        winners = [trick.winner for trick in finished.tricks]
        assert finished.tricks_won == tuple(winners.count(seat) for seat in Seat)
        assert all((finished.scores[seat] > 0) == finished.made for seat in finished.declarers)
        if contract is Contract.GENERAL_MISERE and finished.rules.all_pass == "last_trick":
            assert finished.scores[winners[-1]] == -3 * finished.rules.unit


@pytest.mark.parametrize("seed", range(20))
def test_a_finished_game_replays_from_its_moves(seed):
    finished = random_game(seed)
    game = Game(finished.deal, finished.rules)
    for seat, move in finished.moves:
        assert game.turn is seat
        game.apply(move)
    assert game.finished() == finished
