"""One game at a time, as a PettingZoo environment."""

import secrets
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arena.env.encoding import decode, encode
from arena.env.layout import ACTIONS, VERSION
from arena.env.one_table import RENDER_MODES, checked_render_mode, observation_box, render_table
from arena.rules import SEATS, HouseRules
from arena.sdk.practice import Table


class SoloWhist(AECEnv):  # type: ignore[misc]
    """The agents sit from North. A reward is the pence at the end. Each reset deals the next board."""

    metadata: ClassVar = {
        "name": f"solo_whist_v{VERSION}",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(self, rules: HouseRules, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = [f"player_{int(seat)}" for seat in SEATS]
        self.state_space = observation_box(len(SEATS))
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_box(),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self._rules, self._seed, self._board = rules, secrets.token_hex(16), 0

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self._seed, self._board = (self._seed, self._board + 1) if seed is None else (str(seed), 1)
        self._table = Table.from_seed(self._seed, self._board, self._rules)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.terminations, self.truncations = (
            dict.fromkeys(self.agents, False),
            dict.fromkeys(self.agents, False),
        )
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._table.turn]

    def observe(self, agent: str) -> dict[str, Any]:
        (observation,), (legal,) = encode([self._table.view(SEATS[self.possible_agents.index(agent)])])
        return {"observation": observation, "action_mask": legal.astype(np.int8)}

    def state(self) -> NDArray[np.uint8]:
        """For a critic: the observations of N, E, S and W, one after another. So it has every hand."""
        return encode([self._table.view(seat) for seat in SEATS]).observations.ravel()

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._table.step(decode(action))
        if self._table.is_over:
            self.rewards = dict(zip(self.agents, self._table.payoffs, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self.agent_selection = self.possible_agents[self._table.turn]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return render_table(self._table, self.render_mode)

    def close(self) -> None:
        pass
