"""Measures how much better the champion plays than the expert, who stands in for it in imagined games.

Each game is played twice from the same auction: by the champion, and with the expert holding its cards. An
edge is the extra games won, as a share of those that the expert lost by one trick.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from arena.rules import FinishedGame, Game, deal_board, seat_seeds
from arena.sdk import Bot, Call, Card, HouseRules, Seat, View
from sample_bots.bold import Bold
from sample_bots.champion.bot import Champion, expert_scores
from sample_bots.champion.history import History
from sample_bots.champion.stakes import narrow_loss
from sample_bots.champion.styles import shipped_edges, shipped_weights
from sample_bots.champion.table import Reals
from sample_bots.novice import Novice
from sample_bots.steady import Steady
from training.checkpoints import State

# Each count begins with this many narrow losses, so that a rare contract keeps a small edge.
_DOUBT = 20


class _Expert(Champion):
    """It calls as the champion does, but plays its cards without a search."""

    def play(self, view: View) -> Card:
        scores = expert_scores(view, History(view))
        return max(view.legal_cards, key=lambda card: scores[card])


def count_games(state: State, boards: range, seed: int) -> None:
    """Adds to the games saved and the games narrowly lost, by contract and by whether the seat declared."""
    shipped_weights()[:] = state["weights"]
    shipped_edges()[:] = 0  # so that the result does not depend on the last one
    saved, lost = (state.setdefault(name, np.zeros((len(Call), 2))) for name in ("saved", "lost"))
    companies = list(permutations([Steady(), Bold(), Novice()]))
    for board in boards:
        others = companies[board % len(companies)]
        for seat in Seat:
            game, plain = (
                _played([*others[:seat], bot, *others[seat:]], f"edges {seed}", board)
                for bot in (Champion(), _Expert())
            )
            if game.declarers:
                declares = seat in game.declarers
                tricks = sum(plain.tricks_won[declarer] for declarer in plain.declarers)
                part = game.contract, int(declares)
                saved[part] += (game.scores[seat] > 0) - (plain.scores[seat] > 0)
                lost[part] += tricks == narrow_loss(game.contract, declares)


def edges_of(state: State) -> Reals:
    return np.asarray(np.clip(state["saved"] / (state["lost"] + _DOUBT), 0, 1).round(2))


def _played(bots: Sequence[Bot], secret: str, board: int) -> FinishedGame:
    game = Game(deal_board(secret, board), HouseRules(), seat_seeds(secret, board))
    while not game.is_over:
        game.apply(bots[game.turn].decide(game.view(game.turn)))
    return game.finished()
