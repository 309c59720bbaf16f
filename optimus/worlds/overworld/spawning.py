"""Where a player starts: the first fitting spot on a spiral from the origin."""

import itertools
import math
from collections.abc import Collection, Iterator
from typing import Literal

import numpy as np

from optimus.core.errors import InputError
from optimus.core.geometry import Cell
from optimus.core.kernel import Array
from optimus.worlds.overworld.landscape import SEA_LEVEL, Biome, column
from optimus.worlds.overworld.palette import LAVA
from optimus.worlds.overworld.terrain import Terrain

type Hollow = Literal["cave", "ravine"]
HEADROOM = {"cave": range(3, 7), "ravine": range(128, 256)}  # a ravine is open to the sky
DEPTH = {"cave": 25, "ravine": 18}  # blocks under the surface
SPACING, FARTHEST = 12, 6000  # of the spiral, in blocks


def spawn(terrain: Terrain, biomes: Collection[Biome], hollow: Hollow | None = None, expanse: int = 0) -> Cell:
    """In the open or on the floor of a deep `hollow`, with `biomes` all around for `expanse` blocks, rivers aside."""
    around = list(_spiral(expanse))[::-1]  # the rim is the likeliest to fail
    tolerated = *biomes, Biome.RIVER
    for x, z in _spiral(FARTHEST):
        if terrain.biome(x, z) in biomes and all(terrain.biome(x + i, z + k) in tolerated for i, k in around):
            height, blocks = column(terrain.key, x, z)[0], terrain.chunk(x >> 4, z >> 4)[x & 15, z & 15]
            surface = max(height + 1, SEA_LEVEL)
            for y in _floors(blocks, height - DEPTH[hollow], HEADROOM[hollow]) if hollow else [surface]:
                if blocks[y - 1] and blocks[y - 1] != LAVA and not blocks[y : y + 2].any():
                    return x, y, z
    raise InputError(f"there is no such place to start within {FARTHEST:,} blocks; try a smaller expanse")


def _spiral(farthest: int) -> Iterator[tuple[int, int]]:
    for turn in range((farthest // SPACING) ** 2 + 1):
        radius, angle = SPACING * math.sqrt(turn), turn * math.pi * (3 - math.sqrt(5))
        yield round(radius * math.cos(angle)), round(radius * math.sin(angle))


def _floors(blocks: Array, highest: int, headroom: range) -> list[int]:
    filled = [*np.flatnonzero(blocks).tolist(), len(blocks)]
    return [low + 1 for low, high in itertools.pairwise(filled) if low < highest and high - low - 1 in headroom]
