"""One life's bookkeeping, an episode at a time. It holds the environment, so that the agent's parts never do."""

from collections.abc import Sequence
from typing import Any

import gymnasium

from optimus.controller.avatar import Avatar
from optimus.core.contract import Action, Observation, items_in
from optimus.core.errors import InputError
from optimus.core.events import (
    Acted,
    Ending,
    Episode,
    Event,
    FellBack,
    Listener,
    Started,
    StepEnded,
    StepStarted,
)
from optimus.core.game import Game
from optimus.core.goal import Step


class EpisodeOver(Exception):
    def __init__(self, ending: Ending, detail: str | None = None) -> None:
        self.ending: Ending = ending
        self.detail = detail


class Play:
    _started: Started

    def __init__(self, env: gymnasium.Env[Observation, Any], game: Game, observation: Observation, tick: int) -> None:
        """`observation` is the last that `env` gave, at `tick`."""
        self._env, self._observation, self._ticks = env, observation, tick
        self.avatar = Avatar(game, observation, self._act, lambda why: self.emit(FellBack(self._ticks, why)))
        self.avatar.read(observation, tick)
        self._listeners: Sequence[Listener] = ()
        self._step: Step | None = None  # under way
        self._stops_at_goal = False
        self._verdict: bool | None = None  # of a world that has a task of its own

    def begin(
        self, started: Started, listeners: Sequence[Listener], preamble: Sequence[Event], stops_at_goal: bool
    ) -> None:
        if (budget := started.max_ticks - self._ticks) < 1:
            raise InputError(f"max_ticks must be at least 1, not {budget}")
        self._started, self._listeners, self._stops_at_goal = started, listeners, stops_at_goal
        for event in (started, *preamble):
            self.emit(event)
        self._check()

    def emit(self, event: Event) -> None:
        if isinstance(event, StepStarted | StepEnded):
            self._step = event.step if isinstance(event, StepStarted) else None
        for listener in self._listeners:
            listener(event)

    @property
    def is_achieved(self) -> bool:
        """Success is judged here, from what the world says or from its inventory, and never by the agent."""
        if self._verdict is not None:
            return self._verdict
        return self._started.goal is None or self._started.goal.is_met(items_in(self._observation))

    def end(self, ending: Ending, detail: str | None, seconds: float) -> Episode:
        inventory, success, goal = dict(items_in(self._observation)), ending == "achieved", self._started.goal
        if self._step:
            self.emit(StepEnded(self._ticks, self._step, None if success else ending, inventory))
        episode = Episode(self._ticks, goal.item if goal else "", success, ending, detail, seconds, inventory)
        self.emit(episode)
        self._listeners = ()  # they lead to the controller and back here, and such a cycle would keep its map alive
        return episode

    def _check(self) -> None:
        # A real game may take longer over an action than was asked.
        if self._stops_at_goal and self.is_achieved and self._ticks <= self._started.max_ticks:
            raise EpisodeOver("achieved")
        if self._ticks >= self._started.max_ticks:
            raise EpisodeOver("out_of_time", str(self._step))

    def _act(self, action: Action) -> None:
        ticks = min(action.get("ticks", 1), self._started.max_ticks - self._ticks)
        action = action | {"ticks": ticks}
        self._observation, _, died, cut_short, info = self._env.step(action)
        self._ticks = info.get("ticks", self._ticks + ticks)
        self._verdict = info.get("success")
        self.avatar.read(self._observation, self._ticks)
        self.emit(Acted(self._ticks, action, self._observation))
        if died:
            raise EpisodeOver("died", info.get("death"))
        self._check()
        if cut_short:
            raise EpisodeOver("out_of_time", str(self._step))
