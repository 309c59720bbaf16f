"""A coarse map of what was seen from afar, where depth is too rough for voxels, and of where the agent has been."""

import math

import numpy as np

from optimus.controller.perception import Percept
from optimus.core.geometry import Cell, Point
from optimus.core.kernel import Array, hot_kernel

PATCH, PATCHES = 8, 128  # blocks to a patch, and patches before the map wraps around
FARTHEST = 48
GLIMPSE = 2.0  # square blocks of something, below which it may be a mistake
RAY_AREA = 0.035**2  # that a ray stands for, a block away


class Landmarks:
    def __init__(self, kinds: int) -> None:
        self._areas = np.zeros((PATCHES, PATCHES, kinds), np.float32)
        self._visited: set[tuple[int, int]] = set()

    def absorb(self, percept: Percept, eye: Point) -> None:
        _tally(self._areas, percept, eye)
        self._visited.add((math.floor(eye[0] / PATCH), math.floor(eye[2] / PATCH)))

    def dismiss(self, cell: Cell) -> None:
        self._visited.add((cell[0] // PATCH, cell[2] // PATCH))

    def is_visited(self, cell: Cell) -> bool:
        return (cell[0] // PATCH, cell[2] // PATCH) in self._visited

    def sightings(self, wanted: Array, around: Cell, radius: int = 12) -> list[tuple[Cell, float]]:
        """The middle of each patch not yet visited where kinds of the mask `wanted` were seen, with their area."""
        xs, zs = (np.arange(-radius, radius + 1) + around[axis] // PATCH for axis in (0, 2))
        areas = self._areas[np.ix_(xs % PATCHES, zs % PATCHES)] @ wanted[: self._areas.shape[2]]
        seen = [
            ((int(xs[i]) * PATCH + PATCH // 2, around[1], int(zs[k]) * PATCH + PATCH // 2), float(areas[i, k]))
            for i, k in np.argwhere(areas > GLIMPSE)
        ]
        return [(cell, area) for cell, area in seen if not self.is_visited(cell)]


@hot_kernel
def _tally(areas: Array, percept: Percept, eye: Point) -> None:
    for ray in range(len(percept.rays)):
        kind, distance = percept.kinds[ray], min(percept.distances[ray], FARTHEST)
        if kind and percept.kind_odds[ray] > 0.7:
            x, z = eye[0] + percept.rays[ray, 0] * distance, eye[2] + percept.rays[ray, 2] * distance
            areas[math.floor(x / PATCH) % PATCHES, math.floor(z / PATCH) % PATCHES, kind] += RAY_AREA * distance**2
