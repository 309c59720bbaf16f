"""Finds what a tile of pixels sees.

The 64 rays of a tile cross nearly the same cells, so they march together, one slab of cells at a time. Each face that
they meet is tested against all of them in a loop without branches, which compiles to vector instructions. The result
is that of marching each ray alone.
"""

import math
from typing import NamedTuple

import numpy as np

from optimus.core.geometry import Cell, Point
from optimus.core.kernel import Array, hot_kernel
from optimus.worlds.overworld.boxes import COS, HALF, LOOK, SIN, in_box_axes
from optimus.worlds.overworld.palette import AIR, CUBE, CUTOUT, LIQUID, PLANT
from optimus.worlds.overworld.textures import BOTTOM, LEVELS, SIDE, TOP
from optimus.worlds.overworld.voxels import CEILING, block_at

LANES = 64
# Rows of `rays`. Plants stand on the diagonals, and the last two are the axes of the box being drawn.
X, Y, Z, X_PLUS_Z, X_MINUS_Z, ACROSS, ALONG = DIRECTIONS = range(7)
DISTANCE, TEXEL, LIGHT = range(3)  # rows of a layer of hits
SLOPE_UNIT = 4096  # slopes are integers, whose minimum and maximum vectorise
SEAM = 2e-4  # faces overlap by this, so that no ray slips between two
SHADOW_RANGE = 24

f32 = np.float32
Lights = tuple[float, float, float, float]


class Scene(NamedTuple):
    cells: Array
    tops: Array
    shapes: Array
    kinds: Array
    fill_heights: Array
    opaque: Array
    water: int
    eye: Point
    cracked: Cell
    shadow: float
    murk_range: float  # so much water hides whatever is behind it
    sharp_range: float  # beyond this a texel is smaller than half a pixel


class Tile(NamedTuple):
    rays: Array
    slopes: Array
    solid: Array
    water: Array


@hot_kernel
def march(scene: Scene, tile: Tile) -> bool:
    """Fill the tile's layers with the nearest hits. Returns whether any water was met."""
    rays, eye = tile.rays, scene.eye
    reach_x, reach_y, reach_z = (
        abs(rays[X, 0] + rays[X, -1]),
        abs(rays[Y, 0] + rays[Y, -1]),
        abs(rays[Z, 0] + rays[Z, -1]),
    )
    axis = X if reach_x >= max(reach_y, reach_z) else Y if reach_y >= reach_z else Z
    second, third = (Y, Z) if axis == X else (X, Z) if axis == Y else (X, Y)
    _measure_slopes(rays[axis], rays[second], rays[third], tile.slopes)
    step = 1 if rays[axis, 0] > 0 else -1
    slab = math.floor(eye[axis])
    near, far = 0.0, abs(slab + (step > 0) - eye[axis])
    low2, high2, low3, high3, end = _open_beam(tile, axis, near, scene.murk_range)
    wet = False
    while near < end:
        span2, span3 = _span(eye[second], low2, high2, near, far), _span(eye[third], low3, high3, near, far)
        only = (slab, slab)
        xs, ys, zs = (only, span2, span3) if axis == X else (span2, only, span3) if axis == Y else (span2, span3, only)
        drawn, wrap = False, len(scene.cells) - 1
        for x in range(xs[0], xs[1] + 1):
            for z in range(zs[0], zs[1] + 1):
                top = min(ys[1], scene.tops[np.uint64(x & wrap), np.uint64(z & wrap)], CEILING)
                for y in range(max(ys[0], 0), top + 1):
                    block = block_at(scene.cells, x, y, z)
                    if block != AIR:
                        drawn |= _draw_block(scene, tile, block, x, y, z)
                        wet |= scene.kinds[block] == scene.water
        slab, near, far = slab + step, far, far + 1
        if drawn or wet:
            low2, high2, low3, high3, end = _open_beam(tile, axis, near, scene.murk_range)
    return wet


@hot_kernel
def _measure_slopes(along: Array, second: Array, third: Array, slopes: Array) -> None:
    for lane in range(LANES):
        scale = f32(SLOPE_UNIT) / abs(along[lane])
        slopes[lane], slopes[LANES + lane] = np.int32(second[lane] * scale), np.int32(third[lane] * scale)


@hot_kernel
def _open_beam(tile: Tile, axis: int, travelled: float, murk_range: float) -> tuple[float, float, float, float, float]:
    """The bounds of the slopes of the rays that have hit nothing yet, and how far along `axis` they can go."""
    along, solid, slopes, past = tile.rays[axis], tile.solid, tile.slopes, f32(travelled + 1e-3)
    most, least = np.int32(1 << 30), np.int32(-1 << 30)
    low2, high2, low3, high3, end = most, least, most, least, np.int32(0)
    for lane in range(LANES):
        extent = min(solid[lane], tile.water[lane] + f32(murk_range)) * abs(along[lane])
        is_open, slope2, slope3 = extent > past, slopes[lane], slopes[LANES + lane]
        low2, high2 = min(low2, slope2 if is_open else most), max(high2, slope2 if is_open else least)
        low3, high3 = min(low3, slope3 if is_open else most), max(high3, slope3 if is_open else least)
        end = max(end, np.int32(extent + f32(1)) if is_open else np.int32(0))
    unit = 1 / SLOPE_UNIT
    return float(low2 - 1) * unit, float(high2 + 1) * unit, float(low3 - 1) * unit, float(high3 + 1) * unit, float(end)


@hot_kernel
def _span(origin: float, low: float, high: float, near: float, far: float) -> tuple[int, int]:
    return math.floor(origin + min(low * near, low * far)), math.floor(origin + max(high * near, high * far))


@hot_kernel
def _draw_block(scene: Scene, tile: Tile, block: int, x: int, y: int, z: int) -> bool:
    """Draw the faces that are bare and turned to the eye. Returns whether any could stop a ray."""
    cells, shapes, shape = scene.cells, scene.shapes, scene.shapes[block]
    if shape == LIQUID and _is_engulfed(scene, block, x, y, z):
        return False
    corner = x - scene.eye[0], y - scene.eye[1], z - scene.eye[2]
    distance = max(abs(corner[0]), abs(corner[1]), abs(corner[2]))
    level = (distance > scene.sharp_range) + (distance > 2 * scene.sharp_range)
    look = len(scene.opaque) - 1 if (x, y, z) == scene.cracked else block
    if shape == PLANT:
        _draw_plant(tile, corner, _texture(look, SIDE, level), scene.opaque[block])
        return True

    kind, height = scene.kinds[block], 1.0
    if shape == LIQUID and scene.kinds[block_at(cells, x, y + 1, z)] != kind:
        height = scene.fill_heights[block]
    see_through = shape == CUTOUT and level < LEVELS - 1
    hidden_by = CUTOUT if shape == CUTOUT and not see_through else CUBE
    layer, drawn = tile.water if kind == scene.water else tile.solid, False
    for axis in range(3):
        toward = -1 if corner[axis] > 0 else 1 if corner[axis] + (height if axis == Y else 1) < 0 else 0
        front = x + toward * (axis == X), y + toward * (axis == Y), z + toward * (axis == Z)
        neighbour = block_at(cells, front[0], front[1], front[2])
        if toward == 0 or shapes[neighbour] >= hidden_by:
            continue
        if shape == LIQUID and scene.kinds[neighbour] == kind and (axis == Y or neighbour <= block or height == 1):
            continue
        face = SIDE if axis != Y else TOP if toward > 0 else BOTTOM
        light = 0.72 if axis == X else 0.85 if axis == Z else 1.0 if toward > 0 else 0.62
        lights = light, light, light, light
        if shape == CUBE and distance < SHADOW_RANGE:
            lights = _corner_lights(scene, front, axis, light)
        plane = corner[axis] + (toward > 0) * (height if axis == Y else 1)
        across, down = Z if axis == X else X, Z if axis == Y else Y
        u = -corner[across], 1.0
        v = (-corner[Z], 1.0) if axis == Y else (1 + corner[Y] / height, -1 / height)
        texture = _texture(look, face, level)
        if see_through:
            _draw_face(tile.rays, layer, axis, plane, across, u, down, v, texture, lights, scene.opaque[block])
        else:
            _draw_face(tile.rays, layer, axis, plane, across, u, down, v, texture, lights, None)
        drawn = kind != scene.water
    return drawn


@hot_kernel
def _is_engulfed(scene: Scene, block: int, x: int, y: int, z: int) -> bool:
    """A quick way out for the inside of a sea, seen from above or from within."""
    dx, dz = -1 if x > scene.eye[0] else 1, -1 if z > scene.eye[2] else 1
    above, below = block_at(scene.cells, x, y + 1, z), block_at(scene.cells, x, y - 1, z)
    beside = block_at(scene.cells, x + dx, y, z) == block_at(scene.cells, x, y, z + dz) == block
    return beside and above == block and (y < scene.eye[1] or below == block)


@hot_kernel
def _draw_plant(tile: Tile, corner: Point, texture: int, opaque: Array) -> None:
    x, y, z = corner
    u, v, lights = (-x, 1.0), (1 + y, -1.0), (0.95, 0.95, 0.95, 0.95)
    _draw_face(tile.rays, tile.solid, X_PLUS_Z, x + z + 1, X, u, Y, v, texture, lights, opaque)
    _draw_face(tile.rays, tile.solid, X_MINUS_Z, x - z, X, u, Y, v, texture, lights, opaque)


@hot_kernel
def draw_box(scene: Scene, tile: Tile, box: Array) -> None:
    """A dropped item or a part of an animal: a row of `boxes.COLUMNS`."""
    rays, sin, cos = tile.rays, box[SIN], box[COS]
    for lane in range(LANES):
        rays[ACROSS, lane] = rays[X, lane] * f32(cos) + rays[Z, lane] * f32(sin)
        rays[ALONG, lane] = rays[Z, lane] * f32(cos) - rays[X, lane] * f32(sin)
    middle, rows = (
        in_box_axes(box, (box[X] - scene.eye[0], box[Y] - scene.eye[1], box[Z] - scene.eye[2])),
        (ACROSS, Y, ALONG),
    )
    for axis in range(3):
        plane = middle[axis] - math.copysign(box[HALF + axis], middle[axis])
        across, down = Z if axis == X else X, Z if axis == Y else Y
        width, height = 2 * box[HALF + across], 2 * box[HALF + down]
        u, v = (0.5 - middle[across] / width, 1 / width), (0.5 + middle[down] / height, -1 / height)
        light = 0.72 if axis == X else 0.85 if axis == Z else 1.0
        texture, lights = _texture(int(box[LOOK]), TOP if axis == Y else SIDE, 1), (light, light, light, light)
        _draw_face(rays, tile.solid, rows[axis], plane, rows[across], u, rows[down], v, texture, lights, None)


@hot_kernel
def _texture(block: int, face: int, level: int) -> int:
    return ((block * 3 + face) * LEVELS + level) * 256


@hot_kernel
def _corner_lights(scene: Scene, front: Cell, axis: int, light: float) -> Lights:
    """Darken each corner of a face by the blocks around it, which lie beside the cell in `front`."""
    left, right = _shadow(scene, front, axis, -1, 0), _shadow(scene, front, axis, 1, 0)
    up, down = _shadow(scene, front, axis, 0, -1), _shadow(scene, front, axis, 0, 1)
    return (
        light * (1 - left - up - max(_shadow(scene, front, axis, -1, -1), min(left, up))),
        light * (1 - right - up - max(_shadow(scene, front, axis, 1, -1), min(right, up))),
        light * (1 - left - down - max(_shadow(scene, front, axis, -1, 1), min(left, down))),
        light * (1 - right - down - max(_shadow(scene, front, axis, 1, 1), min(right, down))),
    )


@hot_kernel
def _shadow(scene: Scene, front: Cell, axis: int, u: int, v: int) -> float:
    dx, dy, dz = (0, -v, u) if axis == X else (u, 0, v) if axis == Y else (u, -v, 0)
    is_solid: bool = scene.shapes[block_at(scene.cells, front[0] + dx, front[1] + dy, front[2] + dz)] >= CUTOUT
    return scene.shadow * is_solid


@hot_kernel
def _draw_face(
    rays: Array,
    layer: Array,
    axis: int,
    plane: float,
    across: int,
    u_line: tuple[float, float],
    down: int,
    v_line: tuple[float, float],
    texture: int,
    lights: Lights,
    opaque: Array | None,
) -> None:
    """Test every ray against a rectangle. A line maps an offset from the eye to texture space: start, then scale."""
    normal, u_rays, v_rays = rays[axis], rays[across], rays[down]
    u_start, u_scale, v_start, v_scale = f32(u_line[0] - 0.5), f32(u_line[1]), f32(v_line[0] - 0.5), f32(v_line[1])
    first, second, third, fourth = f32(lights[0]), f32(lights[1]), f32(lights[2]), f32(lights[3])
    mean, twist = (first + second + third + fourth) / f32(4), first - second - third + fourth
    u_gain, v_gain = (second + fourth - first - third) / f32(2), (third + fourth - first - second) / f32(2)
    if opaque is not None:
        word0, word1, word2, word3 = opaque[0], opaque[1], opaque[2], opaque[3]
    for lane in range(LANES):
        distance = f32(plane) / normal[lane]
        u, v = u_start + distance * u_rays[lane] * u_scale, v_start + distance * v_rays[lane] * v_scale
        hit = (distance > f32(0)) & (distance < layer[lane]) & (abs(u) < f32(0.5 + SEAM)) & (abs(v) < f32(0.5 + SEAM))
        u, v = u if hit else f32(0), v if hit else f32(0)
        texel = np.int32(np.int32(v * f32(15.99) + f32(8)) * 16 + np.int32(u * f32(15.99) + f32(8)))
        if opaque is not None:
            word = (word0 if texel < 64 else word1) if texel < 128 else (word2 if texel < 192 else word3)
            hit &= (word >> np.uint64(texel & 63)) & np.uint64(1) != 0
        _store(layer, DISTANCE * LANES + lane, distance, hit)
        _store(layer, TEXEL * LANES + lane, f32(texture) + f32(texel), hit)
        _store(layer, LIGHT * LANES + lane, mean + u * u_gain + v * (v_gain + u * twist), hit)


@hot_kernel
def _store(layer: Array, at: int, value: np.float32, hit: bool) -> None:
    """`if hit: layer[at] = value`. Without the sum it compiles to a masked store, which crawls on AMD's AVX2."""
    old = layer[at]
    layer[at] = (value if hit else old) + f32(0)
