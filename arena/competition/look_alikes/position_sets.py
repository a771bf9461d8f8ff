"""The positions that bots are asked about, and the compact form of what they choose."""

import json
from collections.abc import Iterable
from itertools import count, islice
from random import Random

from arena.records.store import Store
from arena.records.store.games import stored_games
from arena.rules import Call, Card, Game, HouseRules, Move, Phase, View, deal_board, seat_seeds

# How many positions there are in the probe, and in the set of each finalist.
CALLS = 100
CARDS = 300
FROM_THE_FINAL = 200
# A choice is stored as one byte. The cards begin at 0.
FIRST_CALL = 64
_FIRST_SUIT = 128
NO_CHOICE = 255
# Enough for a fair sample, without reading the whole of a long final.
_GAMES_READ = 2_000


def as_bytes(moves: Iterable[Move | None]) -> bytes:
    return bytes(_code(move) for move in moves)


def _code(move: Move | None) -> int:
    if move is None:
        return NO_CHOICE
    if isinstance(move, Card):
        return int(move)
    if isinstance(move, Call):
        return FIRST_CALL + move
    return _FIRST_SUIT + move


def probe_name(rules: HouseRules) -> str:
    """Answers under other rules cannot be compared. Change the number if `probe_views` ever changes."""
    return f"probe 1 {json.dumps(rules._asdict())}"


def final_name(last_round: int, entrant: int) -> str:
    return f"final {last_round} {entrant}"


def probe_views(secret: str, rules: HouseRules) -> list[View]:
    """Real choices, each from a game of its own between sample bots."""
    from sample_bots.bold import Bold
    from sample_bots.novice import Novice
    from sample_bots.steady import Steady

    rng = Random(secret)
    bots = (Steady(), Steady(), Bold(), Novice())
    views: list[View] = []
    for board in count(1):
        if len(views) == CALLS + CARDS:
            break
        game = Game(deal_board(secret, board, rules.dealing), rules, seat_seeds(secret, board))
        choices = []
        wanted = Phase.CALL if len(views) < CALLS else Phase.PLAY
        while not game.is_over and (wanted is Phase.PLAY or game.phase is wanted):
            view = game.view(game.turn)
            if view.phase is wanted and len(view.legal) > 2:  # between two, even strangers often agree
                choices.append(game.view(game.turn))
            game.apply(bots[game.turn].decide(view))
        if choices:
            views.append(rng.choice(choices))
    return views


def final_sample(store: Store, boards: range, entrant: int, secret: str) -> list[tuple[View, Move]]:
    """Some of an entry's own unforced choices, each from a different game."""
    rng = Random(f"{secret} {entrant}")
    name = store.names()[entrant]
    games = list(islice(stored_games(store, boards, [entrant]), _GAMES_READ))
    sample = []
    for record in rng.sample(games, min(len(games), FROM_THE_FINAL)):
        own = [
            (view, move)
            for number, (view, move) in enumerate(record.decisions())
            if record.players[view.seat] == name
            and len(view.legal) > 2
            and not record.is_stand_in(view.seat, number)
        ]
        if own:
            sample.append(rng.choice(own))
    return sample
