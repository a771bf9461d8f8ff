"""Games in every contract, for the tests of the champion."""

import pytest

from arena.rules import Game, deal_board, seat_seeds
from arena.sdk import AllPass, Call, HouseRules, Phase, Seat

SECRET = "testing the champion"
RULES = HouseRules()
ENDINGS = [(RULES, [Call.PROPOSE, Call.ACCEPT])]
ENDINGS += [(RULES, [call]) for call in Call if call >= Call.SOLO]
ENDINGS += [(HouseRules(all_pass=all_pass), []) for all_pass in (AllPass.MOST_TRICKS, AllPass.LAST_TRICK)]
every_contract = pytest.mark.parametrize(
    ("rules", "calls"), ENDINGS, ids=[str(calls[-1] if calls else rules.all_pass) for rules, calls in ENDINGS]
)


def new_game(board, rules=RULES):
    return Game(deal_board(SECRET, board), rules, seat_seeds(SECRET, board))


def after_auction(board, rules, calls):
    game = new_game(board, rules)
    for call in calls:
        game.apply(call)
    while game.phase is Phase.CALL:
        game.apply(Call.PASS)
    return game


def views_of(game, bots):
    """Plays a game out, and gives each view with the move that it led to."""
    while not game.is_over:
        view = game.view(game.turn)
        move = bots[game.turn].decide(view)
        yield view, move
        game.apply(move)


def imagined_worlds(view, number):
    """Their hands and their styles, each for North, East, South and West."""
    from sample_bots.champion.evidence import Evidence
    from sample_bots.champion.history import History
    from sample_bots.champion.styles import shipped_weights

    history = History(view)
    worlds = Evidence(view, history, shipped_weights()).draw(number)
    columns = [history.from_eldest(seat) for seat in Seat]
    return worlds[:, :4][:, columns], worlds[:, 4:][:, columns]
