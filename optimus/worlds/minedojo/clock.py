"""The ticks that count towards an episode, and what is sent with each."""

import math
from collections.abc import Mapping
from typing import Any

from optimus.core.geometry import wrapped
from optimus.worlds.minedojo.mission import Mission


class EpisodeOverError(Exception):
    """The player died or the time ran out, part of the way through an action."""


class Clock:
    def __init__(self, mission: Mission, max_ticks: int | None) -> None:
        self.mission, self._limit, self.ticks = mission, max_ticks or math.inf, 0
        self.last: Mapping[str, Any] = {}  # what went with the last tick
        self._always: Mapping[str, Any] = {}
        self._turn: list[float] = []

    @property
    def is_out_of_time(self) -> bool:
        return self.ticks >= self._limit

    def begin(self, pitch: float, yaw: float, sneak: bool) -> None:
        """Starts an action. The turn goes with its first tick, and `sneak` with all, to keep the player on a ledge."""
        now = self.mission.state.angles[0]
        turn = [min(max(pitch, -90 - now), 90 - now), wrapped(yaw)]
        self._turn, self._always = turn if any(turn) else [], {"sneak": int(sneak)}

    def finish_turn(self, keys: Mapping[str, int] | None = None) -> None:
        """The game aims with the camera of the frame before, so what needs the turn must come a tick after it."""
        if self._turn:
            self.tick(keys)

    def tick(self, commands: Mapping[str, Any] | None = None) -> None:
        if self.mission.death or self.is_out_of_time:
            raise EpisodeOverError
        self.last = {**self._always, **(commands or {}), **({"camera": self._turn} if self._turn else {})}
        self._turn = []
        self.mission.tick(self.last)
        self.ticks += 1
