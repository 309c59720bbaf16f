"""How animals move and stand. Each is a record of `ANIMAL`, and draws its luck from its own key and the tick."""

import math
from typing import Any

import numpy as np

from optimus.core.geometry import Point
from optimus.core.kernel import Array, hot_kernel, kernel
from optimus.worlds.overworld.boxes import COLUMNS, entry
from optimus.worlds.overworld.collision import slide
from optimus.worlds.overworld.noise import mix, uniform
from optimus.worlds.overworld.palette import CUTOUT, LIQUID, PLANT
from optimus.worlds.overworld.player import FALL_DRAG, GRAVITY, JUMP
from optimus.worlds.overworld.species import AHEAD, ASIDE, HEIGHT, LENGTH, OWNER, SKIN, SWING, UP, WIDTH, Breeds
from optimus.worlds.overworld.voxels import ACTIVE_RANGE, block_at

ANIMAL = np.dtype(
    [(name, np.int64) for name in ("key", "species", "walking", "panic")]  # the last two are ticks left
    + [(name, np.float64) for name in ("x", "y", "z", "rise", "yaw", "health", "stride")]  # the yaw is in radians
)
STROLL_ODDS, REGROWTH_ODDS = 1 / 120, 1 / 1000  # on each tick
STROLL_TICKS, DASH_TICKS = 60, 20
BUOYANCY, SAFE_DROP = 0.06, 2


@hot_kernel
def roam(animals: Array, breeds: Breeds, cells: Array, shapes: Array, player: Point, tick: int) -> None:
    for index in range(len(animals)):
        animal = animals[index]
        if _is_near(animal, player):
            _decide(animal, breeds, mix(animal.key, tick))
            if animal.walking or animal.rise or (tick + index) % 8 == 0:  # its footing may have gone
                _move(animal, breeds, cells, shapes)


@hot_kernel
def _is_near(animal: Any, point: Point) -> bool:
    is_near: bool = abs(animal.x - point[0]) < ACTIVE_RANGE and abs(animal.z - point[2]) < ACTIVE_RANGE
    return is_near


@hot_kernel
def _decide(animal: Any, breeds: Breeds, luck: int) -> None:
    animal.walking, animal.panic = max(animal.walking - 1, 0), max(animal.panic - 1, 0)
    if not animal.walking and (animal.panic or uniform(luck, 0) < STROLL_ODDS):
        animal.yaw = uniform(luck, 1) * math.tau
        animal.walking = DASH_TICKS if animal.panic else int(STROLL_TICKS * (0.2 + 0.8 * uniform(luck, 2)))
    if uniform(luck, 3) < REGROWTH_ODDS:
        animal.species = breeds.grows_into[animal.species]


@hot_kernel
def _move(animal: Any, breeds: Breeds, cells: Array, shapes: Array) -> None:
    species, x, y, z = animal.species, animal.x, animal.y, animal.z
    half, dx, dz = breeds.half_widths[species], -math.sin(animal.yaw), math.cos(animal.yaw)
    afloat = shapes[block_at(cells, math.floor(x), math.floor(y + 0.3), math.floor(z))] == LIQUID
    if not (afloat or _is_safe(cells, shapes, x + dx * (half + 0.3), y, z + dz * (half + 0.3))):
        animal.walking = 0
    speed = (breeds.flee if animal.panic and not afloat else breeds.walk)[species] * (animal.walking > 0)
    rise = BUOYANCY if afloat and animal.rise < BUOYANCY else (animal.rise - GRAVITY) * FALL_DRAG
    feet, blocked = slide(cells, shapes, (x, y, z), half, breeds.heights[species], (dx * speed, rise, dz * speed))
    animal.x, animal.y, animal.z = feet
    is_landed = blocked & 2 and rise < 0
    animal.rise = JUMP + GRAVITY if blocked & 5 and (is_landed or afloat) else 0.0 if is_landed else rise
    animal.stride = animal.stride + speed if speed else 0.0


@hot_kernel
def _is_safe(cells: Array, shapes: Array, x: float, y: float, z: float) -> bool:
    """Whether there is dry ground not far below."""
    for level in range(math.floor(y), math.floor(y) - SAFE_DROP - 2, -1):
        shape = shapes[block_at(cells, math.floor(x), level, math.floor(z))]
        if shape > PLANT:
            return bool(shape >= CUTOUT)
    return False


@kernel
def pose(animals: Array, breeds: Breeds, eye: Point) -> tuple[Array, Array]:
    """The boxes of those near the eye, and the species of each box."""
    near = [index for index in range(len(animals)) if _is_near(animals[index], eye)]
    boxes, count = np.empty((len(near) * len(breeds.parts), COLUMNS)), 0
    owners = np.empty(len(boxes), np.int64)
    for index in near:
        animal = animals[index]
        sin, cos, swing = math.sin(animal.yaw), math.cos(animal.yaw), 0.12 * math.sin(4 * animal.stride)
        for part in breeds.parts:
            if part[OWNER] == animal.species:
                ahead = part[AHEAD] + part[SWING] * swing
                x, z = animal.x + part[ASIDE] * cos - ahead * sin, animal.z + part[ASIDE] * sin + ahead * cos
                size = part[WIDTH] / 2, part[HEIGHT] / 2, part[LENGTH] / 2
                for column, value in enumerate((x, animal.y + part[UP], z, *size, sin, cos, part[SKIN])):
                    boxes[count, column] = value
                owners[count], count = animal.species, count + 1
    return boxes[:count], owners[:count]


@hot_kernel
def first_hit(animals: Array, breeds: Breeds, eye: Point, ray: Point, limit: float) -> int:
    """The index of the nearest animal on a ray, or -1."""
    hit = -1
    for index in range(len(animals)):
        animal = animals[index]
        half, rise = breeds.half_widths[animal.species], breeds.heights[animal.species] / 2
        distance = entry((animal.x - eye[0], animal.y + rise - eye[1], animal.z - eye[2]), (half, rise, half), ray)
        if distance < limit:
            hit, limit = index, distance
    return hit
