"""Wood where no tree grows. In some games a bush hides a stem that makes planks: in its middle, on the ground."""

import math

from optimus.controller.fusion import FELT
from optimus.controller.legs import Legs
from optimus.controller.senses import Senses
from optimus.core.contract import EMPTY
from optimus.core.geometry import SIDES, Cell, cells_in, centre, shifted

PATIENCE = 600  # ticks of looking for a tree, before a bush will do
RADIUS, CANDIDATES, PATCHES = 14, 30, 4
WIDTH, LEAST_LEAVES = 3, 4  # of a bush, and seen around its stem
CUTTING_TICKS = 400


class Bushes:
    def __init__(self, senses: Senses, legs: Legs) -> None:
        self._senses, self._avatar, self._map, self._legs = senses, senses.avatar, senses.map, legs
        self._tags = tags = senses.avatar.game.tags
        self._leaves = {*tags["bushes"], *tags["leaves"]}  # some bushes have a tree's very leaves
        self._tried: list[Cell] = []
        self._due = math.inf  # the tick from which a bush will do

    def seeking_tree(self) -> None:
        self._due = min(self._due, self._avatar.tick + PATIENCE)

    def found_tree(self) -> None:
        self._due = math.inf

    def signs(self) -> tuple[str, ...]:
        """The blocks that show a bush, once trees have been sought for long enough."""
        return self._tags["bushes"] if self._avatar.tick >= self._due else ()

    def are_in_sight(self) -> bool:
        senses, signs = self._senses, self.signs()
        return bool(
            signs and (self.nearest() or senses.landmarks.sightings(self._map.mask(signs), senses.feet, PATCHES))
        )

    def nearest(self) -> Cell | None:
        """A leaf of one that is on the map and has not been tried."""
        if not self.signs():
            return None
        leaves = self._map.nearest(self._map.mask(self._leaves), self._senses.feet, RADIUS, CANDIDATES)
        untried = (leaf for leaf in leaves if all(math.dist(leaf, tried) >= WIDTH for tried in self._tried))
        return next((leaf for leaf in untried if self._map.block(shifted(leaf, dy=-2)) != EMPTY), None)

    def cut(self, leaf: Cell) -> None:
        avatar, deadline, stems = self._avatar, self._avatar.tick + CUTTING_TICKS, self._tags["stems"]
        self._legs.travel([(shifted(leaf, -2, -2, -2), shifted(leaf, 2, 1, 2))], CUTTING_TICKS / 2)
        self._senses.look_at(centre(leaf))
        cell = max(cells_in(shifted(leaf, -2, -1, -2), shifted(leaf, 2, 0, 2)), key=self._cover)
        self._tried += leaf, cell
        if self._cover(cell) < LEAST_LEAVES:
            return
        had = avatar.count(*stems)
        self._map.believe(cell, FELT, self._tags["logs"][0])  # it is as hard
        self._legs.dig_out(cell, deadline - avatar.tick, until=lambda: avatar.count(*stems) > had)
        self._map.believe(cell, 0)

    def _cover(self, cell: Cell) -> int:
        """The leaves around a cell that could hold a stem."""
        block = self._map.block
        is_bare = (
            any(block(shifted(cell, dx, 0, dz)) == EMPTY for dx, dz in SIDES) or block(shifted(cell, dy=1)) == EMPTY
        )
        if is_bare or block(cell) not in {None, *self._leaves} or block(shifted(cell, dy=-1)) in self._leaves:
            return 0
        level, above = (cells_in(shifted(cell, -1, dy, -1), shifted(cell, 1, dy, 1)) for dy in (0, 1))
        beside = sum(block(near) in self._leaves for near in level)
        return beside and beside + sum(block(near) in self._leaves for near in above)
