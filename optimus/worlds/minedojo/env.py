"""The Gymnasium environment `optimus/MineDojo-v0`."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import gymnasium

from optimus.core.contract import EMPTY, TICKS_PER_SECOND, Observation
from optimus.core.errors import ServiceError
from optimus.core.goal import Goal
from optimus.core.rules import load_game
from optimus.core.validation import validated
from optimus.worlds.minedojo.clock import Clock
from optimus.worlds.minedojo.hud import hud_mask
from optimus.worlds.minedojo.installation import import_minedojo
from optimus.worlds.minedojo.lidar import ray_offsets
from optimus.worlds.minedojo.mission import Mission, replace_item_command
from optimus.worlds.minedojo.names import GAME
from optimus.worlds.minedojo.options import DojoStart, Settings
from optimus.worlds.minedojo.play import Play
from optimus.worlds.minedojo.stage import MineDojoStage, voxel_arguments
from optimus.worlds.minedojo.tasks import find_task
from optimus.worlds.options import read_start
from optimus.worlds.overworld import spaces

LARGEST_SEED = 2**63 - 1
QUIET = "/gamerule sendCommandFeedback false"  # or each command would leave a line of chat in the picture


class MineDojo(gymnasium.Env[Observation, Mapping[str, Any]]):
    """Survival in Minecraft 1.11.2, open-ended or in one of MineDojo's tasks. Each reset launches a new world.

    Actions and observations are those of `optimus.core.contract`. The reward is always 0. Death terminates the
    episode, and `max_ticks` truncates it. `info` has `ticks`, `refused` or `death` with a reason when they apply, and
    in a task MineDojo's verdict as `success`. That of `reset` then has the task's `goal` too.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": TICKS_PER_SECOND}  # type: ignore[misc]

    def __init__(
        self,
        image_size: tuple[int, int] = (160, 256),
        task: str | None = None,
        lidar: tuple[int, int] | None = None,
        max_ticks: int | None = None,
        render_mode: str | None = None,
        bridge: Callable[[], Any] | None = None,
    ) -> None:
        """`bridge` makes what MineDojo is to talk to in place of the Java game."""
        self.settings = settings = validated(
            Settings,
            {"image_size": image_size, "task": task, "lidar": lidar}
            | {"max_ticks": max_ticks, "render_mode": render_mode, "bridge": bridge},
        )
        import_minedojo()
        self.render_mode = render_mode
        self.game = load_game(GAME)
        self.item_names = (EMPTY, *self.game.items)
        self.observation_space: Any = spaces.observation_space(self.game, settings.image_size)
        self.action_space: Any = spaces.action_space(self.item_names)
        self.hud = hud_mask(settings.image_size)
        self.stage = MineDojoStage(self.game, settings.lidar is not None, lambda: self._running_play().clock.mission)
        self._task = None if settings.task is None else find_task(settings.task)
        self._play: Play | None = None

    @property
    def goal(self) -> Goal | None:
        return self._task.goal if self._task else None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        start = read_start(DojoStart, options, self.game)
        start.task = start.task or self.settings.task
        arguments = start.arguments(self.game) | self._senses()
        super().reset(seed=seed)
        self._task = task = find_task(start.task) if start.task else None
        self.close()
        number = (int(self.np_random.integers(LARGEST_SEED)) if seed is None else seed) % LARGEST_SEED
        arguments |= {"seed": number, "world_seed": str(number or LARGEST_SEED)}  # to the game, 0 means any world
        mission = Mission(task.kind if task else "open-ended", arguments, self.settings.bridge)
        self._play = Play(Clock(mission, self.settings.max_ticks), self.game)
        worn_down = [
            replace_item_command(slot, stack.item, self.game.items[stack.item].durability - stack.uses_left)
            for slot, stack in enumerate(start.stacks(self.game))
            if stack.item in start.uses_left
        ]
        mission.command(QUIET, *worn_down)
        info = self._info(self._play.clock) | {"game": GAME} | ({"goal": task.goal} if task else {})
        return mission.caught_up().observe(self.game.body), info

    def step(self, action: Mapping[str, Any]) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        keys, play = spaces.read_action(action, self.item_names), self._running_play()
        clock, mission = play.clock, play.clock.mission.caught_up()
        refusals = [] if mission.death or clock.is_out_of_time else play.act(keys)
        info = self._info(clock) | ({"refused": "; ".join(refusals)} if refusals else {})
        return mission.observe(self.game.body), 0.0, mission.death is not None, clock.is_out_of_time, info

    def render(self) -> Any:
        if self.render_mode != "rgb_array":
            return None
        return self._running_play().clock.mission.observe(self.game.body)["rgb"]

    def close(self) -> None:
        if self._play:
            self._play.clock.mission.close()

    def _running_play(self) -> Play:
        if self._play is None or not self._play.clock.mission.is_running:
            raise ServiceError("Minecraft is not running. Call reset() to launch it.")
        return self._play

    def _senses(self) -> dict[str, Any]:
        size, lidar = self.settings.image_size, self.settings.lidar
        rays = {"lidar_rays": ray_offsets(lidar, size, self.game), **voxel_arguments()} if lidar else {}
        return {"image_size": size, "use_lidar": bool(lidar), "use_voxel": False, **rays}

    def _info(self, clock: Clock) -> dict[str, Any]:
        info: dict[str, Any] = {"ticks": clock.ticks}
        if self._task:
            info["success"] = clock.mission.success
        if clock.mission.death:
            info["death"] = clock.mission.death
        return info
