"""A box of one world, to dig into, build on and photograph."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from optimus.core.contract import EMPTY
from optimus.core.geometry import Cell, Point, angles_to, cell_at, cells_in, centre, shifted
from optimus.core.kernel import Array
from optimus.training.labels import FLOWERS
from optimus.training.legend import Legend
from optimus.training.samples import Sample

OPEN = (EMPTY, "water", "lava", "sugar_cane", *FLOWERS)
LEAFY = ("oak_leaves", "birch_leaves", "spruce_leaves", "cactus")
MARGIN = 6  # above the bottom of the site, where nothing is dug


class Site(ABC):
    """`kinds` is what it holds, by x, y and z from the corner `low`. A subclass ties it to its world."""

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
        clear, heights = self._is_clear[self._kinds], self._low[1] + np.arange(self._kinds.shape[1])[:, None]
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

    def _mask(self, roles: Sequence[str]) -> Array:
        return np.isin(self._legend.kinds, self._legend.cast(roles))

    def _at(self, cell: Cell) -> int:
        """The kind in a cell. Outside the site, all is taken for rock."""
        index = tuple(at - low for at, low in zip(cell, self._low, strict=True))
        is_inside = all(0 <= at < side for at, side in zip(index, self._kinds.shape, strict=True))
        return int(self._kinds[index]) if is_inside else self._legend.kinds.index(self._rock)

    def _put(self, cell: Cell, block: str) -> None:
        self._fill(cell, cell, block)

    def _fill(self, low: Cell, high: Cell, block: str) -> None:
        """What lies outside the site stays as it is."""
        first = np.subtract(low, self._low).clip(0)
        end = np.minimum(np.subtract(high, self._low) + 1, self._kinds.shape)
        box, kind = self._kinds[tuple(map(slice, first, end.clip(0), strict=True))], self._legend.kinds.index(block)
        if (box != kind).any():
            box[:] = kind
            self._build(shifted(self._low, *first.tolist()), shifted(self._low, *(end - 1).tolist()), block)
