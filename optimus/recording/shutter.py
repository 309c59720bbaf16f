"""A wrapper that stops the world at regular ticks, however long the keys are held."""

from collections.abc import Callable, Mapping
from typing import Any, SupportsFloat

import gymnasium
import numpy as np

from optimus.core.contract import KEYS, LONGEST_HOLD, Observation

Info = dict[str, Any]


class Shutter(gymnasium.Wrapper[Observation, Mapping[str, Any], Observation, Mapping[str, Any]]):
    """Calls `release` every `interval` ticks, by cutting holds into shorter ones that play out the same."""

    def __init__(self, env: gymnasium.Env[Any, Any], interval: int, release: Callable[[], None]) -> None:
        super().__init__(env)
        self.tick = 0
        self.observation: Observation | None = None
        self._interval, self._release = interval, release

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        self.observation, info = self.env.reset(seed=seed, options=options)
        self.tick = 0
        return self.observation, info

    def step(self, action: Mapping[str, Any]) -> tuple[Observation, SupportsFloat, bool, bool, Info]:
        ticks = action.get("ticks", 1)
        if not (isinstance(ticks, int | np.integer) and 1 <= ticks <= LONGEST_HOLD):
            return self.env.step(action)  # the world says what is wrong with it
        left, total_reward, info = int(ticks), 0.0, Info()
        while True:
            part = min(left, self._interval - self.tick % self._interval)
            self.observation, reward, terminated, truncated, news = self.env.step({**action, "ticks": part})
            due = news["ticks"] // self._interval - self.tick // self._interval  # a real game may take longer
            self.tick, left, total_reward, info = news["ticks"], left - part, total_reward + float(reward), info | news
            for _ in range(due):
                self._release()
            if terminated or truncated or not left:
                return self.observation, total_reward, terminated, truncated, info
            action = {key: action[key] for key in KEYS if key in action}  # the camera and the verbs apply only once
