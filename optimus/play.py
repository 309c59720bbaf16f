"""One episode's bookkeeping. It holds the environment, so that the agent's parts never do."""

from collections.abc import Sequence
from typing import Any

import gymnasium

from optimus.controller.avatar import Avatar
from optimus.core.contract import Action, Observation, items_in
from optimus.core.errors import InputError
from optimus.core.events import Acted, Ending, Episode, Event, FellBack, Listener, Started, StepEnded
from optimus.core.game import Game
from optimus.core.goal import Step


class EpisodeOver(Exception):
    def __init__(self, ending: Ending, detail: str | None = None) -> None:
        self.ending: Ending = ending
        self.detail = detail


class Play:
    def __init__(
        self,
        env: gymnasium.Env[Observation, Any],
        game: Game,
        started: Started,
        listeners: Sequence[Listener],
        seed: int | None,
        options: dict[str, Any] | None,
    ) -> None:
        if started.max_ticks < 1:
            raise InputError(f"max_ticks must be at least 1, not {started.max_ticks}")
        self._env, self._started, self._max_ticks = env, started, started.max_ticks
        self.task, self.goal, self.listeners = started.task, started.goal, list(listeners)
        self._observation: Observation = env.reset(seed=seed, options=options)[0]
        self._ticks = 0
        self.avatar = Avatar(game, self._observation, self._act, lambda why: self.emit(FellBack(self._ticks, why)))
        self.step: Step | None = None  # under way

    def begin(self, preamble: Sequence[Event]) -> None:
        for event in (self._started, *preamble):
            self.emit(event)
        self.check()

    def emit(self, event: Event) -> None:
        for listener in self.listeners:
            listener(event)

    def check(self) -> None:
        """Success is judged here, from the world's inventory, and never by the agent."""
        if self.goal.is_met(items_in(self._observation)):
            raise EpisodeOver("achieved")
        if self._ticks >= self._max_ticks:
            raise EpisodeOver("out_of_time", str(self.step))

    def end(self, ending: Ending, detail: str | None, seconds: float) -> Episode:
        inventory, success = dict(items_in(self._observation)), ending == "achieved"
        if self.step:
            self.emit(StepEnded(self._ticks, self.step, None if success else ending, inventory))
        episode = Episode(self._ticks, self.goal.item, success, ending, detail, seconds, inventory)
        self.emit(episode)
        self.listeners.clear()  # they lead to the controller and back here, and such a cycle would keep its map alive
        return episode

    def _act(self, action: Action) -> None:
        ticks = min(action.get("ticks", 1), self._max_ticks - self._ticks)
        action = action | {"ticks": ticks}
        self._observation, _, died, cut_short, info = self._env.step(action)
        self._ticks = info.get("ticks", self._ticks + ticks)
        self.avatar.read(self._observation, self._ticks)
        self.emit(Acted(self._ticks, action, self._observation))
        if died:
            raise EpisodeOver("died", info.get("death"))
        self.check()
        if cut_short:
            raise EpisodeOver("out_of_time", str(self.step))
