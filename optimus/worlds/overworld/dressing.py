"""What lies on the finished land: snow, clay along the water, sugar cane and beds of flowers."""

from typing import NamedTuple

import numpy as np

from optimus.core.kernel import Array, hot_kernel
from optimus.worlds.overworld.landscape import SEA_LEVEL, warmth_at
from optimus.worlds.overworld.noise import below, key_at, mix, uniform
from optimus.worlds.overworld.palette import AIR, IDS, PLANT, SHAPE, read_table

FREEZING, SNOW_LINE = -0.32, 95  # a warmth, and a height
SHORE = SEA_LEVEL - 1  # the height of ground that is flush with the water
PLOT = 16  # each square of this side may have one round patch of each thing


class Patch(NamedTuple):
    salt: int
    odds: float  # that a plot has one
    radius: float
    density: float


CLAY, CANE, FLOWERS = Patch(20, 1.0, 3.0, 1.0), Patch(21, 0.6, 5.0, 0.4), Patch(22, 0.5, 4.0, 0.16)


class Dressing(NamedTuple):
    grass: int
    snow: int
    clay: int
    cane: int
    water: int
    flowers: Array  # by biome: how many kinds, then the kinds
    shapes: Array


def load_dressing() -> Dressing:
    beds = [[IDS[name] for name in biome.get("flowers", ())] for biome in read_table("biomes").values()]
    flowers = np.array([[len(bed), *bed, *[AIR] * (max(map(len, beds)) - len(bed))] for bed in beds])
    return Dressing(IDS["grass_block"], IDS["snow_block"], IDS["clay"], IDS["sugar_cane"], IDS["water"], flowers, SHAPE)


@hot_kernel
def dress(cells: Array, heights: Array, biomes: Array, key: int, x0: int, z0: int, dressing: Dressing) -> None:
    for i in range(1, len(cells) - 1):
        for k in range(1, len(cells) - 1):
            x, y, z, bed = x0 + i, heights[i, k], z0 + k, dressing.flowers[biomes[i, k]]
            ground, is_open = cells[i, k, y], dressing.shapes[cells[i, k, y + 1]] <= PLANT
            if ground == AIR:
                continue  # a cave's mouth
            is_bank = y == SHORE and is_open and _touches(cells, i, y, k, dressing.water)
            canes, flowers = _patch_at(key, x, z, CANE), _patch_at(key, x, z, FLOWERS)
            if (is_bank or SHORE - 2 <= y < SHORE) and _patch_at(key, x, z, CLAY):
                cells[i, k, y] = dressing.clay
            elif is_bank and canes:
                for level in range(2 + below(key_at(canes, x, z), 1, 2)):
                    if dressing.shapes[cells[i, k, y + 1 + level]] > PLANT:
                        break
                    cells[i, k, y + 1 + level] = dressing.cane
            elif ground == dressing.grass and is_open:
                if y >= SNOW_LINE or warmth_at(key, x, z) < FREEZING:
                    cells[i, k, y], cells[i, k, y + 1] = dressing.snow, AIR
                elif bed[0] and flowers:
                    cells[i, k, y + 1] = bed[1 + below(flowers, 3, bed[0])]


@hot_kernel
def _touches(cells: Array, i: int, y: int, k: int, block: int) -> bool:
    return block in (cells[i - 1, k, y], cells[i + 1, k, y], cells[i, k - 1, y], cells[i, k + 1, y])


@hot_kernel
def _patch_at(key: int, x: int, z: int, patch: Patch) -> int:
    """The key of the patch that fills this column, or 0."""
    plot, room = key_at(mix(key, patch.salt), x // PLOT, z // PLOT), PLOT - 2 * patch.radius
    dx, dz = x % PLOT - patch.radius - room * uniform(plot, 0), z % PLOT - patch.radius - room * uniform(plot, 1)
    is_inside = uniform(plot, 2) < patch.odds and dx * dx + dz * dz < patch.radius**2
    return plot if is_inside and uniform(key_at(plot, x, z), 0) < patch.density else 0
