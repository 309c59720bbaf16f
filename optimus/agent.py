"""The loop: retrieve, plan, act, reflect, remember."""

import time
from collections.abc import Callable, Collection, Sequence
from typing import Any, NoReturn

import gymnasium

from optimus.assembly import planner_for, reflector_for
from optimus.backbones.backbone import Backbone
from optimus.controller.avatar import Avatar
from optimus.controller.controller import Controller, PixelController
from optimus.controller.failure import StepFailedError
from optimus.controller.perception import LearnedPerception, Perception
from optimus.core.ablation import Ablation, checked
from optimus.core.events import Episode, Event, Listener, Planned, Started, StepEnded, StepStarted
from optimus.core.experience import Lesson
from optimus.core.game import Game
from optimus.core.goal import Step
from optimus.core.rules import load_game
from optimus.memory.memory import Memory
from optimus.memory.witness import Witness
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.planner import NoRouteError
from optimus.planner.strategy import Brief, Strategy
from optimus.planner.wish import read_wish
from optimus.play import EpisodeOver, Play
from optimus.reflector.reflector import Objection, Reflector, Watch


class Agent:
    """`game` is a version, or the rules to believe at first. With no `memory` it reads the starter, and learns nothing.

    Each part can be swapped: pass a `perception`, `planner` or `reflector`, or a function that makes a `controller`.
    """

    def __init__(
        self,
        game: str | Game = "1.16.5",
        *,
        memory: Memory | None = None,
        backbone: Backbone | None = None,
        without: Collection[Ablation] = (),
        repair: bool = True,
        perception: Perception | None = None,
        planner: Strategy | None = None,
        reflector: Reflector | None = None,
        controller: Callable[[Avatar, Perception], Controller] = PixelController,
    ) -> None:
        without = checked(without)
        self.game = load_game(game) if isinstance(game, str) else game
        self.memory, self.backbone = memory or Memory.starter(), backbone
        self.perception = perception or LearnedPerception.load()
        self.knowledge = LearnedKnowledge(self.game, sources=self.perception.kinds)
        self.planner = planner or planner_for(self.knowledge, self.memory, backbone, without, repair)
        self.reflector = reflector or reflector_for(self.memory, backbone, without)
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
        began, preamble = time.perf_counter(), list[Event]()
        goal = read_wish(task, self.game, self.backbone, preamble.append)
        self.knowledge.start_from(self.memory.evidence(self.game.name))
        play = Play(env, self.knowledge.rules, Started(0, task, goal, max_ticks), listeners, seed, options)
        controller = self._make_controller(play.avatar, self.perception)
        watch = Watch(self.reflector, task, play.avatar, controller, play.emit)
        witness = Witness(self.knowledge.rules, play.avatar.observation, self.knowledge.observe)
        play.listeners += [witness, watch]
        try:
            play.begin(preamble)
            self._pursue(play, controller, watch)
        except EpisodeOver as over:
            episode = play.end(over.ending, over.detail, time.perf_counter() - began)
        except NoRouteError as error:
            episode = play.end("no_plan", str(error), time.perf_counter() - began)
        except KeyboardInterrupt:
            play.end("interrupted", None, time.perf_counter() - began)
            raise
        if self.memory.learns:
            self.memory.learn(Lesson(self.game.name, watch.cases, witness.plans, tuple(self.knowledge.seen)))
        return episode

    def _pursue(self, play: Play, controller: Controller, watch: Watch) -> NoReturn:
        avatar, goal, rest, setback = play.avatar, play.goal, list[Step](), None
        while True:
            have = controller.holdings()
            have[goal.item] = avatar.count(goal.item)  # a table on the ground is not a table in hand
            frame = avatar.observation["rgb"]
            brief = Brief(
                play.task, goal, have, avatar.uses_left(), frame, avatar.tick, () if setback else rest, setback
            )
            steps, avatar.game = self.planner.plan(brief, play.emit), self.knowledge.rules
            if steps != rest:
                play.emit(Planned(avatar.tick, tuple(steps)))
            step, *rest = steps
            play.step, setback = step, None
            play.emit(StepStarted(avatar.tick, step, avatar.position))
            try:
                controller.carry_out(step, rest, watch.reflect)
            except StepFailedError as error:
                setback = str(error)
            except Objection as objection:
                setback = str(objection)
                if predicament := objection.opinion.predicament:
                    controller.escape(predicament, step)
            play.step = None
            play.emit(StepEnded(avatar.tick, step, setback, dict(avatar.inventory)))
            if avatar.tick == brief.tick:
                avatar.act({"ticks": 20})  # time must pass, or a step that fails at once would be retried for ever
