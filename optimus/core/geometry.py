"""Cells, angles and the camera. Yaw 0 faces +z and grows to the right; pitch grows downwards; y is up."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cell: TypeAlias = tuple[int, int, int]
Point: TypeAlias = tuple[float, float, float]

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


def camera_axes(pitch: float, yaw: float) -> NDArray[np.float32]:
    """Rows: the picture's right, its down, and forward."""
    return np.array([heading(0, yaw + 90), heading(pitch + 90, yaw), heading(pitch, yaw)], np.float32)


def pixel_rays(height: int, width: int, field_of_view: float, pitch: float, yaw: float) -> NDArray[np.float32]:
    """Unit rays through the centre of each pixel, (height, width, 3)."""
    return (_camera_rays(height, width, field_of_view) @ camera_axes(pitch, yaw)).reshape(height, width, 3)


def projected(in_camera: NDArray[Any], height: int, field_of_view: float) -> NDArray[Any]:
    """Where rays along `camera_axes` cross the picture, in pixels right and down from its middle."""
    scale = height / (2 * math.tan(math.radians(field_of_view / 2))) / np.maximum(in_camera[..., 2:], 1e-6)
    offsets: NDArray[Any] = in_camera[..., :2] * scale
    return offsets


def distances_to(cell: Cell, eye: Point, rays: NDArray[Any]) -> NDArray[Any]:
    """How far each ray goes before it meets the block in `cell`; infinite where it misses."""
    with np.errstate(divide="ignore", invalid="ignore"):
        planes = np.stack([(np.add(cell, corner) - eye) / rays for corner in (0, 1)])
    enters, leaves = planes.min(axis=0).max(axis=-1), planes.max(axis=0).min(axis=-1)
    return np.where((enters > 0) & (enters <= leaves), enters, np.inf)


@functools.cache
def _camera_rays(height: int, width: int, field_of_view: float) -> NDArray[np.float32]:
    pixel = 2 * math.tan(math.radians(field_of_view / 2)) / height
    right, down = np.meshgrid(np.arange(width) - (width - 1) / 2, np.arange(height) - (height - 1) / 2)
    rays = np.stack([right * pixel, down * pixel, np.ones_like(right)], -1).reshape(-1, 3)
    unit: NDArray[np.float32] = (rays / np.linalg.norm(rays, axis=1, keepdims=True)).astype(np.float32)
    return unit
