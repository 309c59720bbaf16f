"""What a run's events leave out: the route, the inventory and the frames."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple, SupportsFloat

import gymnasium

from optimus.core.contract import Observation
from optimus.core.events import Episode, Event, Reflected, StepStarted
from optimus.core.experience import Frame
from optimus.evaluation.records import Tape
from optimus.evaluation.replay import Replay
from optimus.memory.buffers import ClipBuffer
from optimus.memory.pictures import decode
from optimus.recording.moments import Moment

MOST_GLANCES = 240
GLANCE_TICKS = 10  # between two, at least

Info = dict[str, Any]
Glance = tuple[Moment, Frame]


class Place(NamedTuple):
    tick: int
    x: float
    y: float
    z: float
    yaw: int


class Condition(NamedTuple):
    inventory: dict[str, int]
    in_hand: str
    health: int | None  # unknown without a replay
    food: int | None


class Trace:
    def __init__(self, tape: Tape) -> None:
        self._windows = list(_clip_windows(tape.events))
        self._interval = max(sum(action.get("ticks", 1) for action in tape.actions) / MOST_GLANCES, GLANCE_TICKS)
        self._glances: list[Glance] = []
        self._latest: list[Glance] = []
        self.route: list[Place] = []
        self.conditions: list[tuple[int, Condition]] = []  # from each tick at which it changed
        self.clips = [ClipBuffer() for _ in self._windows]  # for each verdict, as the reflector had it

    @property
    def glances(self) -> list[Glance]:
        return self._glances + self._latest

    def replay(self, replay: Replay) -> gymnasium.Env[Any, Any]:
        """Returns the world as it ended, or raises `DivergedError`. A recording with no outcome is taken as it is."""
        events = replay.tape.events
        with closing(_Watched(replay.make_env(None), self._note)) as env:
            if events and isinstance(events[-1], Episode):
                replace(replay, make_env=lambda size: env).verify()
            else:
                env.reset(seed=replay.seed, options=replay.options)
                for action in replay.tape.actions:
                    env.step(action)
        return env.unwrapped

    def read(self, moments: Sequence[Moment]) -> None:
        """They begin after the first action, so the first also stands for the start."""
        for moment in (*(first.model_copy(update={"tick": 0}) for first in moments[:1]), *moments):
            self._note(moment, decode(moment.picture) if moment.picture else None)

    def _note(self, now: Moment, frame: Frame | None) -> None:
        tick, (x, y, z) = now.tick, (round(each, 1) for each in now.position)
        self.route.append(Place(tick, x, y, z, round(now.yaw)))
        condition = Condition(now.inventory, now.in_hand, now.health, now.food)
        if not self.conditions or condition != self.conditions[-1][1]:
            self.conditions.append((tick, condition))
        if frame is None:
            return
        self._latest = [(now, frame)]
        if tick >= len(self._glances) * self._interval:
            self._glances.append(self._latest.pop())
        upcoming = bisect_left(self._windows, tick, key=lambda window: window[1])
        if upcoming < len(self._windows) and tick > self._windows[upcoming][0]:
            self.clips[upcoming].add(frame, tick)


class _Watched(gymnasium.Wrapper[Observation, Mapping[str, Any], Observation, Mapping[str, Any]]):
    def __init__(self, env: gymnasium.Env[Any, Any], note: Callable[[Moment, Frame], None]) -> None:
        super().__init__(env)
        self._note = note

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        seen, info = self.env.reset(seed=seed, options=options)
        self._note(Moment.of(seen, 0), seen["rgb"])
        return seen, info

    def step(self, action: Mapping[str, Any]) -> tuple[Observation, SupportsFloat, bool, bool, Info]:
        seen, reward, terminated, truncated, info = self.env.step(action)
        self._note(Moment.of(seen, info["ticks"]), seen["rgb"])
        return seen, reward, terminated, truncated, info


def _clip_windows(events: Iterable[Event]) -> Iterator[tuple[int, int]]:
    """For each verdict, the tick after which its clip began and that at which it ended."""
    began = 0
    for event in events:
        if isinstance(event, Reflected):
            yield began, event.tick
        if isinstance(event, Reflected | StepStarted):
            began = event.tick
