"""Views of a world as a player meets them: in the open, at trees, in caves, in water and in tunnels."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np

from optimus.core.contract import EMPTY
from optimus.core.geometry import SIDES, Cell, Point, angles_to, cell_at, cells_in, centre, shifted
from optimus.core.kernel import Array
from optimus.training.labels import BUILT, FLOWERS, LOGS, ORES
from optimus.training.legend import Legend
from optimus.training.samples import Sample

ODDITIES = (
    *("iron_ore", "gravel", "lava", "water", "obsidian", "cobblestone", "bedrock"),
    *("andesite", "granite", "diorite", "sandstone", "dirt", EMPTY),
)
OPEN = (EMPTY, "water", "lava", "sugar_cane", *FLOWERS)
LEAFY = ("oak_leaves", "birch_leaves", "spruce_leaves", "cactus")
MARGIN = 6  # above the bottom of the site, where nothing is dug


class Site(ABC):
    """A box of one world, which the scenes dig into and build on. `kinds` is what it holds, by x, y and z."""

    def __init__(self, rng: np.random.Generator, legend: Legend, low: Cell, kinds: Array) -> None:
        self.rng, self.game, self._legend, self._low, self._kinds = rng, legend.game, legend, low, kinds
        self._rock, self._floor = self.game.tags["rock"][0], low[1] + MARGIN
        self._is_solid = ~self._mask(OPEN)
        self._is_ground = self._is_solid & ~self._mask(LEAFY)
        self._is_clear = self._mask(OPEN) & ~self._mask(["lava"])

    @abstractmethod
    def _build(self, low: Cell, high: Cell, block: str) -> None: ...

    @abstractmethod
    def _shoot(self, feet: Point, pitch: float, yaw: float, subject: Cell) -> Sample: ...

    def above_ground(self) -> Iterator[Sample]:
        return itertools.chain(self.open_air(), self.trees(), self.water(), self.shafts())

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

    def _excavate(self, top: Cell) -> None:
        west, east, north, south = self.rng.integers(0, 4, 4).tolist()
        bottom = max(top[1] + 1 - int(self.rng.choice([1, 2, 3, 5, 8, 14, 25])), self._low[1] + 1)
        for y in range(bottom, top[1] + 1):
            block = self._legend.cast(["lava"])[0] if y <= self.game.lava_level else EMPTY
            self._fill((top[0] - west, y, top[2] - north), (top[0] + east, y, top[2] + south), block)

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

    def _photograph(
        self, feet: Cell, pitch: float = 0, target: Cell | None = None, afloat: bool = False, spread: float = 6
    ) -> Sample:
        rng = self.rng
        x, y, z = self._stance(feet, lift=rng.uniform(0, 1.2) if afloat or rng.random() < 0.12 else 0.0)
        yaw = rng.uniform(-180, 180)
        if target:
            pitch, yaw = rng.normal(angles_to((x, y + self.game.body.eye_height, z), centre(target)), spread)
        return self._shoot((x, y, z), float(np.clip(pitch, -90, 90)), float(yaw), target or feet)

    def _stance(self, feet: Cell, lift: float) -> Point:
        half, height = self.game.body.width / 2, self.game.body.height
        for margin, rise in ((0.0, lift), (half + 1e-3, lift), (half + 1e-3, 0.0)):
            dx, dz = self.rng.normal(0.5, 0.25, 2).clip(margin, 1 - margin).tolist()
            x, y, z = feet[0] + dx, feet[1] + rise, feet[2] + dz
            body = cells_in(cell_at((x - half, y, z - half)), cell_at((x + half, y + height, z + half)))
            if not any(self._is_solid[self._at(cell)] for cell in body):
                break
        return x, y, z

    def _spots(self, count: int, lowest: float = -math.inf, highest: float = math.inf) -> list[Cell]:
        """Places to stand."""
        clear, heights = self._is_clear[self._kinds], self._heights()
        standing = clear & np.roll(clear, -1, 1) & np.roll(self._is_ground[self._kinds], 1, 1)
        standing[:, [0, -1]] = False
        return self._pick(standing & (lowest <= heights) & (heights <= highest), count)

    def _buried(self, cells: Array) -> Array:
        """Those of a mask that lie under four blocks of ground."""
        ground = self._is_ground[self._kinds]
        buried: Array = cells & np.all([np.roll(ground, -up, 1) for up in (1, 2, 3, 4)], 0)
        buried[:, :MARGIN] = buried[:, -4:] = False
        return buried

    def _pick(self, mask: Array, count: int) -> list[Cell]:
        found = np.argwhere(mask)
        return [(x, y, z) for x, y, z in (found[self.rng.permutation(len(found))[:count]] + self._low).tolist()]

    def _has_room(self, feet: Cell) -> bool:
        return bool(self._is_clear[[self._at(feet), self._at(shifted(feet, dy=1))]].all())

    def _heights(self) -> Array:
        return self._low[1] + np.arange(self._kinds.shape[1])[:, None]

    def _mask(self, roles: Sequence[str]) -> Array:
        return np.isin(self._legend.kinds, self._legend.cast(roles))

    def _at(self, cell: Cell) -> int:
        """Outside the site, all is taken for rock."""
        index = self._index(cell)
        return self._legend.kinds.index(self._rock) if index is None else int(self._kinds[index])

    def _put(self, cell: Cell, block: str) -> None:
        self._fill(cell, cell, block)

    def _fill(self, low: Cell, high: Cell, block: str) -> None:
        """What lies outside the site stays as it is."""
        first = np.subtract(low, self._low).clip(0)
        end = np.minimum(np.subtract(high, self._low) + 1, self._kinds.shape)
        box, kind = self._kinds[tuple(map(slice, first, end.clip(0)))], self._legend.kinds.index(block)
        if (box != kind).any():
            box[:] = kind
            self._build(shifted(self._low, *first.tolist()), shifted(self._low, *(end - 1).tolist()), block)

    def _index(self, cell: Cell) -> tuple[int, ...] | None:
        index = tuple(at - low for at, low in zip(cell, self._low, strict=True))
        return index if all(0 <= at < side for at, side in zip(index, self._kinds.shape, strict=True)) else None
