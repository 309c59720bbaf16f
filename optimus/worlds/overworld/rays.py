"""Single rays through the voxels: what the crosshair is on, and labels for training."""

import math

import numpy as np

from optimus.core.geometry import Cell, Point
from optimus.core.kernel import Array, hot_kernel, kernel
from optimus.worlds.overworld.palette import AIR
from optimus.worlds.overworld.voxels import block_at


@hot_kernel
def trace(cells: Array, stops: Array, eye: Point, ray: Point, limit: float) -> tuple[float, Cell, Cell]:
    """The distance to the first block that `stops` the ray (infinite past `limit`), its cell, and the cell before."""
    x, y, z = math.floor(eye[0]), math.floor(eye[1]), math.floor(eye[2])
    before, distance = (x, y, z), 0.0
    while distance <= limit:
        if stops[block_at(cells, x, y, z)]:
            return distance, (x, y, z), before
        before = x, y, z
        to_x, to_y, to_z = _exit(x, eye[0], ray[0]), _exit(y, eye[1], ray[1]), _exit(z, eye[2], ray[2])
        distance = min(to_x, to_y, to_z)
        if distance == to_x:
            x += 1 if ray[0] > 0 else -1
        elif distance == to_y:
            y += 1 if ray[1] > 0 else -1
        else:
            z += 1 if ray[2] > 0 else -1
    return math.inf, before, before


@hot_kernel
def _exit(cell: int, origin: float, direction: float) -> float:
    return (cell + (direction > 0) - origin) / direction if direction else math.inf


@kernel
def trace_all(cells: Array, stops: Array, eye: Point, rays: Array, limit: float) -> tuple[Array, Array]:
    """The block that each ray meets, air for none, and its distance."""
    blocks, distances = np.empty(len(rays), np.uint8), np.empty(len(rays), np.float32)
    for index in range(len(rays)):
        distance, (x, y, z), _ = trace(cells, stops, eye, (rays[index, 0], rays[index, 1], rays[index, 2]), limit)
        blocks[index], distances[index] = block_at(cells, x, y, z) if distance <= limit else AIR, distance
    return blocks, distances
