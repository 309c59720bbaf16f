"""Checks of the picture. Each returns whether it passed, and what it measured."""

import numpy as np

from optimus.core.camera import distances_to, pixel_rays
from optimus.core.geometry import Cell
from optimus.core.kernel import Array
from optimus.worlds.conformance.optics import changed, mismatch_after_turn, overlap
from optimus.worlds.conformance.yard import RADIUS, Yard

MARKER: Cell = (1, 1, 2)  # off centre, so that a mirrored picture fails
FIELDS_OF_VIEW, FIELD_OF_VIEW_TOLERANCE = range(40, 111), 1.5
EYE_HEIGHTS, EYE_HEIGHT_TOLERANCE = np.arange(0.9, 2.2, 0.02), 0.05
LEAST_OVERLAP = 0.9
DISTANCE_TOLERANCE = 0.02


def field_of_view(yard: Yard) -> tuple[bool, str]:
    """Also fails when the picture turns the wrong way."""
    for x, height in ((-5, 4), (-2, 2), (1, 3)):
        yard.build((x, 0, RADIUS - 2), (x, height, RADIUS - 2), yard.planks)
    yard.stand()
    before, old = yard.observation["rgb"], yard.angles
    yard.act({"camera": [6, 20], "ticks": 2})
    after, new = yard.observation["rgb"], yard.angles
    measured = min(FIELDS_OF_VIEW, key=lambda angle: mismatch_after_turn(before, after, old, new, angle))
    expected = yard.game.body.field_of_view
    return abs(measured - expected) <= FIELD_OF_VIEW_TOLERANCE, f"{measured:g} degrees; the rules say {expected:g}"


def eye_height(yard: Yard) -> tuple[bool, str]:
    """Also fails when blocks do not lie between whole coordinates."""
    pictured, (x, y, z) = _picture_of_marker(yard), yard.feet
    rays, marker = _rays(yard), yard.cell(MARKER)
    fits = {each: overlap(pictured, np.isfinite(distances_to(marker, (x, y + each, z), rays))) for each in EYE_HEIGHTS}
    measured, expected = max(fits, key=fits.__getitem__), yard.game.body.eye_height
    passed = abs(measured - expected) <= EYE_HEIGHT_TOLERANCE and fits[measured] >= LEAST_OVERLAP
    return passed, f"{measured:.2f} blocks, which explains {fits[measured]:.0%} of a block; the rules say {expected:g}"


def rays_against_picture(yard: Yard) -> tuple[bool, str]:
    pictured = _picture_of_marker(yard)
    labels = yard.labels(pictured.shape)
    labelled = np.array(labels.blocks, str) == yard.planks
    if not labelled.any():
        return False, f"no ray met the {yard.planks} in plain view"
    true_distances = distances_to(yard.cell(MARKER), yard.eye, _rays(yard)).ravel()[labels.pixels]
    error = np.median(np.abs(labels.distances[labelled] - true_distances[labelled]))
    agreement = overlap(pictured.ravel()[labels.pixels], labelled)
    passed = agreement >= LEAST_OVERLAP and error <= DISTANCE_TOLERANCE
    return passed, f"they share {agreement:.0%} of a block's pixels, and distances are off by {error:.3f}"


def _picture_of_marker(yard: Yard) -> Array:
    """The pixels that change when one block is swapped for another, which leaves any shadows as they were."""
    yard.stand(pitch=5, yaw=-10)
    pictures = []
    for block in (yard.rock, yard.planks):
        yard.build(MARKER, MARKER, block)
        yard.act({})
        pictures.append(yard.observation["rgb"])
    return changed(*pictures)


def _rays(yard: Yard) -> Array:
    height, width, _ = yard.observation["rgb"].shape
    return pixel_rays(height, width, yard.game.body.field_of_view, *yard.angles)
