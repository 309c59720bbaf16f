"""The loop: plan, act, and plan again from what the inventory really holds."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import gymnasium

from optimus.controller.avatar import Avatar
from optimus.controller.controller import Controller, PixelController
from optimus.controller.failure import StepFailedError
from optimus.controller.perception import LearnedPerception, Perception
from optimus.core.events import Episode, Listener, Planned, Started, StepEnded, StepStarted
from optimus.core.goal import Goal, Step
from optimus.core.rules import load_game
from optimus.memory.graph import KnowledgeGraph
from optimus.planner.planner import NoRouteError, Planner
from optimus.planner.provisions import for_a_miner, provisioned
from optimus.planner.task import parse_task
from optimus.play import EpisodeOver, Play


class Agent:
    """Each part can be swapped: pass another `perception`, `planner`, or a function that makes a `controller`."""

    def __init__(
        self,
        game: str = "1.16.5",
        *,
        perception: Perception | None = None,
        planner: Planner | None = None,
        controller: Callable[[Avatar, Perception], Controller] = PixelController,
    ) -> None:
        self.game = load_game(game)
        self.perception = perception or LearnedPerception.load()
        self.planner = planner or Planner(KnowledgeGraph.of(for_a_miner(self.game)), self.perception.kinds)
        self._make_controller = controller

    def run(
        self,
        task: str,
        env: gymnasium.Env[Any, Any],
        seed: int | None = None,
        *,
        max_ticks: int = 36_000,
        options: dict[str, Any] | None = None,
        listeners: Sequence[Listener] = (),
    ) -> Episode:
        """Reset `env` with `seed` and `options`, and play until the task is done, the agent dies or time runs out."""
        goal, began = parse_task(task, self.game), time.perf_counter()
        play = Play(env, self.game, goal, max_ticks, listeners, seed, options)
        try:
            play.emit(Started(0, task, goal, max_ticks))
            play.check()
            self._pursue(goal, play)
        except EpisodeOver as over:
            return play.end(over.ending, over.detail, time.perf_counter() - began)
        except NoRouteError as error:
            return play.end("no_plan", str(error), time.perf_counter() - began)
        except KeyboardInterrupt:
            play.end("interrupted", None, time.perf_counter() - began)
            raise

    def _pursue(self, goal: Goal, play: Play) -> NoReturn:
        avatar, expected = play.avatar, list[Step]()
        controller = self._make_controller(avatar, self.perception)
        while True:
            have = controller.holdings()
            have[goal.item] = avatar.count(goal.item)  # a table on the ground is not a table in hand
            steps = provisioned(self.planner.plan(goal, have, avatar.uses_left()), self.game)
            if steps != expected:
                play.emit(Planned(avatar.tick, tuple(steps)))
            step, *expected = steps
            play.step, failure, began = step, None, avatar.tick
            play.emit(StepStarted(avatar.tick, step, avatar.position))
            try:
                controller.carry_out(step, expected)
            except StepFailedError as error:
                failure = str(error)
            play.step = None
            play.emit(StepEnded(avatar.tick, step, failure, dict(avatar.inventory)))
            if avatar.tick == began:
                avatar.act({"ticks": 20})  # time must pass, or a step that fails at once would be retried for ever
