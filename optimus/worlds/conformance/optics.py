"""What a pinhole camera would show, to hold a world's pictures against."""

import math

import cv2
import numpy as np

from optimus.core.geometry import Cell, Point, camera_axes, pixel_rays
from optimus.core.kernel import Array

VISIBLE_CHANGE = 6  # of 255, in any colour


def changed(before: Array, after: Array) -> Array:
    mask: Array = cv2.absdiff(before, after).max(axis=2) > VISIBLE_CHANGE
    return mask


def overlap(one: Array, other: Array) -> float:
    """Intersection over union."""
    return float((one & other).sum() / max((one | other).sum(), 1))


def distances_to(cell: Cell, eye: Point, rays: Array) -> Array:
    """How far each ray goes before it meets the block in `cell`; infinite where it misses."""
    with np.errstate(divide="ignore", invalid="ignore"):
        planes = np.stack([(np.add(cell, corner) - eye) / rays for corner in (0, 1)])
    enters, leaves = planes.min(axis=0).max(axis=-1), planes.max(axis=0).min(axis=-1)
    return np.where((enters > 0) & (enters <= leaves), enters, np.inf)


def mismatch_after_turn(
    before: Array, after: Array, old: tuple[float, float], new: tuple[float, float], field_of_view: float
) -> float:
    """The mean difference between `after` and `before` as it would look from the `new` pitch and yaw.

    A turn needs no depth to predict, so this depends on the field of view alone.
    """
    height, width = before.shape[:2]
    rays = pixel_rays(height, width, field_of_view, *new) @ camera_axes(*old).T
    scale = height / (2 * math.tan(math.radians(field_of_view / 2))) / np.maximum(rays[..., 2], 1e-6)
    columns, rows = rays[..., 0] * scale + (width - 1) / 2, rays[..., 1] * scale + (height - 1) / 2
    in_both = (columns >= 0) & (columns <= width - 1) & (rows >= 0) & (rows <= height - 1)
    predicted = cv2.remap(before, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR)
    return float(cv2.absdiff(predicted, after)[in_both].mean()) if in_both.any() else math.inf
