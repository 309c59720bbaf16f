"""The blocks around the player: a window that wraps around, filled with chunks as it slides."""

import math

import numpy as np

from optimus.core.geometry import Cell, Point
from optimus.core.kernel import Array, hot_kernel
from optimus.worlds.overworld.palette import AIR, IDS
from optimus.worlds.overworld.terrain import HEIGHT, Terrain

CEILING = HEIGHT - 2  # the highest cell that can hold a block
ACTIVE_RANGE = 40  # liquids and dropped items move within this many blocks, whatever the view distance
LEAST_VIEW = 48


class Voxels:
    def __init__(self, terrain: Terrain, view_distance: int) -> None:
        self.terrain = terrain
        self._radius = math.ceil(max(view_distance, LEAST_VIEW) / 16)
        self._side = 1 << (2 * self._radius).bit_length()
        # Padded, since strides that are powers of two make neighbouring columns evict each other from the CPU's cache.
        self.cells = np.zeros((self._side * 16, self._side * 16 + 1, HEIGHT + 64), np.uint8)
        self.tops = np.zeros((self._side * 16, self._side * 16), np.uint8)  # nothing but air lies above
        self._centre: tuple[int, int] | None = None
        self._loaded: dict[tuple[int, int], tuple[int, int]] = {}  # place in the window -> chunk
        self._edits: dict[tuple[int, int], dict[Cell, int]] = {}

    def __getitem__(self, cell: Cell) -> int:
        x, y, z = cell
        if not 0 <= y <= CEILING:
            return AIR if y > 0 else IDS["bedrock"]
        return int(self.cells[x % len(self.tops), z % len(self.tops), y])

    def __setitem__(self, cell: Cell, block: int) -> None:
        self._edits.setdefault((cell[0] >> 4, cell[2] >> 4), {})[cell] = block
        self._write(cell, block)

    def follow(self, position: Point) -> None:
        """Load every chunk in view of `position`."""
        centre = math.floor(position[0]) >> 4, math.floor(position[2]) >> 4
        if centre != self._centre:
            self._centre = centre
            for chunk_x in range(centre[0] - self._radius, centre[0] + self._radius + 1):
                for chunk_z in range(centre[1] - self._radius, centre[1] + self._radius + 1):
                    self._load(chunk_x, chunk_z)

    def _load(self, chunk_x: int, chunk_z: int) -> None:
        place = chunk_x % self._side, chunk_z % self._side
        if self._loaded.get(place) == (chunk_x, chunk_z):
            return
        self._loaded[place] = chunk_x, chunk_z
        chunk, x, z = self.terrain.chunk(chunk_x, chunk_z), place[0] * 16, place[1] * 16
        self.cells[x : x + 16, z : z + 16, :HEIGHT] = chunk
        self.tops[x : x + 16, z : z + 16] = HEIGHT - 1 - (chunk != AIR)[..., ::-1].argmax(-1)
        for cell, block in self._edits.get((chunk_x, chunk_z), {}).items():
            self._write(cell, block)

    def _write(self, cell: Cell, block: int) -> None:
        x, y, z = cell[0] % len(self.tops), cell[1], cell[2] % len(self.tops)
        self.cells[x, z, y] = block
        self.tops[x, z] = max(self.tops[x, z], y)


def is_active(point: Point, player: Point) -> bool:
    return abs(point[0] - player[0]) < ACTIVE_RANGE and abs(point[2] - player[2]) < ACTIVE_RANGE


@hot_kernel
def block_at(cells: Array, x: int, y: int, z: int) -> int:
    wrap = len(cells) - 1
    block: int = cells[np.uint64(x & wrap), np.uint64(z & wrap), np.uint64(min(max(y, 0), HEIGHT - 1))]
    return block
