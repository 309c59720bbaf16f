"""Boxes against voxels."""

import math

from optimus.core.geometry import Point
from optimus.core.kernel import Array, hot_kernel
from optimus.worlds.overworld.palette import CUTOUT, LIQUID
from optimus.worlds.overworld.voxels import block_at

SKIN = 1e-7  # boxes that only touch do not overlap


@hot_kernel
def slide(cells: Array, shapes: Array, feet: Point, half: float, height: float, move: Point) -> tuple[Point, int]:
    """Move a box as far as it can go, upright first. Returns its feet, and a bit for each axis that was blocked."""
    x, y, z = feet
    blocked = 0
    wall = _first_wall(cells, shapes, (x - half, y, z - half), (x + half, y + height, z + half), 1, move[1])
    if math.isfinite(wall):
        y, blocked = wall - height * (move[1] > 0), 2
    else:
        y += move[1]
    for axis in (0, 2) if abs(move[0]) >= abs(move[2]) else (2, 0):
        wall = _first_wall(cells, shapes, (x - half, y, z - half), (x + half, y + height, z + half), axis, move[axis])
        end = (x, y, z)[axis] + move[axis]
        if math.isfinite(wall):
            end, blocked = wall - math.copysign(half, move[axis]), blocked | 1 << axis
        x, z = (end, z) if axis == 0 else (x, end)
    return (x, y, z), blocked


@hot_kernel
def _first_wall(cells: Array, shapes: Array, low: Point, high: Point, axis: int, move: float) -> float:
    """Where the box would first meet a block that it does not overlap already; infinite if nowhere."""
    step = 1 if move > 0 else -1
    wall = math.ceil(high[axis] - SKIN) if move > 0 else math.floor(low[axis] + SKIN)
    end = (high[axis] if move > 0 else low[axis]) + move
    while move != 0 and (end - wall) * step > 0:
        layer = float(wall if move > 0 else wall - 1)
        start = (layer if axis == 0 else low[0], layer if axis == 1 else low[1], layer if axis == 2 else low[2])
        stop = (
            layer + 1 if axis == 0 else high[0],
            layer + 1 if axis == 1 else high[1],
            layer + 1 if axis == 2 else high[2],
        )
        if overlaps(cells, shapes, start, stop):
            return float(wall)
        wall += step
    return math.inf


@hot_kernel
def overlaps(cells: Array, shapes: Array, low: Point, high: Point) -> bool:
    for x in range(math.floor(low[0] + SKIN), math.ceil(high[0] - SKIN)):
        for z in range(math.floor(low[2] + SKIN), math.ceil(high[2] - SKIN)):
            for y in range(math.floor(low[1] + SKIN), math.ceil(high[1] - SKIN)):
                if shapes[block_at(cells, x, y, z)] >= CUTOUT:
                    return True
    return False


@hot_kernel
def immersion(
    cells: Array, shapes: Array, kinds: Array, fill_heights: Array, kind: int, low: Point, high: Point
) -> tuple[float, float, float]:
    """How far up the box blocks of one kind reach, and the x and z of their current if they are liquid."""
    depth, flow_x, flow_z = 0.0, 0.0, 0.0
    for x in range(math.floor(low[0] + SKIN), math.ceil(high[0] - SKIN)):
        for z in range(math.floor(low[2] + SKIN), math.ceil(high[2] - SKIN)):
            for y in range(math.floor(low[1] + SKIN), math.ceil(high[1] - SKIN)):
                block = block_at(cells, x, y, z)
                if kinds[block] != kind:
                    continue
                surface = y + (1.0 if kinds[block_at(cells, x, y + 1, z)] == kind else fill_heights[block])
                depth = max(depth, surface - low[1])
                for dx, dz in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                    beside = block_at(cells, x + dx, y, z + dz)
                    if kinds[beside] == kind and shapes[beside] == LIQUID:
                        slope = fill_heights[block] - fill_heights[beside]
                        flow_x, flow_z = flow_x + dx * slope, flow_z + dz * slope
    return depth, flow_x, flow_z
