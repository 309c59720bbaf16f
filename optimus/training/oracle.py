"""The world's true labels in the place of perception. A diagnostic: an agent that uses it does not play from pixels."""

import numpy as np

from optimus.controller.network import GRID
from optimus.controller.perception import Percept
from optimus.core.camera import pixel_rays
from optimus.core.geometry import Point
from optimus.core.kernel import Array
from optimus.training.labels import KINDS, LABELLED_RANGE, label_rays
from optimus.worlds.overworld.env import Overworld


class TrueLabels:
    kinds = KINDS

    def __init__(self, world: Overworld) -> None:
        self._world = world

    def see(self, rgb: Array, eye: Point, pitch: float, yaw: float, field_of_view: float) -> Percept:
        rays = pixel_rays(*GRID, field_of_view, pitch, yaw).reshape(-1, 3)
        simulation = self._world.simulation
        kinds, distances = label_rays(simulation.voxels, simulation.herds, eye, rays)
        certain = np.ones(len(rays), np.float32)
        return Percept(rays, kinds.astype(np.uint8), certain, distances.clip(max=LABELLED_RANGE), certain)
