"""The games behind a `VectorEnv`. It is compiled, and knows nothing of NumPy."""

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from arena.env.writer import ObservationWriter, mark
from arena.rules.calls import Move
from arena.rules.cards import Seat
from arena.rules.dealing import deal_board, seat_seeds
from arena.rules.game import Game
from arena.rules.house import HouseRules
from arena.rules.members import CALLS, CARDS, OVER, SEATS, SUITS
from arena.rules.view import View

MOVES: Final[tuple[Move, ...]] = (*CARDS, *CALLS, *SUITS)
_NO_CARDS: Final = bytes(52)


class ManyGames:
    """Games that take the boards of one secret in order."""

    def __init__(self, count: int, secret: str, rules: HouseRules) -> None:
        self._secret = secret
        self._rules = rules
        self._writer = ObservationWriter()
        self._dealt = count
        self.boards = list(range(1, count + 1))
        self.games = [self._game(board) for board in self.boards]
        self._seeds: dict[int, tuple[int, ...]] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """For `pickle` and `deepcopy`, which cannot take the writer. It holds nothing between calls."""
        return _resumed, (self._secret, self._rules, self.boards, self.games)

    def apply(self, actions: bytes) -> list[int]:
        """Makes a move in every game. Returns the numbers of those that it ends."""
        ended = []
        for number in range(len(self.games)):
            game = self.games[number]
            game.apply(MOVES[actions[number]])
            if game.phase is OVER:
                ended.append(number)
        return ended

    def deal_again(self, number: int) -> None:
        self._dealt += 1
        self.boards[number] = self._dealt
        self.games[number] = self._game(self._dealt)
        self._seeds.pop(number, None)

    def view(self, number: int, seat: Seat) -> View:
        """With its seed, which costs as much as a deal. No observation has it, so it is drawn only now."""
        if number not in self._seeds:
            self._seeds[number] = seat_seeds(self._secret, self.boards[number])
        view = self.games[number].view(seat)
        view.seed = self._seeds[number][seat]
        return view

    def scores(self, numbers: list[int]) -> list[int]:
        """Those of N, E, S and W in each of these games, one after another."""
        return [score for number in numbers for score in self.games[number].view(SEATS[0]).scores]

    def observe(self, start: int, stop: int) -> tuple[bytes, bytes, bytes]:
        """The observations, legal masks and seats of those whose turn it is, in some of the games."""
        seats = BytesWriter()
        for game in self.games[start:stop]:
            seat = game.turn
            number: i64 = seat
            seats.append(u8(number))
            self._writer.add(game.view(seat))
        observations, legal = self._writer.take()
        return observations, legal, seats.getvalue()

    def hidden_hands(self) -> bytes:
        out = BytesWriter()
        for game in self.games:
            for place in range(1, 4):
                start: i64 = len(out)
                out.write(_NO_CARDS)
                mark(out, start, game.view(SEATS[(game.turn + place) % 4]).hand_mask)
        return out.getvalue()

    def _game(self, board: int) -> Game:
        return Game(deal_board(self._secret, board, self._rules.dealing), self._rules)


def _resumed(secret: str, rules: HouseRules, boards: list[int], games: list[Game]) -> ManyGames:
    twin = ManyGames(0, secret, rules)
    twin.boards, twin.games = boards, games
    twin._dealt = max(boards)
    return twin
