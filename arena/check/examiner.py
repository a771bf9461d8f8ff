"""Drills, in which a bot meets every situation whatever it would have called, and the one who sets them."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from arena.protocol.answers import Answer
from arena.records.wording import counted, move_words, position_lines
from arena.referee.interview import Interviewer
from arena.referee.player import PlayerFailure, Turn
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
        dealt = [self._after([]) for _ in range(games)]
        return [Drill(game, game.turn) for game in dealt]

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

    def __init__(self, interviewer: Interviewer) -> None:
        self.choices: dict[tuple[int, int, int], tuple[View, Move]] = {}
        self._interviewer = interviewer
        self._ids = count()

    async def play(self, drills: Sequence[Drill], turns: int | None = None) -> int:
        """Plays the games out, or for so many of the bot's turns. Returns how many decisions it made."""
        waiting = self._advance({next(self._ids): drill for drill in drills})
        decisions = 0
        turns_taken = 0
        while waiting and turns_taken != turns:
            views = [(game_id, game.view(seat)) for game_id, (game, seat) in waiting.items()]
            for batch in self._interviewer.batches(views):
                await self._ask(batch, waiting)
            decisions += len(waiting)
            turns_taken += 1
            waiting = self._advance(waiting)
        return decisions

    def _advance(self, drills: dict[int, Drill]) -> dict[int, Drill]:
        """Moves for the other three seats. Returns the games that now wait for the bot, by their ids."""
        for game_id, (game, seat) in drills.items():
            while not game.is_over and game.turn is not seat:
                game.apply(stand_in_move(game.view(game.turn)))
            if game.is_over:
                self._interviewer.end_game((game_id, game.view(seat)))
        return {game_id: drill for game_id, drill in drills.items() if not drill.game.is_over}

    async def _ask(self, batch: list[Turn], drills: dict[int, Drill]) -> None:
        try:
            answers = await self._interviewer.ask(batch)
        except PlayerFailure as failure:
            asked = f"It had been asked for {counted(len(batch), 'decision')}, of which the first was:"
            _, first_view = batch[0]
            raise Slip(failure.detail, [asked, *position_lines(first_view)]) from None
        for (game_id, view), answer in zip(batch, answers, strict=True):
            if answer.move is None:
                raise Slip(f"it gave {answer.problem}", _evidence(view, answer))
            try:
                drills[game_id].game.apply(answer.move)
            except IllegalMove as error:
                raise Slip(f"an illegal answer: {error}", _evidence(view, answer)) from None
            self.choices[view.seed, view.move_number, view.phase] = (view, answer.move)


def _evidence(view: View, answer: Answer) -> list[str]:
    given = "none" if answer.move is None else move_words(answer.move)
    lines = [*position_lines(view), f"{'Answer:':13}{given}"]
    if answer.note:
        lines.append(f"{'Note:':13}{answer.note}")
    return lines
