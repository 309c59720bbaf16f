"""Cells and angles. Yaw 0 faces +z and grows to the right; pitch grows downwards; y is up."""

import itertools
import math
from collections.abc import Iterator

type Cell = tuple[int, int, int]
type Point = tuple[float, float, float]

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
FACES: tuple[Cell, ...] = ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0))


def cell_at(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1]), math.floor(point[2])


def centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5


def shifted(cell: Cell, dx: int = 0, dy: int = 0, dz: int = 0) -> Cell:
    return cell[0] + dx, cell[1] + dy, cell[2] + dz


def cells_in(low: Cell, high: Cell) -> Iterator[Cell]:
    """Both corners are included."""
    return itertools.product(range(low[0], high[0] + 1), range(low[1], high[1] + 1), range(low[2], high[2] + 1))


def wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def angles_to(eye: Point, target: Point) -> tuple[float, float]:
    """The pitch and yaw that put `target` under the crosshair."""
    dx, dy, dz = target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]
    return -math.degrees(math.atan2(dy, math.hypot(dx, dz))), math.degrees(math.atan2(-dx, dz))


def heading(pitch: float, yaw: float) -> Point:
    pitch, yaw = math.radians(pitch), math.radians(yaw)
    return -math.sin(yaw) * math.cos(pitch), -math.sin(pitch), math.cos(yaw) * math.cos(pitch)
