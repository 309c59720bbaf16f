"""The Gymnasium environment `optimus/Luanti-v0`."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np

from optimus.core.contract import EMPTY, TICKS_PER_SECOND, Observation
from optimus.core.errors import ServiceError
from optimus.core.luanti import LUANTI
from optimus.core.rules import load_game
from optimus.core.validation import validated
from optimus.worlds.luanti.engine import Engine
from optimus.worlds.luanti.installation import find_installation, lockstep_library
from optimus.worlds.luanti.options import Settings
from optimus.worlds.luanti.play import Play
from optimus.worlds.luanti.stage import LuantiStage
from optimus.worlds.options import Start, read_start
from optimus.worlds.overworld import spaces


class Luanti(gymnasium.Env[Observation, Mapping[str, Any]]):
    """Survival in Minetest Game, played by keyboard and mouse on a virtual display. Each reset launches a new world.

    Actions and observations are those of `optimus.core.contract`. The reward is always 0. Death terminates the
    episode, and `max_ticks` truncates it. `info` has `ticks`, and `refused` or `death` with a reason when they apply.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": TICKS_PER_SECOND}  # type: ignore[misc]

    def __init__(
        self,
        image_size: tuple[int, int] = (160, 256),
        view_distance: int = 48,
        night_vision: bool = True,
        lockstep: bool | None = None,
        max_ticks: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.settings = settings = validated(
            Settings,
            {"image_size": image_size, "view_distance": view_distance, "night_vision": night_vision}
            | {"lockstep": lockstep, "max_ticks": max_ticks, "render_mode": render_mode},
        )
        self.render_mode = render_mode
        self.game = load_game(LUANTI)
        self.item_names = (EMPTY, *self.game.items)
        self.observation_space: Any = spaces.observation_space(self.game, settings.image_size)
        self.action_space: Any = spaces.action_space(self.item_names)
        self.stage = LuantiStage(self.game, settings.view_distance, self.running_play)
        self._installation, self._library = find_installation(), _library_for(settings.lockstep)
        self._play: Play | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        start = read_start(Start, options, self.game)
        super().reset(seed=seed)
        self.close()
        map_seed = int(self.np_random.integers(2**62)) if seed is None else seed % 2**64
        engine = Engine(self._installation, self._library, self.settings, self.game.body, map_seed)
        self._play = play = Play(engine, self.game)
        with engine.guarded():
            play.begin(start.stacks(self.game), start.position)
            return play.observe(), {"ticks": 0, "game": LUANTI, "lockstep": engine.clock.is_lockstep}

    def step(self, action: Mapping[str, Any]) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        keys, play = spaces.read_action(action, self.item_names), self.running_play()
        info: dict[str, Any] = {}
        with play.engine.guarded():
            if not any(self._ending(play)):
                ticks = int(min(keys.get("ticks", 1), self._ticks_left(play)))
                if refusals := play.act(keys, ticks):
                    info["refused"] = "; ".join(refusals)
            if play.death:
                info["death"] = play.death
            return play.observe(), 0.0, *self._ending(play), info | {"ticks": play.ticks}

    def render(self) -> Any:
        if self.render_mode != "rgb_array":
            return None
        engine = self.running_play().engine
        with engine.guarded():
            return engine.screen.picture()

    def close(self) -> None:
        if self._play:
            self._play.engine.close()

    def running_play(self) -> Play:
        if self._play is None or not self._play.engine.is_running:
            raise ServiceError("Luanti is not running. Call reset() to launch it.")
        return self._play

    def _ticks_left(self, play: Play) -> float:
        return (self.settings.max_ticks or np.inf) - play.ticks

    def _ending(self, play: Play) -> tuple[bool, bool]:
        return play.death is not None, self._ticks_left(play) <= 0


def _library_for(lockstep: bool | None) -> Path | None:
    if lockstep is False:
        return None
    try:
        return lockstep_library()
    except ServiceError as error:
        if lockstep:
            raise
        warnings.warn(f"Luanti will run in real time. {error}", stacklevel=2)
        return None
