"""Views of a world as a player meets them: in the open, at trees, in caves, in water and in tunnels."""

import itertools
from collections.abc import Iterator

import numpy as np

from optimus.core.contract import EMPTY
from optimus.core.geometry import SIDES, Cell, shifted
from optimus.training.labels import BUILT, LOGS, ORES
from optimus.training.samples import Sample
from optimus.training.site import Site

ODDITIES = (
    *("iron_ore", "gravel", "lava", "water", "obsidian", "cobblestone", "bedrock"),
    *("andesite", "granite", "diorite", "sandstone", "dirt", EMPTY),
)


class Scenes(Site):
    def above_ground(self) -> Iterator[Sample]:
        return itertools.chain(self.open_air(), self.trees(), self.water(), self.shafts(), self.pits())

    def underground(self) -> Iterator[Sample]:
        return itertools.chain(self.caves(), self.mines(), self.breaches())

    def open_air(self) -> Iterator[Sample]:
        for feet in self._spots(44, lowest=self.game.sea_level + 1):
            if self.rng.random() < 0.25:
                self._build_beside(feet)
            yield self._photograph(feet, self.rng.normal(14, 20))

    def trees(self) -> Iterator[Sample]:
        trunks = self._mask(LOGS)[self._kinds]
        for base in self._pick(trunks & ~np.roll(trunks, 1, 1), 5):
            for height in range(6):
                dx, dz = (0, 0) if height >= 3 else self.rng.integers(-2, 3, 2).tolist()
                for feet in (shifted(base, dx, dy, dz) for dy in (0, -1, 1)):
                    if self._has_room(feet) and self._is_solid[self._at(shifted(feet, dy=-1))]:
                        yield self._photograph(feet, target=shifted(base, dy=max(height, 1)))
                        break
                self._put(shifted(base, dy=(1, 0, 2, 3, 4, 5)[height]), EMPTY)

    def caves(self) -> Iterator[Sample]:
        game = self.game
        for feet in self._spots(16, highest=game.sea_level - 2) + self._spots(8, highest=game.lava_level + 3):
            for _ in range(3):
                self._plant_vein(feet, spread=6)
            yield self._photograph(feet, self.rng.normal(15, 28))

    def water(self) -> Iterator[Sample]:
        wet, shore = self._mask(["water"])[self._kinds], self.game.sea_level + 1
        for feet in self._pick(wet & ~np.roll(wet, -1, 1), 12) + self._pick(wet, 3):
            yield self._photograph(feet, self.rng.normal(5, 30), afloat=True)
        for feet in self._spots(8, lowest=shore, highest=shore) if wet.any() else ():
            yield self._photograph(feet, self.rng.normal(22, 12))

    def shafts(self) -> Iterator[Sample]:
        for start in self._spots(2, lowest=self.game.sea_level + 1):
            yield from itertools.islice(self._mine(start), 15)

    def pits(self) -> Iterator[Sample]:
        """The ground just ahead, and then a cliff or a cave's mouth in its place."""
        rng = self.rng
        for feet in self._spots(8, lowest=self.game.sea_level + 1):
            (dx, dz), under = SIDES[rng.integers(4)], shifted(feet, dy=-1)
            ahead, footing = shifted(under, dx, 0, dz), self._legend.kinds[self._at(under)]
            if not self._has_room(feet) or footing == EMPTY:
                continue  # an earlier pit took it
            yield self._photograph(feet, target=ahead, spread=10)
            crust = int(rng.choice([-1, -1, 1, 1, 2]))  # left over the hollow, except at its mouth
            self._excavate(shifted(ahead, dx, -crust, dz), shallowest=3)
            self._fill(shifted(ahead, dy=-max(crust, 1) - 1), shifted(ahead, dy=2), EMPTY)
            self._put(under, footing)
            for spread in 8, 12, 25:
                yield self._photograph(feet, target=ahead, spread=spread)

    def mines(self) -> Iterator[Sample]:
        for start in self._pick(self._buried(self._is_ground[self._kinds]), 5):
            yield from itertools.islice(self._mine(start), 15)

    def breaches(self) -> Iterator[Sample]:
        """A tunnel's end, with and without a cave behind or below it. To mistake one for the other is to fall."""
        rng = self.rng
        hollows, rock = self._buried(self._kinds == 0), self._buried(self._is_ground[self._kinds])
        for hollow in self._pick(hollows, 6) + self._pick(rock, 6):
            if self._is_solid[self._at(hollow)] and rng.random() < 0.6:
                self._excavate(hollow)
            (dx, dz), rise = SIDES[rng.integers(4)], int(rng.choice([1, 1, 2, 2, 2, 3]))
            feet = shifted(hollow, dx, rise, dz)
            self._put(shifted(feet, dy=-1), self._rock)
            for cell in (feet, shifted(feet, dy=1), *(shifted(hollow, dy=dy) for dy in range(2, rise + 2))):
                self._put(cell, EMPTY)
            for dy in (2, 1):
                self._put(shifted(hollow, dy=dy), EMPTY)
                yield self._photograph(feet, target=shifted(hollow, dy=dy - int(rng.integers(2))))

    def _excavate(self, top: Cell, shallowest: int = 1) -> None:
        west, east, north, south = self.rng.integers(0, 4, 4).tolist()
        bottom = max(top[1] + 1 - max(int(self.rng.choice([1, 2, 3, 5, 8, 14, 25])), shallowest), self._low[1] + 1)
        low, high = (top[0] - west, bottom, top[2] - north), shifted(top, east, 0, south)
        self._fill(low, high, EMPTY)
        self._fill(low, (high[0], min(high[1], self.game.lava_level), high[2]), self._legend.cast(["lava"])[0])

    def _mine(self, feet: Cell) -> Iterator[Sample]:
        """Tunnels, stairs, shafts and peepholes, photographed between blows."""
        rng = self.rng
        self._fill(feet, shifted(feet, dy=1), EMPTY)
        (dx, dz), slope = SIDES[rng.integers(4)], -(feet[1] > self.game.sea_level)
        for _ in range(40):
            if rng.random() < 0.2:
                (dx, dz), slope = SIDES[rng.integers(4)], int(rng.choice([0, 0, 0, 0, -1, -1, -2, 1]))
            elif slope < 0 and rng.random() < 0.6:
                dx, dz = -dx, -dz
            rise = slope if feet[1] > self._floor + 1 else 0
            ahead = shifted(feet, dx, rise, dz)
            cells = [shifted(ahead, dy=dy) for dy in range(1 - min(rise, 0), -1, -1)]
            cells = [shifted(feet, dy=2)] * (rise > 0) + cells
            if rng.random() < 0.2:
                side = int(rng.choice([-1, 1]))
                cells = [shifted(feet, dz * side * depth, 1, dx * side * depth) for depth in (1, 2, 3, 4)] + cells
            if rng.random() < 0.35:
                self._plant_vein(ahead, spread=2)
            if rng.random() < 0.06:
                self._build_beside(feet)
            for cell in cells:
                self._put(cell, EMPTY)
                if rng.random() < 0.3 and self._has_room(feet):
                    aimed = rng.random() < 0.75
                    yield self._photograph(feet, rng.normal(15, 35), target=cell if aimed else None)
            feet = ahead

    def _plant_vein(self, near: Cell, spread: int) -> None:
        """Far more ore and liquid than nature has, so that the rare kinds are learned."""
        block = str(self.rng.choice(2 * self._legend.cast(ORES) + self._legend.cast(ODDITIES)))
        corner = np.add(near, self.rng.integers(-spread, spread + 1, 3))
        for offset in self.rng.integers(0, 2, (self.rng.integers(1, 8), 3)):
            x, y, z = (corner + offset).tolist()
            if y > self._low[1] and self._is_ground[self._at((x, y, z))]:
                self._put((x, y, z), block)

    def _build_beside(self, feet: Cell) -> None:
        (dx, dz), dy = SIDES[self.rng.integers(4)], int(self.rng.random() < 0.3)
        self._put(shifted(feet, dx, dy, dz), str(self.rng.choice(self._legend.cast(BUILT))))
