"""The games that the scholar learns from. Each seat of each game is its own, or an imagined player's."""

import numpy as np
from numpy.typing import NDArray

from arena.env import Step, VectorEnv
from arena.rules import AllPass, HouseRules
from sample_bots.champion.styles import EXPERT, shipped_weights
from sample_bots.champion.table import Integers
from training.scholar.coach import Games, usual_actions

LEARNER = -1
# Who takes a seat: the learner, and then the champion's `STYLES` in order. The starters, `random` and every
# bot that searches are kept out, for the test.
_SHARES = np.array([0.45, 0.16, 0.13, 0.13, 0.13])
_RULES = {AllPass.REDEAL: 0.88, AllPass.MOST_TRICKS: 0.06, AllPass.LAST_TRICK: 0.06}
_WARMING_STEPS = 300


class Tables:
    """`choosing` lists the games in which the learner now has a real choice."""

    def __init__(self, games: int, seed: str, rng: np.random.Generator) -> None:
        self._envs = [
            VectorEnv(round(games * share), f"{seed} {rule}", HouseRules(all_pass=rule))
            for rule, share in _RULES.items()
        ]
        self._rng = rng
        self.count = sum(env.games for env in self._envs)
        self.players = self._draw(self.count)
        self._take([env.reset() for env in self._envs])
        for _ in range(_WARMING_STEPS):  # or all the games would be at the same trick together
            self.step(self.usual(self.choosing))

    def usual(self, games: Integers) -> Integers:
        return np.asarray(usual_actions(shipped_weights(), self.games, games))

    def step(self, chosen: Integers) -> NDArray[np.bool_]:
        """Takes the learner's actions. Returns the seats that it had in the games that have now ended."""
        actions = self.now.legal.argmax(1)
        actions[self.choosing], actions[self._others] = chosen, self.usual(self._others)
        parts = np.split(actions, np.cumsum([env.games for env in self._envs])[:-1])
        were_learners = self.players == LEARNER
        self._take([env.step(part) for env, part in zip(self._envs, parts, strict=True)])
        return np.asarray(were_learners & self.now.done[:, None])

    def _draw(self, games: int) -> Integers:
        return self._rng.choice(len(_SHARES), (games, 4), p=_SHARES) - 1

    def _take(self, steps: list[Step]) -> None:
        self.now = now = Step(
            *(np.concatenate(arrays) for arrays in zip(*(vars(step).values() for step in steps), strict=True))
        )
        self.hidden = np.concatenate([env.hidden_hands() for env in self._envs])
        self.players[now.done] = self._draw(int(now.done.sum()))
        self.by_place = np.take_along_axis(self.players, (now.seats[:, None] + np.arange(4)) % 4, 1)
        styles = np.where(self.by_place == LEARNER, EXPERT, self.by_place)
        self.games = Games(now.observations, now.legal, self.hidden, styles)
        has_choice, is_learner = np.count_nonzero(now.legal, axis=1) > 1, self.by_place[:, 0] == LEARNER
        self.choosing, self._others = (
            np.flatnonzero(has_choice & is_learner),
            np.flatnonzero(has_choice & ~is_learner),
        )
