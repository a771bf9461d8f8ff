"""One seat among three bots, as a Gymnasium environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from arena.env.encoding import decode, encode
from arena.env.layout import ACTIONS, VERSION
from arena.env.one_table import RENDER_MODES, checked_render_mode, observation_box, render_table
from arena.rules import SEATS, HouseRules, IllegalMove, Seat, View
from arena.rules.house import checked_rules
from arena.rules.stand_in import stand_in_move
from arena.sdk.bot import Bot, ask_bot, check_bot
from arena.sdk.practice import Table

Observation = NDArray[np.uint8]


class OneSeat(gymnasium.Env[Observation, np.int64]):
    """An episode is one game, whose only reward is the pence at the end. Each reset deals the next board."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        bots: Mapping[Seat, Bot] | Sequence[Bot | None],
        rules: HouseRules,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = observation_box()
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)
        self.spec = EnvSpec(
            f"SoloWhist-v{VERSION}", f"{__name__}:OneSeat", kwargs={"bots": bots, "rules": rules}
        )
        self._rules = checked_rules(rules)
        self._changes_places = not isinstance(bots, Mapping) and len(bots) == 3
        self._given = _by_seat(bots)
        self._bots = self._given
        self._seat = next(seat for seat in SEATS if seat not in self._given)
        self._secret: str | None = None
        self._board = 0
        self._table: Table | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self._secret is None:
            self._secret = self.np_random.bytes(16).hex() if seed is None else str(seed)
            self._board = 0
        self._board += 1
        if self._changes_places:
            seats = [SEATS[number] for number in self.np_random.permutation(list(self._given))]
            self._bots = dict(zip(seats, self._given.values(), strict=True))
        self._table = Table.from_seed(self._secret, self._board, self._rules)
        self._let_bots_move(self._table)  # every seat calls at least once, so the game cannot end here
        return self._observe(), {}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An illegal action is a fault, as in a tournament: the stand-in plays on, and there is a penalty."""
        table = self._dealt()
        if table.is_over:
            raise gymnasium.error.ResetNeeded("the game is over. Call reset() for the next")
        info: dict[str, Any] = {}
        try:
            table.step(decode(action))
        except IllegalMove as error:
            info["fault"] = str(error)
            while not table.is_over:
                table.step(stand_in_move(self.view()))
                self._let_bots_move(table)
            info["penalty"] = table.game.finished().penalty_for(self._seat)
        self._let_bots_move(table)
        reward = 0.0
        if table.is_over:
            reward = float(table.payoffs[self._seat] + info.get("penalty", 0))
            for seat, bot in self._bots.items():
                bot.game_over(table.view(seat))
        return self._observe(), reward, table.is_over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now. sb3-contrib's MaskablePPO looks for a method of this name."""
        return encode([self.view()]).legal.ravel()

    def view(self) -> View:
        """What the observation was made from."""
        return self._dealt().view(self._seat)

    def render(self) -> Any:
        return render_table(self._dealt(), self.render_mode)

    def _dealt(self) -> Table:
        if self._table is None:
            raise gymnasium.error.ResetNeeded("no game has been dealt. Call reset() first")
        return self._table

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return encode([self.view()]).observations.ravel()

    def _let_bots_move(self, table: Table) -> None:
        while not table.is_over and table.turn is not self._seat:
            bot = self._bots[table.turn]
            (move,) = ask_bot(bot, [table.view()])
            try:
                table.game.apply(move)
            except IllegalMove as error:
                raise IllegalMove(f"{type(bot).__name__}: {error}") from None


def _by_seat(bots: Mapping[Seat, Bot] | Sequence[Bot | None]) -> dict[Seat, Bot]:
    """A list of three leaves North free."""
    places = bots.items() if isinstance(bots, Mapping) else enumerate(bots, start=int(len(bots) == 3))
    seated = {place: bot for place, bot in places if bot is not None}
    if len(seated) != 3 or len(bots) > len(SEATS):
        raise ValueError("bots must be three bots, or a list for N, E, S and W with None for your seat")
    for bot in seated.values():
        check_bot(bot)
    return {Seat(place): bot for place, bot in seated.items()}
