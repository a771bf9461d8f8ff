"""Games in one process, by the referee's own rules, for unit tests and training."""

import os
from collections.abc import Iterator, Sequence
from math import fsum
from operator import index
from random import Random
from typing import Final, NamedTuple, Self, TypeVar

from arena.intervals import half_width_of_mean
from arena.rules import (
    SEATS,
    Card,
    Deal,
    FinishedGame,
    Game,
    HouseRules,
    IllegalMove,
    Move,
    Seat,
    View,
    deal_board,
    make_deal,
    parse_hand,
    seat_seeds,
)
from arena.rules.calls import TERMS, Trumps
from arena.rules.cards import SEATINGS
from arena.rules.house import checked_rules
from arena.sdk.bot import Bot, ask_bot, check_bot
from arena.sdk.hidden_hands import HiddenHands

__all__ = ["Difference", "IllegalMove", "Results", "Table", "imagine", "legs", "play_boards"]

_Player = TypeVar("_Player")
_SEED: Final = "practice"
_RULES: Final = HouseRules()


class Table:
    """One game. Make its moves with `step`, or let bots `play` it out from wherever it stands."""

    def __init__(self, deal: Deal, rules: HouseRules = _RULES, seeds: tuple[int, ...] = (0, 1, 2, 3)) -> None:
        self.game = Game(deal, checked_rules(rules), seeds)

    def __copy__(self) -> Self:
        """A copy that shared the game would move with it."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"game": self.game.copy()}
        return twin

    def copy(self) -> Self:
        """A separate table in the same position, on which moves can be tried."""
        return self.__copy__()

    @classmethod
    def from_seed(cls, seed: str | int | None = _SEED, board: int = 1, rules: HouseRules = _RULES) -> Self:
        """The cards, and the seats' randomness, that `arena run --seed` gives this board."""
        deal, seeds = _board(seed, board, rules)
        return cls(deal, rules, seeds)

    @classmethod
    def from_hands(
        cls, hands: Sequence[str | Sequence[Card]], turn_up: Card | str, rules: HouseRules = _RULES
    ) -> Self:
        """The hands of N, E, S and W, as cards or like `AJ87.6.T7653.K98`. The turn-up's holder deals."""
        cards = [parse_hand(hand) if isinstance(hand, str) else list(map(_card, hand)) for hand in hands]
        turn_up = _card(turn_up)
        dealer = next((seat for seat, hand in zip(SEATS, cards, strict=False) if turn_up in hand), Seat.NORTH)
        return cls(make_deal(dealer, turn_up, cards), rules)

    @property
    def is_over(self) -> bool:
        return self.game.is_over

    @property
    def turn(self) -> Seat:
        return self.game.turn

    @property
    def legal(self) -> Sequence[Move]:
        return self.view().legal

    @property
    def payoffs(self) -> tuple[int, ...]:
        """The pence of N, E, S and W, which are zero until the game is over."""
        return self.view().scores

    def view(self, seat: Seat | None = None) -> View:
        """What a seat may see: by default, the one whose turn it is."""
        return self.game.view(self.game.turn if seat is None else Seat(seat))

    def step(self, *moves: Move) -> None:
        """Makes each move for the seat whose turn it is. If any raises `IllegalMove`, none is made."""
        if len(moves) > 1:
            trial = self.game.copy()
            for move in moves:
                trial.apply(move)
        for move in moves:
            self.game.apply(move)

    def play(self, bots: Sequence[Bot]) -> FinishedGame:
        """The bots at N, E, S and W finish the game. No stand-in hides an exception or an illegal move."""
        _check_four(bots)
        while not self.is_over:
            bot, view = bots[self.turn], self.view()
            (move,) = ask_bot(bot, [view])
            try:
                if move is None:
                    raise IllegalMove(f"{self.turn} gives no move")
                self.game.apply(move)
            except IllegalMove as error:
                raise IllegalMove(f"{type(bot).__name__}: {error}. It had {view!r}.") from None
        for seat, bot in zip(SEATS, bots, strict=True):
            bot.game_over(self.view(seat))
        return self.game.finished()


class Difference(NamedTuple):
    """Pence a game, and the ends of its 95% interval."""

    mean: float
    low: float
    high: float


class Results(NamedTuple):
    """`means` has each bot's pence a game, in the order given. `games` are in the order of board and leg."""

    means: tuple[float, ...]
    games: list[FinishedGame]

    @property
    def intervals(self) -> tuple[tuple[float, float], ...]:
        """The 95% interval of each mean."""
        return tuple(_estimate([board[bot] for board in self._by_board()])[1:] for bot in range(4))

    def difference(self, bot: int, other: int) -> Difference:
        """One bot's pence a game less another's, paired board by board. Bots count from 0."""
        return _estimate([board[bot] - board[other] for board in self._by_board()])

    def _by_board(self) -> list[list[float]]:
        boards = [[0.0] * 4 for _ in self.games[::4]]
        for number, game in enumerate(self.games):
            board, leg = divmod(number, 4)
            for chair, bot in enumerate(SEATINGS[board % len(SEATINGS)]):
                boards[board][bot] += game.scores[(chair + leg) % 4] / 4
        return boards


def _estimate(values: list[float]) -> Difference:
    mean = fsum(values) / len(values)
    half_width = half_width_of_mean(values)
    return Difference(mean, mean - half_width, mean + half_width)


def legs(
    chairs: Sequence[_Player], seed: str | int | None, board: int, rules: HouseRules = _RULES
) -> Iterator[tuple[list[_Player], Table]]:
    """A board's four games, each with its players at N, E, S and W. Every leg moves them one seat left."""
    deal, seeds = _board(seed, board, rules)
    for leg in range(4):
        yield [chairs[(seat - leg) % 4] for seat in range(4)], Table(deal, rules, seeds)


def imagine(view: View, count: int, rng: Random | None = None) -> list[Table]:
    """Tables in the view's position, each with hidden hands that fit all that the seat knows.

    Every deal that fits is equally likely. By default they are drawn with `view.rng`, so games repeat.
    """
    hidden, rng = HiddenHands(view), rng or view.rng
    moves: list[Move] = [call for _, call in view.calls]
    if view.contract is not None and view.trumps is not None and TERMS[view.contract].trumps is Trumps.NAMED:
        moves.append(view.trumps)
    moves += [card for _, card in view.plays]
    tables = []
    for _ in range(index(count)):
        seeds = tuple(view.seed if seat is view.seat else rng.getrandbits(53) for seat in SEATS)
        table = Table(hidden.draw(rng), view.rules, seeds)
        tables.append(table)
        for move in moves:
            table.game.apply(move)
    return tables


def play_boards(
    bots: Sequence[Bot], boards: int, seed: str | int | None = _SEED, rules: HouseRules = _RULES
) -> Results:
    """The duplicate boards that `arena run --seed` plays between these four, named in this order."""
    _check_four(bots)
    if boards < 1:
        raise ValueError(f"there must be at least 1 board, not {boards}")
    seed = secret_of(seed) if seed is None else seed
    totals, games = [0, 0, 0, 0], []
    for board in range(1, boards + 1):
        for places, table in legs(SEATINGS[(board - 1) % len(SEATINGS)], seed, board, rules):
            try:
                games.append(table.play([bots[place] for place in places]))
            except Exception as error:
                error.add_note(f"This was board {board}, leg {len(games) % 4}, of the seed {seed!r}.")
                raise
            for place, score in zip(places, games[-1].scores, strict=True):
                totals[place] += score
    return Results(tuple(total / len(games) for total in totals), games)


def secret_of(seed: str | int | None) -> str:
    """No seed means a new and random secret."""
    return os.urandom(16).hex() if seed is None else str(seed)


def _board(seed: str | int | None, board: int, rules: HouseRules) -> tuple[Deal, tuple[int, ...]]:
    # The compiled dealer takes only a real `str` and `int`, which NumPy's integers are not.
    secret, number = secret_of(seed), index(board)
    return deal_board(secret, number, checked_rules(rules).dealing), seat_seeds(secret, number)


def _card(card: Card | str) -> Card:
    return Card.parse(card) if isinstance(card, str) else Card(card)


def _check_four(bots: Sequence[Bot]) -> None:
    if len(bots) != 4:
        raise ValueError(f"a table needs 4 bots, not {len(bots)}. One object may take several seats")
    for bot in bots:
        check_bot(bot)
