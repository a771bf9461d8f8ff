"""Games arranged so that a bot meets every situation, whatever it would have called for itself."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from arena.rules import SEATS, Call, Game, HouseRules, Seat, deal_board, seat_seeds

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
    """Each game has a new deal, since no process meets a board twice."""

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
