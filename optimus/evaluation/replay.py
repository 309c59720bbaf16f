"""Plays a recorded episode again from its seed and actions, with no agent, and checks it against the record."""

from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, Self

import gymnasium

from optimus.core.contract import Observation, items_in
from optimus.core.errors import InputError
from optimus.core.events import Episode, Event, Listener, Started, StepEnded, StepStarted
from optimus.core.files import explaining, replacing
from optimus.core.rules import EMBEDDED_WORLD
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.records import Tape
from optimus.recording import video
from optimus.recording.directory import RunDirectory

Size = tuple[int, int]  # height and width
MakeEnv = Callable[[Size | None], gymnasium.Env[Any, Any]]


class DivergedError(Exception):
    """The world did not do what was recorded."""


@dataclass(frozen=True)
class Replay:
    make_env: MakeEnv
    seed: int
    options: dict[str, Any]
    tape: Tape
    caption: str | None = None  # in place of the task's words

    @classmethod
    def of_run(cls, directory: RunDirectory) -> Self:
        config, tape = directory.config(), Tape([dict(action) for action in directory.actions()])
        for event in directory.events():
            tape(event)
        return cls(_if_repeatable(config.world, config.make_env), config.seed, config.options, tape)

    @classmethod
    def of_episode(cls, directory: EvalDirectory, task: str, seed: int) -> Self:
        config = directory.config()
        task = config.suite.task_name(task)
        result = next((result for result in directory.results() if result.key == (task, seed)), None)
        if result is None:
            raise InputError(f"{directory.path} has no finished episode of {task} with seed {seed}.")
        trial = next(trial for trial in config.trials() if trial.key == result.key)
        caption = f"{task} ({config.conditions})"
        make_env = _if_repeatable(config.conditions.world, partial(config.conditions.make_env, edition=config.edition))
        return cls(make_env, result.world_seed, trial.start, directory.tape(result), caption)

    def verify(self) -> Episode:
        """The recorded outcome, once the world has arrived at it again. Raises `DivergedError` otherwise."""
        with closing(self.make_env(None)) as env:
            return self._play(env, lambda event: None)

    def film(self, path: Path, size: Size = video.SIZE, speed: int = video.SPEED) -> Episode:
        """As `verify`, and writes a video, but only of a faithful replay."""
        try:
            with closing(self.make_env(size)) as env, replacing(path) as draft:
                draft.touch()  # FFmpeg would not find a bad path until the first frame
                with video.filming(env, draft, speed) as film:
                    return self._play(film.env, film)
        except OSError:
            with explaining(f"Cannot write {path}"):
                raise

    @property
    def episode(self) -> Episode:
        if not self.tape.events or not isinstance(last := self.tape.events[-1], Episode):
            raise InputError("The recording has no outcome to check a replay against: it was killed, or is under way.")
        return last

    def _play(self, env: gymnasium.Env[Any, Any], listener: Listener) -> Episode:
        episode, actions = self.episode, deque(self.tape.actions)
        observation, info = env.reset(seed=self.seed, options=self.options)
        for event in self.tape.events:
            tick = event.ticks if isinstance(event, Episode) else event.tick
            while actions and info["ticks"] < tick:
                observation, _, _, _, info = env.step(actions.popleft())
            _expect("tick", tick, info["ticks"], tick)
            _check(event, observation, info)
            listener(replace(event, task=self.caption) if self.caption and isinstance(event, Started) else event)
        _expect("number of actions left", 0, len(actions), episode.ticks)
        return episode


def _if_repeatable(world: str, make_env: MakeEnv) -> MakeEnv:
    def refuse(size: Size | None) -> NoReturn:
        raise InputError(f"Only the embedded world repeats an episode exactly, and this one was played in {world}.")

    return make_env if world == EMBEDDED_WORLD else refuse


def _check(event: Event, observation: Observation, info: dict[str, Any]) -> None:
    if isinstance(event, StepStarted):
        _expect("position", event.position, tuple(observation["location_stats"]["pos"].tolist()), info["ticks"])
    if isinstance(event, StepEnded | Episode):
        _expect("inventory", dict(event.inventory), dict(items_in(observation)), info["ticks"])
    if isinstance(event, Episode):
        _expect("cause of death", event.detail if event.ending == "died" else None, info.get("death"), info["ticks"])


def _expect(what: str, recorded: object, replayed: object, tick: int) -> None:
    if recorded != replayed:
        raise DivergedError(f"The replay left the record by tick {tick:,}: the {what} is {replayed}, not {recorded}.")
