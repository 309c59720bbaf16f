"""The agent: its parts, and an episode from its task to what is remembered of it."""

import time
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import gymnasium

from optimus.assembly import planner_for, reflector_for
from optimus.backbones.backbone import Backbone
from optimus.controller.avatar import Avatar
from optimus.controller.controller import Controller, PixelController
from optimus.controller.failure import StepFailedError
from optimus.controller.perception import LearnedPerception, Perception
from optimus.controller.weights import weights_for
from optimus.core.ablation import Ablation, checked
from optimus.core.contract import Observation
from optimus.core.errors import InputError
from optimus.core.events import Episode, Event, Listener, Started
from optimus.core.experience import Lesson
from optimus.core.game import Game
from optimus.core.goal import MAX_TICKS
from optimus.core.rules import DEFAULT_GAME, load_game
from optimus.core.skill import Skill, SkillError
from optimus.memory.memory import Memory
from optimus.memory.witness import Witness
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.planner import NoRouteError
from optimus.planner.strategy import Strategy
from optimus.planner.wish import read_wish
from optimus.play import EpisodeOver, Play
from optimus.pursuit import Pursuit
from optimus.reflector.reflector import Reflector, Watch
from optimus.skills.performer import Performer
from optimus.skills.practice import Practice, callees_of, check, goal_of
from optimus.skills.sandbox import Sandbox

Info = dict[str, Any]


class Life(NamedTuple):
    """A body in a world, and what its controller has mapped. It lasts for any number of episodes, until it dies."""

    play: Play
    controller: Controller


class Agent:
    """`game` is a version, or the rules to believe at first. With no `memory` it reads the starter, and learns nothing.

    Each part can be swapped: pass a `perception`, `planner` or `reflector`, or a function that makes a `controller`.
    """

    def __init__(
        self,
        game: str | Game = DEFAULT_GAME,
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
        self.perception = perception or LearnedPerception.load(weights_for(self.game.name))
        self.knowledge = LearnedKnowledge(self.game, sources=self.perception.kinds)
        self.planner = planner or planner_for(self.knowledge, self.memory, backbone, without, repair)
        self.reflector = reflector or reflector_for(self.memory, backbone, without)
        self.skills, self.sandbox = None if "skills" in without else self.memory.skills, Sandbox()
        self._make_controller = controller

    def run(
        self,
        task: str,
        env: gymnasium.Env[Any, Any],
        seed: int | None = None,
        *,
        max_ticks: int | None = None,
        options: dict[str, Any] | None = None,
        listeners: Sequence[Listener] = (),
    ) -> Episode:
        """Reset `env` with `seed` and `options`, and play until the task is done, the agent dies or time runs out.

        A world that has a task of its own names the `goal` on reset, and judges the `success` of each step.
        """
        preamble = list[Event]()
        life, info = self._enter(env, seed, options)
        goal = info.get("goal") or read_wish(task, self.game, self.backbone, preamble.append)
        started = Started(0, task, goal, goal.usual_budget if max_ticks is None else max_ticks)
        return self.attempt(life, started, listeners=listeners, preamble=preamble)

    def run_skill(
        self,
        skill: Skill,
        env: gymnasium.Env[Any, Any],
        seed: int | None = None,
        *,
        count: int = 1,
        beside: Sequence[Skill] = (),
        max_ticks: int = MAX_TICKS,
        options: dict[str, Any] | None = None,
        listeners: Sequence[Listener] = (),
        learns: bool = True,
    ) -> Episode:
        """As `run`, by this skill alone. It may call the skills `beside` it, and those of the library."""
        goal = goal_of(skill, self.game, count)
        life, started = self._enter(env, seed, options)[0], Started(0, skill.name, goal, max_ticks)

        def follow(pursuit: Pursuit) -> None:
            pursuit.practice.follow(skill, goal, beside=beside)

        return self.attempt(life, started, follow, listeners=listeners, learns=learns)

    def check_skill(self, skill: Skill, beside: Sequence[Skill] = ()) -> None:
        """Raises `SkillError` for all that can be found without playing it."""
        check(skill, callees_of(skill, beside, self.skills), self.game, self.sandbox)

    def inhabit(self, env: gymnasium.Env[Any, Any], observation: Observation, tick: int = 0) -> Life:
        """`observation` is the last that `env` gave, at `tick`."""
        self.recall()
        play = Play(env, self.knowledge.rules, observation, tick)
        return Life(play, self._make_controller(play.avatar, self.perception))

    def _enter(self, env: gymnasium.Env[Any, Any], seed: int | None, options: Info | None) -> tuple[Life, Info]:
        observation, info = env.reset(seed=seed, options=options)
        if (played := info.get("game", self.game.name)) != self.game.name:
            raise InputError(f"This world plays by the rules of {played}. Make the agent with Agent({played!r}).")
        return self.inhabit(env, observation), info

    def recall(self) -> None:
        """Believe what the memory holds just now."""
        self.knowledge.start_from(self.memory.evidence(self.game.name))

    def attempt(
        self,
        life: Life,
        started: Started,
        conduct: Callable[[Pursuit], None] | None = None,
        *,
        listeners: Sequence[Listener] = (),
        preamble: Sequence[Event] = (),
        learns: bool = True,
    ) -> Episode:
        """One episode of a life. It stops as soon as the goal is met, unless it has a `conduct` to see through."""
        (play, controller), began = life, time.perf_counter()
        self.recall()
        play.avatar.game = self.knowledge.rules
        watch = Watch(self.reflector, started.task, play.avatar, controller, play.emit)
        witness = Witness(self.knowledge.rules, play.avatar.observation, self.knowledge.observe)
        performer = Performer(play.avatar, controller, watch, play.emit)
        practice = Practice(performer, self.knowledge, self.sandbox, self.skills)
        pursuit = Pursuit(started.task, self.knowledge, self.planner, performer, practice)
        try:
            play.begin(started, [*listeners, witness, watch], preamble, stops_at_goal=conduct is None)
            if conduct:
                conduct(pursuit)
            elif started.goal:
                pursuit.achieve(started.goal)
                pursuit.put_to_use(started.goal)
            over = EpisodeOver("achieved" if play.is_achieved else "unmet")
        except EpisodeOver as ending:
            over = ending.with_traceback(None)
        except NoRouteError as error:
            over = EpisodeOver("no_plan", str(error))
        except (SkillError, StepFailedError) as error:
            over = EpisodeOver("unmet", str(error))
        except KeyboardInterrupt:
            play.end("interrupted", None, time.perf_counter() - began)
            raise
        episode = play.end(over.ending, over.detail, time.perf_counter() - began)
        if learns and self.memory.learns:
            # A skill's record is of the game that it was verified in. In another it may not even name real items.
            runs = tuple(practice.runs) if self.game.name == DEFAULT_GAME else ()
            self.memory.learn(Lesson(self.game.name, watch.cases, witness.plans, tuple(self.knowledge.seen), runs))
        return episode
