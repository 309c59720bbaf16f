"""Ore, dirt, gravel and stone variants: strings of small spheres in the rock."""

import math

from optimus.core.kernel import Array, hot_kernel
from optimus.worlds.overworld.noise import below, key_at, mix, uniform

GIRTH = 0.468  # sets the blocks in a chunk to the figures that surveys of the game give


@hot_kernel
def scatter(cells: Array, key: int, chunk_x: int, chunk_z: int, veins: Array, is_rock: Array) -> None:
    """Lay every vein that starts in this chunk or reaches in from the eight around it."""
    for index in range(len(veins)):
        block, size, tries, low, high, peaked = veins[index]
        for dx in range(-1, 2):
            for dz in range(-1, 2):
                chunk = key_at(mix(key, index), chunk_x + dx, chunk_z + dz)
                for attempt in range(tries):
                    vein = mix(chunk, attempt)
                    x, z = dx * 16 + below(vein, 0, 16), dz * 16 + below(vein, 1, 16)
                    share = (uniform(vein, 2) + uniform(vein, 3)) / 2 if peaked else uniform(vein, 2)
                    if max(abs(x - 8), abs(z - 8)) <= 9 + size * 3 / 16:
                        _vein(cells, vein, x, low + int(share * (high + 1 - low)), z, block, size, is_rock)


@hot_kernel
def _vein(cells: Array, key: int, x: int, y: int, z: int, block: int, size: int, is_rock: Array) -> None:
    angle = uniform(key, 4) * math.pi
    span_x, span_z = math.sin(angle) * size / 8, math.cos(angle) * size / 8
    start_y, end_y = y + below(key, 5, 3) - 2, y + below(key, 6, 3) - 2
    for sphere in range(size):
        along = sphere / size
        radius = GIRTH * ((math.sin(math.pi * along) + 1) * uniform(key, 7 + sphere) * size / 16 + 1)
        # Half a block is taken off, so that distances are to the centres of cells.
        cx, cz = x + span_x * (1 - 2 * along) - 0.5, z + span_z * (1 - 2 * along) - 0.5
        cy = start_y + (end_y - start_y) * along - 0.5
        for i in range(max(math.ceil(cx - radius), 0), min(math.floor(cx + radius), 15) + 1):
            for k in range(max(math.ceil(cz - radius), 0), min(math.floor(cz + radius), 15) + 1):
                room = radius**2 - (i - cx) ** 2 - (k - cz) ** 2
                if room > 0:
                    half = math.sqrt(room)
                    for j in range(max(math.ceil(cy - half), 0), min(math.floor(cy + half), 255) + 1):
                        if is_rock[cells[i, k, j]]:
                            cells[i, k, j] = block
