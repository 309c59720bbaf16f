"""Upright boxes that may be turned: dropped items and the parts of animals. Each is a row of an array."""

import math
from collections.abc import Sequence

import numpy as np

from optimus.core.geometry import Point
from optimus.core.kernel import Array, hot_kernel

# Columns: the middle (0 to 2), half the size across, up and along, the sine and cosine of the yaw, and the texture.
HALF, SIN, COS, LOOK, COLUMNS = 3, 6, 7, 8, 9


def cubes(rows: Sequence[Sequence[float]], side: float) -> Array:
    """From rows of x, y, z and a texture."""
    half = side / 2
    return np.array([(x, y, z, half, half, half, 0, 1, look) for x, y, z, look in rows], float).reshape(-1, COLUMNS)


@hot_kernel
def in_box_axes(box: Array, vector: Point) -> Point:
    x, y, z = vector
    return x * box[COS] + z * box[SIN], y, z * box[COS] - x * box[SIN]


@hot_kernel
def entry(offset: Point, half: Point, ray: Point) -> float:
    """How far a ray goes before it is inside a box whose middle lies at `offset`. Infinite if it misses."""
    near, far = 0.0, math.inf
    for axis in range(3):
        slope = ray[axis] or 1e-12
        reach = math.copysign(half[axis], slope)
        near, far = max(near, (offset[axis] - reach) / slope), min(far, (offset[axis] + reach) / slope)
    return near if near < far else math.inf
