"""The land around a route, from above, as the seed makes it."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from optimus.viewer.pictures import diagram, natural_colours
from optimus.viewer.trace import Place
from optimus.worlds.overworld.palette import NAMES, PLANT, SHAPE
from optimus.worlds.overworld.terrain import HEIGHT, Terrain

CHUNK = 16
MARGIN = 1  # chunks beyond the route
DRAWN_WITHIN = 5  # chunks of the route, so that a long one costs by its length and not by its square
MOST_PIXELS = 1024  # across, unless a chunk would be less than one
UNDRAWN = 30, 34, 42
RELIEF = 0.07  # more light for each block that the ground rises from the north-west


class Ground(NamedTuple):
    picture: str
    x: int  # of its north-west corner
    z: int
    side: int  # in blocks


def ground_of(terrain: Terrain | None, route: Sequence[Place]) -> Ground:
    """With no `terrain`, as for a real game, it is blank."""
    visited = np.array(list({(place.x // CHUNK, place.z // CHUNK) for place in route}), int)
    chunks = int(np.ptp(visited, axis=0).max()) + 1 + 2 * MARGIN
    west, north = ((visited.min(0) + visited.max(0) + 1 - chunks) // 2).tolist()
    pixels = next((each for each in (16, 8, 4, 2) if each * chunks <= MOST_PIXELS), 1)  # for each chunk
    blocks, heights = np.zeros((2, chunks * pixels, chunks * pixels), np.int16)
    offsets = list(product(range(-DRAWN_WITHIN, DRAWN_WITHIN + 1), repeat=2))
    for i, k in {(x + dx - west, z + dz - north) for x, z in visited.tolist() for dx, dz in offsets}:
        if terrain and 0 <= i < chunks and 0 <= k < chunks:
            columns = terrain.chunk(west + i, north + k)[:: CHUNK // pixels, :: CHUNK // pixels]
            tops = HEIGHT - 1 - (SHAPE[columns] > PLANT)[..., ::-1].argmax(-1)
            patch = np.s_[k * pixels : (k + 1) * pixels, i * pixels : (i + 1) * pixels]
            blocks[patch], heights[patch] = np.take_along_axis(columns, tops[..., None], -1)[..., 0].T, tops.T
    rise = heights - np.pad(heights, (1, 0), "edge")[:-1, :-1]
    lit = (natural_colours(NAMES)[blocks] * (1 + RELIEF * rise.clip(-4, 4))[..., None]).clip(0, 255).astype(np.uint8)
    lit[blocks == 0] = UNDRAWN
    return Ground(diagram(lit), west * CHUNK, north * CHUNK, chunks * CHUNK)
