"""The positions that bots are asked about, and the compact form of what they choose."""

import json
from collections.abc import Iterable
from itertools import count
from random import Random

from arena.records.store import Store
from arena.records.store.games import stored_games
from arena.rules import Call, Card, Game, HouseRules, Move, Phase, View, deal_board, seat_seeds

CALLS, CARDS, FROM_THE_FINAL = 100, 300, 200
FIRST_CALL, _FIRST_SUIT, NO_CHOICE = 64, 128, 255
# Enough for a fair sample, without reading the whole of a long final.
_GAMES_READ = 2_000


def as_bytes(moves: Iterable[Move | None]) -> bytes:
    def code(move: Move) -> int:
        return move + (0 if isinstance(move, Card) else FIRST_CALL if isinstance(move, Call) else _FIRST_SUIT)

    return bytes(NO_CHOICE if move is None else code(move) for move in moves)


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

    rng, bots, views = Random(secret), (Steady(), Steady(), Bold(), Novice()), list[View]()
    for board in count(1):
        if len(views) == CALLS + CARDS:
            break
        game, choices = Game(deal_board(secret, board, rules.dealing), rules, seat_seeds(secret, board)), []
        wanted = Phase.CALL if len(views) < CALLS else Phase.PLAY
        while not game.is_over and (wanted is Phase.PLAY or game.phase is wanted):
            view = game.view(game.turn)
            if view.phase is wanted and len(view.legal) > 2:  # between two, even strangers often agree
                choices.append(game.view(game.turn))
            game.apply(bots[game.turn].decide(view))
        views += [rng.choice(choices)] if choices else []
    return views


def final_sample(store: Store, boards: range, entrant: int, secret: str) -> list[tuple[View, Move]]:
    """Some of an entry's own unforced choices, each from a different game."""
    rng, name, sample = Random(f"{secret} {entrant}"), store.names()[entrant], []
    games = [
        game for _, game in zip(range(_GAMES_READ), stored_games(store, boards, [entrant]), strict=False)
    ]
    for record in rng.sample(games, min(len(games), FROM_THE_FINAL)):
        own = [
            (view, move)
            for number, (view, move) in enumerate(record.decisions())
            if record.players[view.seat] == name
            and len(view.legal) > 2
            and not record.is_stand_in(view.seat, number)
        ]
        sample += [rng.choice(own)] if own else []
    return sample
