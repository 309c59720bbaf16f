"""The embedded world's `Stage`."""

import numpy as np

from optimus.core.camera import pixel_rays
from optimus.core.contract import Observation
from optimus.core.geometry import Cell, Point, cell_at, cells_in, wrapped
from optimus.core.kernel import Array
from optimus.worlds.overworld.env import Overworld
from optimus.worlds.overworld.palette import CUTOUT, IDS, KIND, LIQUID, NAMES, PLANT, SHAPE
from optimus.worlds.overworld.rays import trace_all
from optimus.worlds.stage import Labels


class OverworldStage:
    def __init__(self, world: Overworld) -> None:
        self._world = world

    def labels(self, pixels: Array, grid: tuple[int, int]) -> Labels:
        player, voxels = self._world.simulation.player, self._world.simulation.voxels
        rays = pixel_rays(*grid, player.body.field_of_view, player.pitch, player.yaw).reshape(-1, 3)[pixels]
        stops = (SHAPE >= CUTOUT) | ((SHAPE == LIQUID) & (KIND[voxels[cell_at(player.eye)]] != KIND))
        limit = float(self._world.settings.view_distance)
        blocks, distances = trace_all(voxels.cells, stops, SHAPE == PLANT, player.eye, rays.astype(float), limit)
        return Labels(pixels, tuple(NAMES[block] for block in blocks), distances)

    def move_to(self, feet: Point, pitch: float, yaw: float) -> Observation:
        simulation = self._world.simulation
        player, (x, y, z) = simulation.player, map(float, feet)
        player.position, player.pitch, player.yaw = (x, y, z), float(pitch), wrapped(float(yaw))
        player.velocity = 0.0, 0.0, 0.0
        simulation.voxels.follow(feet)
        return self._world.observe()

    def fill(self, low: Cell, high: Cell, block: str) -> None:
        for cell in cells_in(low, high):
            self._world.simulation.voxels[cell] = IDS[block]

    def blocks(self, low: Cell, high: Cell) -> Array:
        names = np.array([NAMES[self._world.simulation.voxels[cell]] for cell in cells_in(low, high)])
        return names.reshape(np.subtract(high, low) + 1)
