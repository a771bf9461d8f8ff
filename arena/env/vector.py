"""Many games at once, as arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import index

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.env.encoding import decode
from arena.env.layout import ACTIONS, OBSERVATION_SIZE
from arena.env.many_games import ManyGames
from arena.rules import HouseRules, IllegalMove, Seat, View
from arena.rules.house import checked_rules
from arena.sdk.bot import Bot, ask_bot, check_bot
from arena.sdk.practice import secret_of

_RULES = HouseRules()
# Observations are written a few at a time, since a large buffer costs page faults at every step.
_GAMES_AT_ONCE = 64


@dataclass(frozen=True)
class Step:
    """A row for each game. Where it is `done`, `payoffs` is for the old game and the rest for a new one."""

    observations: NDArray[np.uint8]
    legal: NDArray[np.bool_]
    seats: NDArray[np.int64]  # whose turn it is, from 0 for North
    payoffs: NDArray[np.float32]  # the pence of N, E, S and W
    done: NDArray[np.bool_]


class VectorEnv:
    """Steps many games together, and deals again as each ends.

    The deals are the boards of `arena run --seed SEED`, in order. With `seed=None` they are random, and new
    at each `reset`. `bots` gives some seats to bots, as a mapping from seats or as a list of four with `None`
    for yours. You are then asked only for your own moves.
    """

    def __init__(
        self,
        games: int,
        seed: str | int | None = 0,
        rules: HouseRules = _RULES,
        bots: Mapping[Seat, Bot] | Sequence[Bot | None] = (None,) * 4,
    ) -> None:
        self.games = index(games)
        if self.games < 1:
            raise ValueError(f"there must be at least 1 game, not {games}")
        if not isinstance(bots, Mapping) and len(bots) != 4:
            raise ValueError(f"bots must have 4 entries, with None for each of your seats, not {len(bots)}")
        seated = bots.items() if isinstance(bots, Mapping) else enumerate(bots)
        self._bots = {Seat(seat): bot for seat, bot in seated if bot is not None}
        for bot in self._bots.values():
            check_bot(bot)
        if len(self._bots) == 4:
            raise ValueError("bots have all four seats. Leave at least one for yourself")
        self._seed, self._rules = seed, checked_rules(rules)
        self._playing: ManyGames | None = None
        self._legal = np.zeros(0, np.bool_)
        self._rows = np.arange(self.games) * ACTIONS

    def reset(self, seed: str | int | None = None) -> Step:
        """Begins again from the first board, of a new seed if one is given."""
        self._seed = self._seed if seed is None else seed
        self._playing = ManyGames(self.games, secret_of(self._seed), self._rules)
        return self._go_on([])

    def step(self, actions: ArrayLike) -> Step:
        """Makes one move in each game. If any is illegal, none is made."""
        playing, given = self._begun(), np.asarray(actions)
        if given.shape != (self.games,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be whole numbers of shape ({self.games},), one for each game, "
                f"not {given.dtype} of shape {given.shape}"
            )
        chosen = given.clip(0, ACTIONS - 1).astype(np.uint8)
        if not (is_legal := self._legal[self._rows + chosen] & (chosen == given)).all():
            raise self._refusal(number := int(is_legal.argmin()), int(given[number]))
        return self._go_on(playing.apply(chosen.tobytes()))

    @property
    def boards(self) -> NDArray[np.int64]:
        """The number of each game's board."""
        return np.array(self._begun().boards)

    def views(self) -> list[View]:
        """What each observation was made from."""
        playing = self._begun()
        return [playing.view(number, game.turn) for number, game in enumerate(playing.games)]

    def hidden_hands(self) -> NDArray[np.uint8]:
        """For a critic: by game, by place from the left of the seat whose turn it is, and by card."""
        return np.frombuffer(self._begun().hidden_hands(), np.uint8).reshape(-1, 3, 52).copy()

    def _begun(self) -> ManyGames:
        if self._playing is None:
            raise RuntimeError("no game has been dealt. Call reset() first")
        return self._playing

    def _refusal(self, number: int, action: int) -> IllegalMove:
        view = self.views()[number]
        meaning = f" ({decode(action)})" if 0 <= action < ACTIONS else ""
        legal = np.flatnonzero(self._legal.reshape(-1, ACTIONS)[number]).tolist()
        return IllegalMove(
            f"game {number}: action {action}{meaning} is not legal for {view.seat}, whose actions are "
            f"{legal}. "
            "No move was made in any game"
        )

    def _go_on(self, ended: list[int]) -> Step:
        playing = self._begun()
        payoffs, done = np.zeros((self.games, 4), np.float32), np.zeros(self.games, np.bool_)
        if self._bots:
            ended = self._let_bots_move(range(self.games))
        if ended:
            payoffs[ended], done[ended] = np.reshape(playing.scores(ended), (-1, 4)), True
            for seat, bot in self._bots.items():
                for number in ended:
                    bot.game_over(playing.view(number, seat))
            for number in ended:
                playing.deal_again(number)
            self._let_bots_move(ended)  # every seat calls at least once, so none of these can end unseen
        observations = np.empty((self.games, OBSERVATION_SIZE), np.uint8)
        flat, masks, turns = observations.data.cast("B"), [], []
        for start in range(0, self.games, _GAMES_AT_ONCE):
            rows, legal, seats = playing.observe(start, start + _GAMES_AT_ONCE)
            flat[start * OBSERVATION_SIZE : start * OBSERVATION_SIZE + len(rows)] = rows
            masks.append(legal)
            turns.append(seats)
        self._legal = np.frombuffer(b"".join(masks), np.bool_)
        whose = np.frombuffer(b"".join(turns), np.uint8).astype(np.int64)
        return Step(observations, self._legal.reshape(-1, ACTIONS).copy(), whose, payoffs, done)

    def _let_bots_move(self, numbers: Iterable[int]) -> list[int]:
        """Until it is no bot's turn in these games. Returns those that are over."""
        playing = self._begun()
        games = playing.games
        waiting = among = list(numbers) if self._bots else []
        while waiting := [n for n in waiting if not games[n].is_over and games[n].turn in self._bots]:
            for seat, bot in self._bots.items():
                asked = [n for n in waiting if not games[n].is_over and games[n].turn is seat]
                moves = ask_bot(bot, [playing.view(n, seat) for n in asked])
                for number, move in zip(asked, moves, strict=True):
                    try:
                        games[number].apply(move)
                    except IllegalMove as error:
                        raise IllegalMove(f"game {number}: {type(bot).__name__}: {error}") from None
        return [number for number in among if games[number].is_over]
