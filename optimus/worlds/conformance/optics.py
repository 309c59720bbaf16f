"""Comparisons of pictures."""

import math

import cv2
import numpy as np

from optimus.core.camera import camera_axes, pixel_rays, projected
from optimus.core.kernel import Array

VISIBLE_CHANGE = 6  # of 255, in any colour


def changed(before: Array, after: Array) -> Array:
    mask: Array = cv2.absdiff(before, after).max(axis=2) > VISIBLE_CHANGE
    return mask


def overlap(one: Array, other: Array) -> float:
    """Intersection over union."""
    return int((one & other).sum()) / max(int((one | other).sum()), 1)


def mismatch_after_turn(
    before: Array, after: Array, old: tuple[float, float], new: tuple[float, float], field_of_view: float
) -> float:
    """The mean difference between `after` and `before` as it would look from the `new` pitch and yaw.

    A turn needs no depth to predict, so this depends on the field of view alone.
    """
    height, width = before.shape[:2]
    rays = pixel_rays(height, width, field_of_view, *new) @ camera_axes(*old).T
    offsets = projected(rays, height, field_of_view)
    columns, rows = offsets[..., 0] + (width - 1) / 2, offsets[..., 1] + (height - 1) / 2
    in_both = (columns >= 0) & (columns <= width - 1) & (rows >= 0) & (rows <= height - 1)
    predicted = cv2.remap(before, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR)
    return float(cv2.absdiff(predicted, after)[in_both].mean()) if in_both.any() else math.inf
