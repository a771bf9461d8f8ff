"""Asks the simple sample bots what they would do, so that networks can learn to copy them."""

from collections.abc import Iterator, Mapping
from itertools import count
from random import Random

import numpy as np
from numpy.typing import NDArray

from arena.rules import AllPass, Call, Game, HouseRules, Move, Phase, Seat, deal_board
from arena.sdk import Bot
from sample_bots.bold import Bold
from sample_bots.champion.history import History
from sample_bots.champion.table import Integers, exposed_cards, table_in
from sample_bots.novice import Novice
from sample_bots.steady import Steady
from training.champion.lessons import Lessons, room_for, write_calls, write_cards
from training.compiling import compiled

CALLERS: dict[str, Bot] = {"steady": Steady(), "bold": Bold(), "novice": Novice()}
PLAYERS: dict[str, Bot] = {"steady": Steady(), "novice": Novice()}

_RULES = [HouseRules(all_pass=rule) for rule in AllPass]
# How often a game goes on with a move that none of the bots chose, so that they are also seen in odd places.
_ODD_CALLS, _ODD_CARDS = 0.02, 0.15
# The share of the games that are played out, by their highest call. Rare contracts would hardly be seen.
_PLAYED = {Call.PASS: 0.5, Call.PROPOSE: 0.5, Call.ACCEPT: 0.3, Call.SOLO: 0.3}


def calls_seen(number: int, seed: str) -> dict[str, Lessons]:
    """So many lessons for each of the `CALLERS`."""
    lessons, answers, rng = room_for(number), np.zeros((number, len(CALLERS)), np.int8), Random(seed)
    games = _games(seed, rng)
    game, lesson = next(games), 0
    while lesson < number:
        view = game.view(game.turn)
        history, calls = History(view), [bot.call(view) for bot in CALLERS.values()]
        write_calls(lessons, lesson, history.setting, history.state, view.hand_mask, view.legal_mask)
        answers[lesson] = calls
        lesson += 1
        game.apply(rng.choice(view.legal_calls if rng.random() < _ODD_CALLS else calls))
        if game.phase is not Phase.CALL:
            game = next(games)
    return _for_each(CALLERS, lessons, answers)


def cards_seen(number: int, seed: str) -> dict[str, Lessons]:
    """So many lessons for each of the `PLAYERS`."""
    lessons, answers, rng = room_for(number), np.zeros((number, len(PLAYERS)), np.int8), Random(seed)
    games, lesson = _games(seed, rng), 0
    while lesson < number:
        game = next(games)
        highest_call = _call_out(game, rng)
        if game.is_over or rng.random() > _PLAYED.get(highest_call, 1.0):
            continue
        asked = dict(list(_play_out(game, rng).items())[: number - lesson])
        history = History(game.view(Seat.NORTH))
        moments, hands = np.array(list(asked)), history.in_order(game.deal.masks)
        _write_game(lessons, lesson, history.plays(), hands, moments)
        answers[lesson : lesson + len(asked)] = list(asked.values())
        lesson += len(asked)
    return _for_each(PLAYERS, lessons, answers)


def _games(seed: str, rng: Random) -> Iterator[Game]:
    for board in count(1):
        yield Game(deal_board(seed, board), rng.choice(_RULES))


def _call_out(game: Game, rng: Random) -> Call:
    """Returns the highest call. Some seats call on very little, and some make their misères open."""
    highest, caller = Call.PASS, Steady()
    while game.phase in (Phase.CALL, Phase.TRUMPS):
        view = game.view(game.turn)
        caller.optimism = rng.choice((-1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 2.5))
        move = caller.decide(view)
        if move is Call.MISERE and rng.random() < 1 / 4:
            move = Call.OPEN_MISERE
        if isinstance(move, Call):
            highest = max(highest, move)
        game.apply(move)
    return highest


def _play_out(game: Game, rng: Random) -> dict[int, list[Move]]:
    """Returns each bot's card wherever there was a choice, by the number of cards played before it."""
    asked: dict[int, list[Move]] = {}
    while not game.is_over:
        view = game.view(game.turn)
        choices = list(view.legal)
        if len(choices) > 1:
            cards = asked[len(view.play_log)] = [bot.play(view) for bot in PLAYERS.values()]
            if rng.random() > _ODD_CARDS:
                choices = cards
        game.apply(rng.choice(choices))
    return asked


@compiled
def _write_game(lessons: Lessons, first: int, plays: Integers, hands: Integers, moments: Integers) -> None:
    for index, moment in enumerate(moments):
        table = table_in(plays, moment)
        write_cards(
            lessons, first + index, table, hands[table.turn] & table.unplayed, exposed_cards(table, hands)
        )


def _for_each(bots: Mapping[str, Bot], lessons: Lessons, answers: NDArray[np.int8]) -> dict[str, Lessons]:
    return {
        name: lessons._replace(wanted=(lessons.moves == answers[:, column, None]).astype(np.float32))
        for column, name in enumerate(bots)
    }
