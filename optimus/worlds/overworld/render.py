"""Draws frames: aims the rays of each tile, marches them, and shades what they hit."""

import math

import cv2
import numpy as np

from optimus.core.camera import camera_axes
from optimus.core.geometry import Cell, Point, cell_at
from optimus.core.kernel import Array, hot_kernel, kernel
from optimus.worlds.overworld.boxes import HALF
from optimus.worlds.overworld.march import (
    DIRECTIONS,
    LANES,
    LIGHT,
    TEXEL,
    X_MINUS_Z,
    X_PLUS_Z,
    Scene,
    Tile,
    X,
    Y,
    Z,
    draw_box,
    march,
)
from optimus.worlds.overworld.palette import CUBE, FILL_HEIGHT, KIND, LAVA, SHAPE, WATER
from optimus.worlds.overworld.textures import CRACK_STAGES, LEVELS, SIDE, Style
from optimus.worlds.overworld.voxels import Voxels

TILE = 8
NOWHERE: Cell = (0, -1, 0)
VIEW_UNDER_WATER = 24.0
MURK = 0.03  # opacity added by each block of water
f32 = np.float32


class Renderer:
    def __init__(self, style: Style, size: tuple[int, int], field_of_view: float, view_distance: int) -> None:
        self.style, self.size, self.view_distance = style, size, view_distance
        self._pixel = 2 * math.tan(math.radians(field_of_view / 2)) / size[0]
        self._texels = style.texels.copy()
        self._canvas = np.zeros((size[0] + TILE, size[1] + TILE), np.uint32)
        solid, water = np.zeros((2, 3 * LANES), f32)
        self._tile = Tile(np.zeros((len(DIRECTIONS), LANES), f32), np.zeros(2 * LANES, np.int32), solid, water)
        self._colours = np.zeros(2 * LANES, np.uint32)

    def draw(
        self, voxels: Voxels, eye: Point, pitch: float, yaw: float, boxes: Array, dug: Cell | None, progress: float
    ) -> Array:
        """An RGB frame. `boxes` has a row for each dropped item and each part of an animal."""
        height, width = self.size
        around_eye = voxels[cell_at(eye)]
        if SHAPE[around_eye] == CUBE or KIND[around_eye] == LAVA:
            texture = self._texels[around_eye, SIDE, 0, ..., None].view(np.uint8)[..., :3] // 2
            return cv2.resize(texture, (width, height), interpolation=cv2.INTER_NEAREST)

        atmosphere, view, fog_start = self.style.atmosphere, float(self.view_distance), 0.8
        if KIND[around_eye] == WATER:
            murk = self._texels[WATER, SIDE, LEVELS - 1, 0, :1].view(np.uint8)[:3] * 0.7
            atmosphere, view, fog_start = np.array([murk, murk, atmosphere[2]], f32), VIEW_UNDER_WATER, -0.4
        if dug is not None:
            self._crack(voxels[dug], progress)
        scene = Scene(
            *(voxels.cells, voxels.tops, SHAPE, KIND, FILL_HEIGHT, self.style.opaque),
            water=WATER,
            eye=eye,
            cracked=dug or NOWHERE,
            shadow=float(atmosphere[2, 0]),
            murk_range=float(1 - atmosphere[2, 1]) / MURK,
            sharp_range=1 / (10 * self._pixel),
        )
        camera = camera_axes(pitch, yaw) * np.array([[self._pixel], [self._pixel], [1]], f32)
        # Rays of one tile must stay close together, so a tiny frame gets smaller tiles.
        side = min(TILE, max(height // TILE, 1))
        texels = self._texels.reshape(-1)
        framed = _framed(boxes, eye, camera_axes(pitch, yaw), self._pixel, self.size)
        _draw(
            scene,
            self._tile,
            camera,
            side,
            boxes,
            framed,
            texels,
            atmosphere,
            view,
            fog_start,
            self._colours,
            self._canvas,
        )
        return cv2.cvtColor(self._canvas[:height, :width, None].view(np.uint8), cv2.COLOR_RGBA2RGB)

    def _crack(self, block: int, progress: float) -> None:
        texels = self._texels[block]
        self._texels[-1] = np.where(self.style.cracks <= progress * (CRACK_STAGES - 1), texels >> 2 & 0x3F3F3F, texels)


@hot_kernel
def _draw(
    scene: Scene,
    tile: Tile,
    camera: Array,
    side: int,
    boxes: Array,
    framed: Array,
    texels: Array,
    atmosphere: Array,
    view: float,
    fog_start: float,
    colours: Array,
    canvas: Array,
) -> None:
    height, width = canvas.shape[0] - TILE, canvas.shape[1] - TILE
    for top in range(0, height, side):
        for left in range(0, width, side):
            _aim(tile, camera, left - (width - 1) / 2, top - (height - 1) / 2, side, view)
            wet = march(scene, tile)
            for at in range(len(framed)):
                if framed[at, 1] - side < top <= framed[at, 2] and framed[at, 3] - side < left <= framed[at, 4]:
                    draw_box(scene, tile, boxes[framed[at, 0]])
            _fetch(texels, tile.solid, colours)
            if wet:
                _fetch(texels, tile.water, colours[LANES:])
                _shade(tile, colours, atmosphere, view, fog_start, tile.water)
            else:
                _shade(tile, colours, atmosphere, view, fog_start, None)
            for row in range(TILE):
                line = canvas[top + row, left:]
                for column in range(TILE):
                    line[column] = colours[row * TILE + column]


@hot_kernel
def _aim(tile: Tile, camera: Array, left: float, top: float, side: int, view: float) -> None:
    right, down, forward = camera[0], camera[1], camera[2]
    right_x, right_z, down_x, down_y, down_z = right[X], right[Z], down[X], down[Y], down[Z]
    forward_x, forward_y, forward_z = forward[X], forward[Y], forward[Z]
    rays, last = tile.rays, f32(side - 1)
    for lane in range(LANES):
        u, v = f32(left) + min(f32(np.int32(lane & 7)), last), f32(top) + min(f32(np.int32(lane >> 3)), last)
        x, y, z = forward_x + u * right_x + v * down_x, forward_y + v * down_y, forward_z + u * right_z + v * down_z
        scale = f32(1) / np.sqrt(x * x + y * y + z * z)
        rays[X, lane], rays[Y, lane], rays[Z, lane] = x * scale, y * scale, z * scale
        rays[X_PLUS_Z, lane], rays[X_MINUS_Z, lane] = (x + z) * scale, (x - z) * scale
    for lane in range(LANES):
        tile.solid[lane] = tile.water[lane] = view


@kernel
def _framed(boxes: Array, eye: Point, axes: Array, pixel: float, size: tuple[int, int]) -> Array:
    """For each box that may be in the picture: its index, its first and last row, and its first and last column."""
    framed, count = np.empty((len(boxes), 5), np.int64), 0
    for index in range(len(boxes)):
        box = boxes[index]
        x, y, z = box[X] - eye[0], box[Y] - eye[1], box[Z] - eye[2]
        radius = math.sqrt(box[HALF] ** 2 + box[HALF + 1] ** 2 + box[HALF + 2] ** 2)
        depth = x * axes[2, X] + y * axes[2, Y] + z * axes[2, Z]
        near, far, is_seen = max(depth - radius, 1e-3) * pixel, (depth + radius) * pixel, depth + radius > 1e-3
        for side in range(2 * is_seen):
            off, middle = x * axes[1 - side, X] + y * axes[1 - side, Y] + z * axes[1 - side, Z], size[side] / 2
            first = middle + min((off - radius) / near, (off - radius) / far) - 1
            last = middle + max((off + radius) / near, (off + radius) / far)
            framed[count, 1 + 2 * side], framed[count, 2 + 2 * side] = first, last
            is_seen &= first < size[side] and last >= 0
        framed[count, 0] = index
        count += is_seen
    return framed[:count]


@hot_kernel
def _fetch(texels: Array, layer: Array, colours: Array) -> None:
    for lane in range(LANES):
        colours[lane] = texels[np.uint32(layer[TEXEL * LANES + lane])]


@hot_kernel
def _shade(tile: Tile, colours: Array, atmosphere: Array, view: float, fog_start: float, water: Array | None) -> None:
    """Light each texel, lay water over it, and fade it into the sky."""
    horizon, zenith = _colour(atmosphere[0]), _colour(atmosphere[1])
    opacity, solid, upward = atmosphere[2, 1], tile.solid, tile.rays[Y]
    clear, fog_rate = f32(view * fog_start), f32(1.001 / (view * (1 - fog_start)))
    for lane in range(LANES):
        distance = solid[lane]
        colour = _lit(colours[lane], solid[LIGHT * LANES + lane] if distance < f32(view) else f32(0))
        if water is not None:
            depth = distance - water[lane]
            murk = min(opacity + depth * f32(MURK), f32(1)) if distance < f32(view) else f32(1)
            surface = _lit(colours[LANES + lane], water[LIGHT * LANES + lane])
            colour = _blend(colour, surface, murk if depth > f32(0) else f32(0))
            distance = min(distance, water[lane])
        sky = _blend(horizon, zenith, min(max(upward[lane] * f32(2.5), f32(0)), f32(1)))
        fog = min(max((distance - clear) * fog_rate, f32(0)), f32(1))
        red, green, blue = _blend(colour, sky, fog)
        colours[lane] = np.int32(red) | np.int32(green) << 8 | np.int32(blue) << 16


Colour = tuple[np.float32, np.float32, np.float32]


@hot_kernel
def _colour(channels: Array) -> Colour:
    return channels[0], channels[1], channels[2]


@hot_kernel
def _lit(texel: int, light: np.float32) -> Colour:
    red, green, blue = np.int32(texel & 255), np.int32(texel >> 8 & 255), np.int32(texel >> 16 & 255)
    return f32(red) * light, f32(green) * light, f32(blue) * light


@hot_kernel
def _blend(a: Colour, b: Colour, share: np.float32) -> Colour:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share
