"""Searching underground: down to the right height, then through caves where there are any and rock where not."""

import math
from collections.abc import Callable

import numpy as np

from optimus.controller.fusion import AIR, at
from optimus.controller.legs import Legs
from optimus.controller.moves import Ground, is_walkway
from optimus.controller.routing import route_to
from optimus.controller.senses import Senses
from optimus.controller.voxel_map import LIQUID
from optimus.core.geometry import SIDES, Cell, shifted
from optimus.core.kernel import Array, kernel

CAVE_RANGE, CAVE_SPACING, CAVE_TICKS = 14, 6, 110
LOOKAHEAD = 10


class Prospector:
    def __init__(self, senses: Senses, legs: Legs) -> None:
        self._senses, self._avatar, self._map, self._legs = senses, senses.avatar, senses.map, legs
        self._heading = SIDES[0]
        self._surveyed: list[Cell] = []
        self._blocked: set[tuple[int, int]] = set()

    def prospect(self, height: int, ceiling: int, until: Callable[[], object]) -> None:
        """Bare a little more rock, best at `height`. Caves are worth walking up to `ceiling`."""
        feet = self._senses.feet
        if self._walk_cave(min(height, feet[1]) - 12 if height > 24 else height, max(ceiling, height), until):
            return
        level = feet[1] + max(min(height - feet[1], 1), -1) if feet[1] > height or height < 24 else feet[1]
        if level != feet[1]:
            region = (
                (feet[0] - 20, max(level - 3, min(height, level)), feet[2] - 20),
                (feet[0] + 20, level, feet[2] + 20),
            )
            if self._legs.travel([region], 500, until):
                return
        self._tunnel(feet, until)

    def dig_in(self, until: Callable[[], object]) -> None:
        """One level down, close by: the quickest way to bare rock."""
        feet = self._senses.feet
        if not self._legs.travel([(shifted(feet, -1, -3, -1), shifted(feet, 1, -1, 1))], 300, until):
            self._tunnel(feet, until)

    def _tunnel(self, feet: Cell, until: Callable[[], object]) -> None:
        self._heading = dx, dz = max(SIDES, key=lambda side: self._promise(feet, side))
        near, far = (
            shifted(feet, dx - 2 * abs(dz), 0, dz - 2 * abs(dx)),
            shifted(feet, 3 * dx + 2 * abs(dz), 1, 3 * dz + 2 * abs(dx)),
        )
        low, high = (tuple(pick(pair) for pair in zip(near, far, strict=True)) for pick in (min, max))
        region = (low[0], low[1], low[2]), (high[0], high[1], high[2])
        if self._legs.travel([region], 200 + 200 * len(self._blocked), until):
            self._blocked.clear()
        else:
            self._blocked = self._blocked | {self._heading} if len(self._blocked) < 3 else set()
            self._senses.look_around(pitch=20)

    def _promise(self, feet: Cell, side: tuple[int, int]) -> float:
        """How much unseen rock lies that way, with a bonus for going straight on."""
        cells = [shifted(feet, side[0] * step, dy, side[1] * step) for step in range(1, LOOKAHEAD) for dy in (-1, 0, 1)]
        unseen = sum(self._map.block(cell) is None for cell in cells)
        wet = sum(self._map.has(cell, LIQUID) for cell in cells)
        turn = side[0] * self._heading[0] + side[1] * self._heading[1]
        return unseen - 3 * wet + 10 * turn + 5 * (turn == 1) - 100 * (side in self._blocked)

    def _walk_cave(self, lowest: int, highest: int, until: Callable[[], object]) -> bool:
        """A step through a cave bares as much rock as a minute's digging."""
        senses, feet = self._senses, self._senses.feet
        highest = min(highest, senses.last_outdoors[1] - 6)
        surveyed = np.array([feet, *self._surveyed])
        surveyed = surveyed[np.abs(surveyed - feet).max(1) <= CAVE_RANGE + CAVE_SPACING]
        spots = [(x, y, z) for x, y, z in _cave_floors(self._legs.ground(), feet, lowest, highest, surveyed)[:12]]
        if not self._surveyed or math.dist(self._surveyed[-1], feet) >= 2:
            self._surveyed.append(feet)
        if not spots:
            return False
        route = route_to(self._legs.ground(), feet, [(spot, spot) for spot in spots], CAVE_TICKS)
        spot = spots[route.goal or 0]
        worthwhile = route.goal is not None
        if worthwhile and self._legs.travel(
            [(shifted(spot, -1, -1, -1), shifted(spot, 1, 1, 1))], 1.5 * CAVE_TICKS, until
        ):
            if until():
                return True
            senses.look_around(pitch=0)
        self._surveyed.append(spot)
        return worthwhile


@kernel
def _cave_floors(ground: Ground, feet: Cell, lowest: int, highest: int, surveyed: Array) -> list[Cell]:
    """Roomy places to stand that lie away from everywhere surveyed, nearest first."""
    found = []
    for x in range(feet[0] - CAVE_RANGE, feet[0] + CAVE_RANGE + 1):
        for z in range(feet[2] - CAVE_RANGE, feet[2] + CAVE_RANGE + 1):
            for y in range(max(lowest, feet[1] - 6), min(highest, feet[1] + 6) + 1):
                if is_walkway(ground, x, y, z) and _is_roomy(ground.belief, x, y + 1, z):
                    for been in surveyed:
                        if (been[0] - x) ** 2 + (been[1] - y) ** 2 + (been[2] - z) ** 2 < CAVE_SPACING**2:
                            break
                    else:
                        found.append((abs(x - feet[0]) + abs(z - feet[2]) + 3 * (y - feet[1]), x, y, z))
    return [(x, y, z) for _, x, y, z in sorted(found)]


@kernel
def _is_roomy(belief: Array, x: int, y: int, z: int) -> bool:
    open_cells = 0
    for dx in range(-1, 2):
        for dz in range(-1, 2):
            open_cells += belief[at(x + dx, y, z + dz)] == AIR
    return open_cells >= 6
