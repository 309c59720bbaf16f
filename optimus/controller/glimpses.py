"""Ore that showed in a frame, but too faintly or too far off for the map to say in which cell."""

import math
from collections import Counter
from collections.abc import Collection
from itertools import product
from typing import NamedTuple

import numpy as np

from optimus.controller.perception import Percept
from optimus.core.geometry import Cell, Point, cell_at
from optimus.core.kernel import Array

SURE_OF_KIND, RAYS = 0.8, 3  # so many rays in one spot, each with these odds
SPOT, FARTHEST = 2, 20  # blocks
STAND_OFF = 2.0

type Spot = tuple[str, tuple[int, ...]]  # an ore, and a cube of side `SPOT`


class Glimpse(NamedTuple):
    point: Point
    viewpoint: Cell  # an open cell just short of it


class Glimpses:
    def __init__(self, kinds: tuple[str, ...], ores: Array) -> None:
        self._kinds, self._ores = kinds, ores
        self._waiting: dict[Spot, Glimpse] = {}
        self._settled: set[Spot] = set()

    def absorb(self, percept: Percept, eye: Point) -> None:
        is_ore = self._ores[percept.kinds] & (percept.kind_odds > SURE_OF_KIND) & (percept.distances < FARTHEST)
        if np.count_nonzero(is_ore) < RAYS:
            return
        rays, distances = percept.rays[is_ore], percept.distances[is_ore, None]
        ends, viewpoints = eye + rays * distances, eye + rays * np.maximum(distances - STAND_OFF, 0)
        ores = (self._kinds[kind] for kind in percept.kinds[is_ore].tolist())
        spots: list[Spot] = list(zip(ores, map(tuple, (ends // SPOT).astype(int).tolist()), strict=True))
        for spot, count in Counter(spots).items():
            if count >= RAYS and spot not in self._settled:
                ray = spots.index(spot)
                x, y, z = ends[ray].tolist()
                self._waiting[spot] = Glimpse((x, y, z), cell_at(viewpoints[ray].tolist()))

    def nearest(self, blocks: Collection[str], eye: Point) -> Glimpse | None:
        near = (g for (ore, _), g in self._waiting.items() if ore in blocks and math.dist(g.point, eye) < FARTHEST)
        return min(near, key=lambda glimpse: math.dist(glimpse.point, eye), default=None)

    def settle(self, blocks: Collection[str], point: Point) -> None:
        """The place has been dug or looked into, so what is glimpsed there is no news, now or later."""
        middle = (int(coordinate // SPOT) for coordinate in point)
        for spot in product(blocks, product(*(range(each - 1, each + 2) for each in middle))):
            self._settled.add(spot)
            self._waiting.pop(spot, None)
