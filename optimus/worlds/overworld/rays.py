"""Single rays through the voxels: what the crosshair is on, and labels for training."""

import math

import numpy as np

from optimus.core.geometry import Cell, Point
from optimus.core.kernel import Array, hot_kernel, kernel
from optimus.worlds.overworld.boxes import HALF, entry, in_box_axes
from optimus.worlds.overworld.palette import AIR
from optimus.worlds.overworld.voxels import block_at

SLIM = 0.27, 0.5, 0.27  # half the size of a flower or a cane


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
def trace_all(cells: Array, stops: Array, slim: Array, eye: Point, rays: Array, limit: float) -> tuple[Array, Array]:
    """The block that each ray meets, air for none, and its distance. A `slim` block fills only its cell's middle."""
    blocks, distances = np.full(len(rays), AIR, np.uint8), np.full(len(rays), np.inf, np.float32)
    for index in range(len(rays)):
        ray, gone = (rays[index, 0], rays[index, 1], rays[index, 2]), 0.0
        while gone < limit:
            start = eye[0] + ray[0] * gone, eye[1] + ray[1] * gone, eye[2] + ray[2] * gone
            distance, (x, y, z), _ = trace(cells, stops, start, ray, limit - gone)
            if distance == math.inf:
                break
            block, distance = block_at(cells, x, y, z), gone + distance
            if slim[block]:
                distance = entry((x + 0.5 - eye[0], y + 0.5 - eye[1], z + 0.5 - eye[2]), SLIM, ray)
            if distance < math.inf:
                blocks[index], distances[index] = block, distance
                break
            gone = min(_exit(x, eye[0], ray[0]), _exit(y, eye[1], ray[1]), _exit(z, eye[2], ray[2])) + 1e-4
    return blocks, distances


@kernel
def trace_boxes(boxes: Array, eye: Point, rays: Array, distances: Array) -> Array:
    """The box that each ray meets short of its distance, which is then cut to that; -1 for none."""
    hits = np.full(len(rays), -1)
    for at, box in enumerate(boxes):
        offset = in_box_axes(box, (box[0] - eye[0], box[1] - eye[1], box[2] - eye[2]))
        for index in range(len(rays)):
            ray = in_box_axes(box, (rays[index, 0], rays[index, 1], rays[index, 2]))
            distance = entry(offset, (box[HALF], box[HALF + 1], box[HALF + 2]), ray)
            if distance < distances[index]:
                hits[index], distances[index] = at, distance
    return hits
