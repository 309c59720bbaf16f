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
THICK_BAND = 8
SHORE, INLAND, INLAND_TRIES = 4, 7, 8


class Prospector:
    def __init__(self, senses: Senses, legs: Legs) -> None:
        self._senses, self._avatar, self._map, self._legs = senses, senses.avatar, senses.map, legs
        self._deepest = senses.avatar.game.lava_level + 1
        self._heading, self._moved_inland = SIDES[0], 0
        self._surveyed: list[Cell] = []
        self._blocked: set[tuple[int, int]] = set()

    def prospect(self, height: int, ceiling: int, until: Callable[[], object]) -> None:
        """Bare a little more rock. The ore is best sought at `height`, and occurs up to `ceiling`."""
        if self._leave_shore(until):
            return
        x, y, z = feet = self._senses.feet
        # Where the ore's band is thick, any level from the best down serves alike.
        lowest = height if ceiling - height < THICK_BAND else max(min(y, height), self._deepest)
        if self._walk_cave(min(lowest, max(y - 6, self._deepest)), ceiling, until):
            return
        if y > height + 2:
            done = self._legs.travel([((x - 20, max(y - 4, lowest), z - 20), (x + 20, y - 1, z + 20))], 500, until)
        elif y < lowest - 2:
            done = self._legs.travel([((x - 20, y + 1, z - 20), (x + 20, lowest, z + 20))], 500, until)
        else:
            done = self._tunnel(feet, (lowest, lowest), 130, until)
        if not done:
            self._detour(until)

    def dig_in(self, until: Callable[[], object]) -> None:
        """One level down, close by: the quickest way to bare rock."""
        if self._leave_shore(until):
            return
        feet = self._senses.feet
        below = shifted(feet, -1, -3, -1), shifted(feet, 1, -1, 1)
        if feet[1] <= self._deepest or not self._legs.travel([below], 300, until):
            self._detour(until)

    def _leave_shore(self, until: Callable[[], object]) -> bool:
        """A shaft beside open water floods. Returns whether the agent went inland instead."""
        feet = self._senses.feet

        def wetness(cell: Cell, radius: int) -> int:
            return len(self._map.nearest(self._map.liquids, cell, radius, count=200))

        if not (self._senses.outdoors and wetness(feet, SHORE) > SHORE) or self._moved_inland >= INLAND_TRIES:
            return False
        self._moved_inland += 1
        self._senses.look_around(pitch=15)
        ways = [shifted(feet, dx * INLAND, 0, dz * INLAND) for dx in (-1, 0, 1) for dz in (-1, 0, 1) if dx or dz]
        goal = min(ways, key=lambda cell: wetness(cell, INLAND))
        return self._legs.travel([(shifted(goal, -1, -1, -1), shifted(goal, 1, INLAND, 1))], 400, until)

    def _detour(self, until: Callable[[], object]) -> None:
        """Move on at about the same level, at a rising price, and turn away from what cannot be passed."""
        feet = self._senses.feet
        if self._tunnel(feet, (feet[1] - 1, feet[1] + 3), 200 + 300 * len(self._blocked), until, reach=3):
            self._blocked.clear()
        else:
            self._blocked = self._blocked | {self._heading} if len(self._blocked) < 3 else set()
            self._senses.look_around(pitch=20)

    def _tunnel(
        self, feet: Cell, levels: tuple[int, int], budget: float, until: Callable[[], object], reach: int = 1
    ) -> bool:
        self._heading = dx, dz = max(SIDES, key=lambda side: self._promise(feet, side))
        xs, zs = (
            sorted((middle + reach * along - 2 * abs(across), middle + (reach + 3) * along + 2 * abs(across)))
            for middle, along, across in ((feet[0], dx, dz), (feet[2], dz, dx))
        )
        return self._legs.travel([((xs[0], levels[0], zs[0]), (xs[1], levels[1], zs[1]))], budget, until)

    def _promise(self, feet: Cell, side: tuple[int, int]) -> float:
        """How much unseen rock lies that way, with a bonus for going straight on."""
        cells = [shifted(feet, side[0] * step, dy, side[1] * step) for step in range(1, LOOKAHEAD) for dy in (-1, 0, 1)]
        unseen = sum(self._map.block(cell) is None for cell in cells)
        wet = sum(self._map.has(cell, LIQUID) for cell in cells)
        walked = sum(self._map.is_felt(cell, as_open=True) for cell in cells)
        turn = side[0] * self._heading[0] + side[1] * self._heading[1]
        return unseen - 3 * wet - 2 * walked + 10 * turn + 5 * (turn == 1) - 100 * (side in self._blocked)

    def _walk_cave(self, lowest: int, highest: int, until: Callable[[], object]) -> bool:
        """A step through a cave bares as much rock as a minute's digging."""
        senses, feet = self._senses, self._senses.feet
        highest = int(min(highest, senses.surface - 6))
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
