"""Measures how much better the champion plays than its play-outs suppose, for each part in a contract.

Each game is played twice from the same auction: by the champion, and with `steady` holding its cards. An edge
is the extra games won, as a share of those that `steady` lost by one trick.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path

from arena.rules import FinishedGame, Game, deal_board, seat_seeds
from arena.sdk import Bot, HouseRules, Move, Phase, Seat
from sample_bots.bold import Bold
from sample_bots.champion import Champion
from sample_bots.champion.stakes import EDGES, EDGES_FILE, a_trick_better, part_name, payoff_table
from sample_bots.novice import Novice
from sample_bots.steady import Steady

SECRET = "training the champion"
RULES = HouseRules()
# Each part begins with this many games in which a trick was missed, so that a rare one keeps a small edge.
DOUBT = 20


def play(bots: Sequence[Bot], board: int, auction: Sequence[Move] = ()) -> tuple[FinishedGame, list[Move]]:
    """The game, and its moves before the first lead."""
    game, moves = Game(deal_board(SECRET, board), RULES, seat_seeds(SECRET, board)), list(auction)
    for move in auction:
        game.apply(move)
    while not game.is_over:
        move = bots[game.turn].decide(game.view(game.turn))
        if game.phase is not Phase.PLAY:
            moves.append(move)
        game.apply(move)
    return game.finished(), moves


def trials(boards: int) -> Iterator[tuple[Seat, FinishedGame, FinishedGame]]:
    champion, steady = Champion(), Steady()
    orders = list(permutations([steady, Bold(), Novice()]))
    for board in range(1, boards + 1):
        others = orders[board % len(orders)]
        for seat in Seat:
            game, auction = play([*others[:seat], champion, *others[seat:]], board)
            if game.declarers:
                yield seat, game, play([*others[:seat], steady, *others[seat:]], board, auction)[0]


def measure(boards: int) -> dict[str, float]:
    gained: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    for seat, game, plain in trials(boards):
        declares = seat in game.declarers
        if declares and game.contract.is_misere:
            continue  # it ends at the first trick taken, so a near miss cannot be told from a hopeless call
        part = part_name(game.contract, declares)
        tricks = sum(plain.tricks_won[declarer] for declarer in plain.declarers)
        payoffs = payoff_table(RULES, int(seat))[game.contract, int(declares)]
        # Without overtricks, a game is simply won or lost.
        gained[part] += (game.scores[seat] > 0) - (plain.scores[seat] > 0)
        missed[part] += int(payoffs[a_trick_better(game.contract, declares, tricks)] > payoffs[tricks])
    return {part: round(min(1, max(0, gained[part] / (missed[part] + DOUBT))), 2) for part in sorted(gained)}


def main() -> None:
    parser = argparse.ArgumentParser("scripts/train-champion", description=__doc__)
    parser.add_argument("--boards", type=int, default=1000, help="each is played from all four seats")
    parser.add_argument("--out", type=Path, default=EDGES_FILE)
    options = parser.parse_args()
    if options.boards < 1:
        parser.error("--boards must be at least 1")
    EDGES.clear()  # so that the result does not depend on the last one
    text = json.dumps(measure(options.boards), indent=2)
    options.out.write_text(text + "\n")
    print(text)


if __name__ == "__main__":
    main()
