"""Judges an episode from what the world showed. The agent can be anyone's, so its word is not taken."""

from typing import Any, SupportsFloat

import gymnasium

from optimus.core.contract import Observation, items_in
from optimus.core.events import Episode
from optimus.core.game import Game
from optimus.evaluation.suite import Task
from optimus.planner.task import parse_goal

Info = dict[str, Any]


class Referee(gymnasium.Wrapper[Observation, Any, Observation, Any]):
    observation: Observation
    _info: Info

    def __init__(self, env: gymnasium.Env[Any, Any], game: Game) -> None:
        super().__init__(env)
        self._game, self._asked_until = game, 0

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        self.observation, self._info = self.env.reset(seed=seed, options=options)
        self._asked_until = 0
        return self.observation, self._info

    def step(self, action: Any) -> tuple[Observation, SupportsFloat, bool, bool, Info]:
        self._asked_until = self._info["ticks"] + action.get("ticks", 1)  # a real game may take longer
        self.observation, *_, self._info = transition = self.env.step(action)
        return transition

    def confirm(self, episode: Episode, task: Task) -> None:
        """A false report is a bug in the agent, so it raises."""
        inventory, ticks = dict(items_in(self.observation)), self._info["ticks"]
        is_met = self._info["success"] if "task" in task.start else parse_goal(task.goal, self._game).is_met(inventory)
        success = is_met and "death" not in self._info and ticks <= task.max_ticks
        if self._asked_until > task.max_ticks:
            raise RuntimeError(f"the agent played {ticks} ticks on a budget of {task.max_ticks}")
        if (episode.success, episode.ticks, episode.inventory) != (success, ticks, inventory):
            raise RuntimeError(f"the agent reports {episode}, but the world has {inventory} at tick {ticks}")
