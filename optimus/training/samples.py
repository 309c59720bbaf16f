"""What perception learns from. Any game that can cast rays can provide it."""

from dataclasses import dataclass, replace

import numpy as np

from optimus.controller.network import GRID
from optimus.core.geometry import Point
from optimus.core.kernel import Array

RAYS = 1024  # in each sample


@dataclass(frozen=True, slots=True)
class Sample:
    """A frame, the pose that it was taken from, and some rays through the cells of the network's grid."""

    rgb: Array
    eye: Point
    pitch: float
    yaw: float
    field_of_view: float
    pixels: Array  # flat indices into the grid
    kinds: Array  # indices into the network's kinds; 0 where a ray met nothing
    distances: Array

    def keeping(self, rays: Array) -> Sample:
        """With only the rays of a mask, repeated to make up the number."""
        kept = np.resize(np.flatnonzero(rays), RAYS)
        return replace(self, pixels=self.pixels[kept], kinds=self.kinds[kept], distances=self.distances[kept])

    def mirrored(self) -> Sample:
        """The same view of a world in which x runs the other way."""
        (x, y, z), (rows, columns) = self.eye, np.divmod(self.pixels, GRID[1])
        pixels = (rows + 1) * GRID[1] - 1 - columns
        return replace(self, rgb=self.rgb[:, ::-1], eye=(-x, y, z), yaw=-self.yaw, pixels=pixels)
