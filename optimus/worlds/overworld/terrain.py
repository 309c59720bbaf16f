"""Chunks, each a pure function of the world's key and its place."""

import functools
from typing import NamedTuple

import numpy as np

from optimus.core.game import Game
from optimus.core.kernel import Array, kernel
from optimus.worlds.overworld.caves import carve
from optimus.worlds.overworld.dressing import Dressing, dress, load_dressing
from optimus.worlds.overworld.flora import Flora, grow, load_flora
from optimus.worlds.overworld.landscape import SEA_LEVEL, Biome, column
from optimus.worlds.overworld.noise import below, key_at, mix
from optimus.worlds.overworld.palette import IDS, LAVA, NAMES, WATER, read_table
from optimus.worlds.overworld.veins import scatter

HEIGHT = 256
MARGIN = 4  # made around a chunk and cut off again, so that neighbours' trees hang over
ROCKS = ("stone", "granite", "diorite", "andesite")  # what a vein may replace


class Materials(NamedTuple):
    stone: int
    bedrock: int
    water: int
    lava: int
    ground: Array  # by biome: the top block, the layer below, the layer below that
    veins: Array
    is_rock: Array


class Terrain:
    def __init__(self, game: Game, key: int, dressed: bool = True) -> None:
        self.key, self._dressed = key, dressed
        self._materials, self._flora, self._dressing = _tables(game)

    def chunk(self, chunk_x: int, chunk_z: int) -> Array:
        """Block ids, indexed by x, z and y."""
        return _generate(self.key, chunk_x, chunk_z, self._materials, self._flora, self._dressing, self._dressed)

    def biome(self, x: int, z: int) -> Biome:
        return Biome(column(self.key, x, z)[1])


@functools.cache
def _tables(game: Game) -> tuple[Materials, Flora, Dressing]:
    ground = np.array([[IDS[name] for name in biome["ground"]] for biome in read_table("biomes").values()])
    veins = np.array([[IDS[v.block], v.size, v.tries, v.low, v.high, v.peaked] for v in game.veins.values()])
    materials = Materials(IDS["stone"], IDS["bedrock"], WATER, LAVA, ground, veins, np.isin(NAMES, ROCKS))
    return materials, load_flora(), load_dressing()


@kernel
def _generate(
    key: int, chunk_x: int, chunk_z: int, materials: Materials, flora: Flora, dressing: Dressing, dressed: bool
) -> Array:
    side, x0, z0 = 16 + 2 * MARGIN, chunk_x * 16 - MARGIN, chunk_z * 16 - MARGIN
    cells = np.zeros((side, side, HEIGHT), np.uint8)
    heights, biomes = np.empty((side, side), np.int64), np.empty((side, side), np.int64)
    for i in range(side):
        for k in range(side):
            height, biome = column(key, x0 + i, z0 + k)
            heights[i, k], biomes[i, k] = height, biome
            cells[i, k, :SEA_LEVEL] = materials.water
            cells[i, k, : height - 6] = materials.stone
            cells[i, k, height - 6 : height - 3] = materials.ground[biome, 2]
            cells[i, k, height - 3 : height] = materials.ground[biome, 1]
            cells[i, k, height] = materials.ground[biome, 0]

    carve(cells, _roofs(heights), mix(key, 10), x0, z0, materials.lava)
    grow(cells, heights, biomes, mix(key, 11), x0, z0, flora)
    if dressed:
        dress(cells, heights, biomes, key, x0, z0, dressing)
    chunk = cells[MARGIN:-MARGIN, MARGIN:-MARGIN].copy()
    for i in range(16):
        for k in range(16):
            floor = key_at(mix(key, 12), chunk_x * 16 + i, chunk_z * 16 + k)
            for y in range(5):
                if y <= below(floor, y, 5):
                    chunk[i, k, y] = materials.bedrock
    scatter(chunk, mix(key, 13), chunk_x, chunk_z, materials.veins, materials.is_rock)
    return chunk


@kernel
def _roofs(heights: Array) -> Array:
    """How high a cave may reach in each column: to the sky, but never into the side or bed of open water."""
    roofs, side = heights.copy(), len(heights)
    for i in range(side):
        for k in range(side):
            if heights[i, k] < SEA_LEVEL - 1:
                for near_i in range(max(i - 1, 0), min(i + 2, side)):
                    for near_k in range(max(k - 1, 0), min(k + 2, side)):
                        roofs[near_i, near_k] = min(roofs[near_i, near_k], heights[i, k] - 4)
    return roofs
