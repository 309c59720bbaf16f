"""The Gymnasium environment `optimus/Overworld-v0`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np

from optimus.core.contract import EMPTY, TICKS_PER_SECOND, Observation
from optimus.core.editions import BARE, LATEST, Edition
from optimus.core.geometry import cell_at
from optimus.core.kernel import Array
from optimus.core.rules import load_game
from optimus.core.validation import validated
from optimus.worlds.overworld import spaces
from optimus.worlds.overworld.inventory import observe_slots
from optimus.worlds.overworld.options import Settings, read_start
from optimus.worlds.overworld.render import Renderer
from optimus.worlds.overworld.resource_pack import ResourcePack
from optimus.worlds.overworld.simulation import Simulation
from optimus.worlds.overworld.terrain import Terrain
from optimus.worlds.overworld.textures import make_style
from optimus.worlds.overworld.voxels import Voxels

GAME = "1.16.5"


class Overworld(gymnasium.Env[Observation, Mapping[str, Any]]):
    """Survival in an endless voxel world, by the rules of Minecraft 1.16.5, seen in the first person.

    Actions and observations are those of `optimus.core.contract`. The reward is always 0. Death terminates the
    episode, and `max_ticks` truncates it. `info` has `ticks`, and `refused` or `death` with a reason when they apply.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": TICKS_PER_SECOND}  # type: ignore[misc]
    simulation: Simulation

    def __init__(
        self,
        image_size: tuple[int, int] = (160, 256),
        view_distance: int = 48,
        style: int = 0,
        max_ticks: int | None = None,
        render_mode: str | None = None,
        render_size: tuple[int, int] | None = None,
        edition: Edition = LATEST,
        textures: str | Path | None = None,
    ) -> None:
        self.settings = settings = validated(
            Settings,
            {"image_size": image_size, "view_distance": view_distance, "style": style, "max_ticks": max_ticks}
            | {"render_mode": render_mode, "render_size": render_size, "edition": edition, "textures": textures},
        )
        self.render_mode = render_mode
        self.game = load_game(GAME)
        self.item_names = (EMPTY, *(name for name in self.game.items if name != EMPTY))
        self.observation_space: Any = spaces.observation_space(self.game, settings.image_size)
        self.action_space: Any = spaces.action_space(self.item_names)
        look = make_style(settings.style, ResourcePack(settings.textures) if settings.textures else None)
        self._eyes, self._camera = (
            Renderer(look, size, self.game.body.field_of_view, settings.view_distance)
            for size in (settings.image_size, settings.render_size or settings.image_size)
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        start = read_start(options, self.game)
        super().reset(seed=seed)
        alive = self.settings.edition != BARE
        terrain = Terrain(self.game, int(self.np_random.integers(2**62)), dressed=alive)
        voxels = Voxels(terrain, self.settings.view_distance)
        self.simulation = Simulation(self.game, voxels, start.point_in(terrain), self.np_random, alive)
        for item, count in start.inventory.items():
            self.simulation.inventory.add(item, count, start.uses_left.get(item))
        x, _, z = cell_at(self.simulation.player.position)
        return self.observe(), {"ticks": 0, "biome": terrain.biome(x, z).name.lower()}

    def step(self, action: Mapping[str, Any]) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        info = self.advance(action)
        return self.observe(), 0.0, *self._ending(), info

    def advance(self, action: Mapping[str, Any]) -> dict[str, Any]:
        """A step that draws no frame, and returns only its `info`."""
        keys, simulation = spaces.read_action(action, self.item_names), self.simulation
        info: dict[str, Any] = {}
        if not any(self._ending()) and (refusals := simulation.begin(keys)):
            info["refused"] = "; ".join(refusals)
        for _ in range(keys.get("ticks", 1)):
            if not any(self._ending()):
                simulation.tick(keys)
        if simulation.player.death:
            info["death"] = simulation.player.death
        return info | {"ticks": simulation.ticks}

    def render(self) -> Any:
        return self._draw(self._camera) if self.render_mode == "rgb_array" else None

    def _ending(self) -> tuple[bool, bool]:
        return self.simulation.player.death is not None, self.simulation.ticks == self.settings.max_ticks

    def _draw(self, renderer: Renderer) -> Array:
        simulation, player = self.simulation, self.simulation.player
        boxes = np.concatenate([simulation.drops.visible_from(player.eye), simulation.herds.parts(player.eye)[0]])
        dug, progress = simulation.digging, simulation.dig_progress
        return renderer.draw(simulation.voxels, player.eye, player.pitch, player.yaw, boxes, dug, progress)

    def observe(self) -> Observation:
        player, inventory = self.simulation.player, self.simulation.inventory
        return {
            "rgb": self._draw(self._eyes),
            "inventory": observe_slots(inventory.slots),
            "equipment": observe_slots([inventory.slots[0], *inventory.worn]),
            "location_stats": {
                "pos": np.array(player.position),
                "pitch": np.array([player.pitch]),
                "yaw": np.array([player.yaw]),
            },
            "life_stats": {
                "life": np.array([player.health], np.float32),
                "food": np.array([player.hunger.food], np.float32),
                "oxygen": np.array([max(player.air, 0)], np.float32),
            },
        }
