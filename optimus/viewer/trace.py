"""What a run's log leaves out, had by playing it again: the route, the inventory and the frames."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple, SupportsFloat

import gymnasium

from optimus.core.contract import Observation, items_in
from optimus.core.events import Episode, Event, Reflected, StepStarted
from optimus.evaluation.replay import Replay
from optimus.memory.buffers import ClipBuffer

MOST_GLANCES = 240
GLANCE_TICKS = 10  # between two, at least

Info = dict[str, Any]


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


class Trace(gymnasium.Wrapper[Observation, Mapping[str, Any], Observation, Mapping[str, Any]]):
    """Takes notes of all that passes through it."""

    def __init__(self, replay: Replay) -> None:
        """Raises `DivergedError`. A recording that was cut short has no outcome to check, and is taken as it is."""
        super().__init__(replay.make_env(None))
        events, actions = replay.tape.events, replay.tape.actions
        self._windows = list(_clip_windows(events))
        self._interval = max(sum(action.get("ticks", 1) for action in actions) / MOST_GLANCES, GLANCE_TICKS)
        self.route: list[Place] = []
        self.conditions: list[tuple[int, Condition]] = []  # from each tick at which it changed
        self.glances: dict[int, Observation] = {}
        self.clips = [ClipBuffer() for _ in self._windows]  # for each verdict, as the reflector had it
        with closing(self):
            if events and isinstance(events[-1], Episode):
                replace(replay, make_env=lambda size: self).verify()
            else:
                self.reset(seed=replay.seed, options=replay.options)
                for action in actions:
                    self.step(action)
        self.glances[self.route[-1].tick] = self._latest

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        seen, info = self.env.reset(seed=seed, options=options)
        self._note(seen, 0)
        return seen, info

    def step(self, action: Mapping[str, Any]) -> tuple[Observation, SupportsFloat, bool, bool, Info]:
        seen, reward, terminated, truncated, info = self.env.step(action)
        self._note(seen, info["ticks"])
        return seen, reward, terminated, truncated, info

    def _note(self, seen: Observation, tick: int) -> None:
        self._latest, location, life = seen, seen["location_stats"], seen["life_stats"]
        x, y, z = location["pos"].round(1).tolist()
        self.route.append(Place(tick, x, y, z, round(location["yaw"].item())))
        health, food = round(life["life"].item()), round(life["food"].item())
        condition = Condition(dict(sorted(items_in(seen).items())), seen["equipment"]["name"][0], health, food)
        if not self.conditions or condition != self.conditions[-1][1]:
            self.conditions.append((tick, condition))
        if tick >= len(self.glances) * self._interval:
            self.glances[tick] = seen
        upcoming = bisect_left(self._windows, tick, key=lambda window: window[1])
        if upcoming < len(self._windows) and tick > self._windows[upcoming][0]:
            self.clips[upcoming].add(seen["rgb"], tick)


def _clip_windows(events: Iterable[Event]) -> Iterator[tuple[int, int]]:
    """For each verdict, the tick after which its clip began and that at which it ended."""
    began = 0
    for event in events:
        if isinstance(event, Reflected):
            yield began, event.tick
        if isinstance(event, Reflected | StepStarted):
            began = event.tick
