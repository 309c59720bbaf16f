"""A pinhole camera and its rays."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from optimus.core.geometry import Cell, Point, heading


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
