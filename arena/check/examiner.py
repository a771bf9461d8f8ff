"""Drills, in which a bot meets every situation whatever it would have called, and the one who sets them."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from arena.protocol.answers import Answer
from arena.records.wording import counted, move_words, position_lines
from arena.referee.player import Player, PlayerFailure, Turn
from arena.rules import SEATS, Call, Game, HouseRules, IllegalMove, Move, Seat, View, deal_board, seat_seeds
from arena.rules.stand_in import stand_in_move

_SECRET = "conformance"
_P = Call.PASS
_LONE_CALLS = [call for call in Call if call >= Call.SOLO]
# Auctions that leave each kind of choice: an opening, overcalls, eldest's second chance, an amendment.
_OPENINGS: list[Sequence[Call]] = [
    [],
    [_P, _P, _P],
    [Call.PROPOSE],
    [Call.PROPOSE, Call.ACCEPT],
    [Call.PROPOSE, Call.SOLO, _P, _P],
    [_P, Call.PROPOSE, _P, _P],
    [Call.PROPOSE, _P, _P, _P],
    *([call] for call in _LONE_CALLS),
]


class Drill(NamedTuple):
    """The bot takes over one seat of a game that has begun."""

    game: Game
    seat: Seat


class Drills:
    """Arranges games for a bot. Each has a new deal, since no process meets a board twice."""

    def __init__(self, rules: HouseRules) -> None:
        self._rules = rules
        self._boards = count(1)

    def calling(self) -> list[Drill]:
        return [Drill(game, game.turn) for game in map(self._after, _OPENINGS)]

    def contracts(self) -> list[Drill]:
        """Eldest calls, and the bot takes each of the four seats in turn."""
        auctions = [[Call.PROPOSE, _P, Call.ACCEPT, _P], *([call, _P, _P, _P] for call in _LONE_CALLS)]
        return [drill for calls in auctions for drill in self._from_each_seat(calls)]

    def all_passed(self) -> list[Drill]:
        return list(self._from_each_seat([_P] * 4))

    def openings(self, games: int) -> list[Drill]:
        return [Drill(game, game.turn) for game in islice(iter(lambda: self._after([]), None), games)]

    def _from_each_seat(self, calls: Sequence[Call]) -> Iterator[Drill]:
        for place in range(1, 5):
            game = self._after(calls)
            yield Drill(game, SEATS[(game.deal.dealer + place) % 4])

    def _after(self, calls: Sequence[Call]) -> Game:
        board = next(self._boards)
        game = Game(deal_board(_SECRET, board), self._rules, seat_seeds(_SECRET, board))
        for call in calls:
            game.apply(call)
        return game


class Slip(Exception):
    """What the bot got wrong, with the position if there is one."""

    def __init__(self, problem: str, evidence: Sequence[str] = ()) -> None:
        super().__init__(problem)
        self.problem = problem
        self.evidence = list(evidence)


class Examiner:
    """Takes one bot process through drills, and stops at the first thing that it gets wrong.

    `choices` has each view that the bot was given and its move, by the view's seed and moment.
    """

    def __init__(self, player: Player) -> None:
        self.choices: dict[tuple[int, int, int], tuple[View, Move]] = {}
        self._player = player
        self._ids = count()
        self._endings: list[Turn] = []

    async def play(self, drills: Sequence[Drill], turns: int | None = None) -> int:
        """Plays the games out, or for so many of the bot's turns. Returns how many decisions it made."""
        waiting = self._advance([(next(self._ids), drill) for drill in drills])
        decisions, size = 0, self._player.max_batch
        while waiting and turns != 0:
            for start in range(0, len(waiting), size):
                await self._ask(waiting[start : start + size])
            decisions += len(waiting)
            waiting = self._advance(waiting)
            turns = None if turns is None else turns - 1
        return decisions

    async def finish(self) -> None:
        await self._player.dismiss(self._endings)

    def _advance(self, games: Sequence[tuple[int, Drill]]) -> list[tuple[int, Drill]]:
        """Moves for the other three seats. Returns the games that now wait for the bot."""
        for game_id, (game, seat) in games:
            while not game.is_over and game.turn is not seat:
                game.apply(stand_in_move(game.view(game.turn)))
            if game.is_over:
                self._endings.append((game_id, game.view(seat)))
        return [(game_id, drill) for game_id, drill in games if not drill.game.is_over]

    async def _ask(self, games: Sequence[tuple[int, Drill]]) -> None:
        decisions = [(game_id, game.view(seat)) for game_id, (game, seat) in games]
        endings, self._endings = self._endings, []
        try:
            answers = await self._player.ask(decisions, endings)
        except PlayerFailure as failure:
            asked = f"It had been asked for {counted(len(games), 'decision')}, of which the first was:"
            raise Slip(failure.detail, [asked, *position_lines(decisions[0][1])]) from None
        for (_, drill), (_, view), answer in zip(games, decisions, answers, strict=True):
            if answer.move is None:
                raise Slip(f"it gave {answer.problem}", _evidence(view, answer))
            try:
                drill.game.apply(answer.move)
            except IllegalMove as error:
                raise Slip(f"an illegal answer: {error}", _evidence(view, answer)) from None
            self.choices[view.seed, view.move_number, view.phase] = (view, answer.move)


def _evidence(view: View, answer: Answer) -> list[str]:
    given = "none" if answer.move is None else move_words(answer.move)
    return [
        *position_lines(view),
        f"{'Answer:':13}{given}",
        *([f"{'Note:':13}{answer.note}"] * bool(answer.note)),
    ]
