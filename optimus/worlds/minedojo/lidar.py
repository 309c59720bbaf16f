"""The game's rays, which are fixed at its launch, and the labels that they give."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from optimus.core.camera import camera_axes, distances_to, pixel_rays, projected
from optimus.core.contract import EMPTY
from optimus.core.game import Game
from optimus.core.geometry import heading
from optimus.core.kernel import Array
from optimus.worlds.minedojo.names import UNKNOWN, block_named
from optimus.worlds.minedojo.state import State
from optimus.worlds.stage import Labels

RANGE = 48.0
SLACK = 0.02  # by which a ray's end may lie outside the cell that it reports
STEEPEST = 89.0
NO_CREATURE = ("null", "item", "xporb")


def ray_offsets(fan: tuple[int, int], image_size: tuple[int, int], game: Game) -> list[tuple[float, ...]]:
    """Pitch and yaw from the gaze, in radians, and range: the crosshair's ray, then a fan over the picture."""
    up = math.radians(game.body.field_of_view / 2)
    aside = math.atan(math.tan(up) * image_size[1] / image_size[0])
    pitches, yaws = np.linspace(-up, up, fan[0]).round(5).tolist(), np.linspace(-aside, aside, fan[1]).round(5).tolist()
    return [(0.0, 0.0, RANGE), *((pitch, yaw, RANGE) for pitch in pitches for yaw in yaws)]


def block_of(arrays: Mapping[str, Array], at: Any) -> str:
    """Of one ray or voxel."""
    return block_named(
        str(arrays["block_name"][at]), int(arrays["block_meta"][at]), bool(arrays["blocks_movement"][at])
    )


def labels_of(state: State, game: Game, pixels: Array, grid: tuple[int, int]) -> Labels:
    """For those of `pixels` that a ray passes through. A ray that cannot be placed or named is left out."""
    rays, (pitch, yaw), (x, y, z) = state.arrays["rays"], state.angles, state.feet
    eye, field_of_view = (x, y + game.body.eye_height, z), game.body.field_of_view
    cells: Any = np.stack([rays[f"traced_block_{axis}"] for axis in "xyz"], -1).astype(int)
    is_miss = rays["block_name"] == EMPTY
    lengths = np.where(is_miss, RANGE, rays["block_distance"])

    def ends_in_cell(directions: Array) -> Array:
        fits: Array = (np.abs(eye + directions * lengths[:, None] - cells - 0.5) <= 0.5 + SLACK).all(-1)
        return fits

    directions = max(_directions(rays, pitch, yaw), key=lambda each: ends_in_cell(each).sum())
    ray_pixels = _pixels_of(directions @ camera_axes(pitch, yaw).T, grid, field_of_view)
    centres = pixel_rays(*grid, field_of_view, pitch, yaw).reshape(-1, 3)[ray_pixels]
    with np.errstate(invalid="ignore"):  # a label is for the middle of its pixel, whose ray may miss the block
        distances = lengths + distances_to(cells, eye, centres) - distances_to(cells, eye, directions)

    found: dict[int, tuple[str, float]] = {}
    is_wanted = ends_in_cell(directions) & np.isin(ray_pixels, pixels)
    for at in sorted(np.flatnonzero(is_wanted).tolist(), key=lambda at: -float(directions[at] @ centres[at])):
        if label := _label(rays, at, game, float(distances[at])):
            found.setdefault(int(ray_pixels[at]), label)
    answered = pixels[np.isin(pixels, list(found))]
    rows = [found[pixel] for pixel in answered.tolist()]
    return Labels(answered, tuple(name for name, _ in rows), np.array([far for _, far in rows], np.float32))


def _label(rays: Mapping[str, Array], at: int, game: Game, distance: float) -> tuple[str, float] | None:
    creature, block = str(rays["entity_name"][at]), block_of(rays, at)
    if creature not in NO_CREATURE:
        return (creature, float(rays["entity_distance"][at])) if creature in game.animals else None
    if block == EMPTY:
        return block, math.inf
    # Tall grass stops a ray at its whole box, most of which shows what is behind it.
    is_seen = rays["blocks_movement"][at] or block in (*game.tags["liquids"], *game.tags["plants"], "snow_layer")
    return (block, distance) if is_seen and block != UNKNOWN and math.isfinite(distance) else None


def _directions(rays: Mapping[str, Array], pitch: float, yaw: float) -> Iterator[Array]:
    """The published package pitches a ray about the world's x axis, and later commits pitch it with the view."""
    up, left = rays["ray_pitch"].astype(float), rays["ray_yaw"].astype(float)
    x, y, z = heading(pitch, yaw)
    about_x = np.stack([np.full_like(up, x), y * np.cos(up) + z * np.sin(up), z * np.cos(up) - y * np.sin(up)])
    with_view = np.array([heading(each, yaw) for each in (pitch - np.degrees(up)).clip(-STEEPEST, STEEPEST)]).T
    for xs, ys, zs in (about_x, with_view):
        yield np.stack([xs * np.cos(left) + zs * np.sin(left), ys, zs * np.cos(left) - xs * np.sin(left)], -1)


def _pixels_of(in_camera: Array, grid: tuple[int, int], field_of_view: float) -> Array:
    """The inverse of `pixel_rays`, as flat indices; -1 outside the grid."""
    places = np.floor(projected(in_camera, grid[0], field_of_view)[:, ::-1] + np.divide(grid, 2)).astype(int)
    return np.where(((places >= 0) & (places < grid)).all(-1), places[:, 0] * grid[1] + places[:, 1], -1)
