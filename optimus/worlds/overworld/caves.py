"""Caves and ravines: winding tunnels that start in one chunk and cut through its neighbours."""

import math

from optimus.core.kernel import Array, hot_kernel
from optimus.worlds.overworld.noise import below, key_at, mix, uniform
from optimus.worlds.overworld.palette import AIR

LAVA_LEVEL = 10
LONGEST = 112
RANGE = LONGEST // 16 + 1
CAVE_CHANCE, RAVINE_CHANCE = 1 / 7, 1 / 50

Tip = tuple[float, float, float, float, float]  # x, y, z, yaw and pitch of a tunnel's advancing end


@hot_kernel
def carve(cells: Array, roofs: Array, key: int, x0: int, z0: int, lava: int) -> None:
    """Hollow out `cells`, whose corner is at (x0, z0), no higher than `roofs`."""
    for chunk_x in range((x0 >> 4) - RANGE, (x0 >> 4) + RANGE + 3):
        for chunk_z in range((z0 >> 4) - RANGE, (z0 >> 4) + RANGE + 3):
            chunk = key_at(key, chunk_x, chunk_z)
            if uniform(chunk, 0) < CAVE_CHANCE:
                for system in range(below(chunk, 1, below(chunk, 2, below(chunk, 3, 15) + 1) + 1)):
                    _cave(cells, roofs, mix(chunk, 10 + system), chunk_x * 16, chunk_z * 16, x0, z0, lava)
            if uniform(chunk, 4) < RAVINE_CHANCE:
                ravine = mix(chunk, 5)
                y = 20.0 + below(ravine, 0, below(ravine, 1, 40) + 8)
                tip = (chunk_x * 16 + 8.0, y, chunk_z * 16 + 8.0, uniform(ravine, 2) * math.tau, 0.0)
                width = 4 * uniform(ravine, 3) + 2 * uniform(ravine, 4)
                length = LONGEST - below(ravine, 5, LONGEST // 4)
                _tunnel(cells, roofs, mix(ravine, 6), tip, 0, length, length, width, 3.0, x0, z0, lava)


@hot_kernel
def _cave(cells: Array, roofs: Array, key: int, west: int, north: int, x0: int, z0: int, lava: int) -> None:
    x, z = west + 16 * uniform(key, 0), north + 16 * uniform(key, 1)
    y = float(below(key, 2, below(key, 3, 120) + 8))
    tunnels = 1
    if uniform(key, 4) < 0.25:
        radius = 2.5 + 6 * uniform(key, 5)
        _hollow(cells, roofs, x, y, z, radius, radius / 2, x0, z0, lava)
        tunnels += below(key, 6, 4)
    for index in range(tunnels):
        tunnel = mix(key, 10 + index)
        tip = (x, y, z, uniform(tunnel, 0) * math.tau, (uniform(tunnel, 1) - 0.5) / 4)
        width = 2 * uniform(tunnel, 2) + uniform(tunnel, 3)
        length = LONGEST - below(tunnel, 4, LONGEST // 4)
        fork = length // 4 + below(tunnel, 5, length // 2) if width > 1 else length
        tip = _tunnel(cells, roofs, mix(tunnel, 6), tip, 0, fork, length, width, 1.0, x0, z0, lava)
        for side in range(2):
            branch = (tip[0], tip[1], tip[2], tip[3] + (side - 0.5) * math.pi, tip[4] / 3)
            width = 0.5 + uniform(tunnel, 7 + side) / 2
            _tunnel(cells, roofs, mix(tunnel, 9 + side), branch, fork, length, length, width, 1.0, x0, z0, lava)


@hot_kernel
def _tunnel(
    cells: Array,
    roofs: Array,
    key: int,
    tip: Tip,
    first: int,
    last: int,
    length: int,
    width: float,
    tallness: float,
    x0: int,
    z0: int,
    lava: int,
) -> Tip:
    """Dig steps `first` to `last` of a tunnel that is widest halfway along `length`. Tall ones run straighter."""
    x, y, z, yaw, pitch = tip
    turn, tilt, half = 0.0, 0.0, len(cells) / 2
    for step in range(first, last):
        out_of_reach = length - step + width + half + 2
        if abs(x - x0 - half) > out_of_reach or abs(z - z0 - half) > out_of_reach:
            break
        x, y, z = x + math.cos(yaw) * math.cos(pitch), y + math.sin(pitch), z + math.sin(yaw) * math.cos(pitch)
        yaw, pitch = yaw + turn * 0.1 / tallness, pitch * 0.7 + tilt * 0.1 / tallness
        draw = mix(key, step)
        turn = turn * 0.75 + (uniform(draw, 0) - uniform(draw, 1)) * uniform(draw, 2) * 4
        tilt = tilt * 0.9 + (uniform(draw, 3) - uniform(draw, 4)) * uniform(draw, 5) * 2
        if uniform(draw, 6) < 0.75:
            radius = 1.5 + math.sin(math.pi * step / length) * width
            _hollow(cells, roofs, x, y, z, radius, radius * tallness, x0, z0, lava)
    return x, y, z, yaw, pitch


@hot_kernel
def _hollow(
    cells: Array, roofs: Array, x: float, y: float, z: float, radius: float, rise: float, x0: int, z0: int, lava: int
) -> None:
    """An ellipsoid with a flat floor."""
    for i in range(max(math.floor(x - radius) - x0, 0), min(math.floor(x + radius) + 1 - x0, len(cells))):
        for k in range(max(math.floor(z - radius) - z0, 0), min(math.floor(z + radius) + 1 - z0, len(cells))):
            room = 1 - ((i + x0 + 0.5 - x) ** 2 + (k + z0 + 0.5 - z) ** 2) / radius**2
            if room > 0:
                half = math.sqrt(room)
                floor, ceiling = math.ceil(y - rise * min(half, 0.7)), math.floor(y + rise * half)
                for j in range(max(floor, 1), min(ceiling, roofs[i, k]) + 1):
                    cells[i, k, j] = lava if j <= LAVA_LEVEL else AIR
