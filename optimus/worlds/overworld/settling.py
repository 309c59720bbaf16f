"""What follows when a block changes: liquids flow, sand and gravel fall, plants lose their footing."""

import itertools
from collections import defaultdict

from optimus.core.game import Game
from optimus.core.geometry import FACES, SIDES, Cell, Point, shifted
from optimus.worlds.overworld.palette import (
    AIR,
    FALLING,
    IDS,
    KIND,
    LAVA,
    LIQUID,
    LOOKS,
    NAMES,
    PLANT,
    SHAPE,
    WATER,
    is_solid,
)
from optimus.worlds.overworld.voxels import CEILING, Voxels, is_active

FALL_TICKS = 4  # for each block fallen


class Settling:
    def __init__(self, game: Game, voxels: Voxels) -> None:
        self._voxels = voxels
        self._loose = {IDS[name] for name in game.tags["falling"] if name in IDS}
        self._due: defaultdict[int, dict[tuple[Cell, int], None]] = defaultdict(dict)  # tick -> ordered set
        self._displaced: dict[Cell, int] = {}  # liquid that a falling block is passing through
        self._now = 0

    def set(self, cell: Cell, block: int) -> None:
        """Change a block, and wake whatever that may move."""
        self._voxels[cell] = block
        self._displaced.pop(cell, None)
        for near in _with_neighbours(cell):
            kind = int(KIND[self._voxels[near]])
            if kind in self._loose:
                self._due[self._now + FALL_TICKS][near, kind] = None
            elif SHAPE[kind] == LIQUID:
                # Where a liquid goes depends on what lies under it, so its own neighbours must look again too.
                due = self._due[self._now + LOOKS[NAMES[kind]]["flow_ticks"]]
                due.update(dict.fromkeys((target, kind) for target in _with_neighbours(near)))
        for above in self.plants_on(cell) if not is_solid(block) else ():
            self._voxels[above] = AIR

    def plants_on(self, cell: Cell) -> list[Cell]:
        """Those that stand on a cell, one upon another."""
        stack = (shifted(cell, dy=dy) for dy in itertools.count(1))
        return list(itertools.takewhile(lambda above: SHAPE[self._voxels[above]] == PLANT, stack))

    def tick(self, player: Point) -> None:
        self._now += 1
        for cell, kind in self._due.pop(self._now, ()):
            if is_active(cell, player) and 0 < cell[1] <= CEILING:
                if kind in self._loose:
                    self._fall(cell)
                else:
                    self._flow(cell, kind)

    def _fall(self, cell: Cell) -> None:
        below = shifted(cell, dy=-1)
        block, under, left_behind = self._voxels[cell], self._voxels[below], self._displaced.pop(cell, AIR)
        if block in self._loose and not is_solid(under):
            self.set(cell, left_behind)
            self.set(below, block)
            if SHAPE[under] == LIQUID:
                self._displaced[below] = under

    def _flow(self, cell: Cell, liquid: int) -> None:
        block = self._voxels[cell]
        if is_solid(block):
            return
        fed = self._fed_state(cell, liquid)
        if KIND[block] == LAVA and liquid == WATER and fed != AIR:
            self.set(cell, IDS["obsidian" if block == LAVA else "cobblestone"])
        elif KIND[block] == WATER and fed == LAVA + FALLING:
            self.set(cell, IDS["stone"])
        elif block not in (liquid, fed) and (KIND[block] == liquid or (SHAPE[block] <= PLANT and fed != AIR)):
            self.set(cell, fed)

    def _fed_state(self, cell: Cell, liquid: int) -> int:
        """The state of `liquid` that the cells around would keep up here, or air."""
        voxels = self._voxels
        feeders = []
        for dx, dz in SIDES:
            block, under = voxels[shifted(cell, dx, 0, dz)], voxels[shifted(cell, dx, -1, dz)]
            if block == liquid or (KIND[block] == liquid and is_solid(under)):
                feeders.append(block)
        below = voxels[shifted(cell, dy=-1)]
        if liquid == WATER and feeders.count(WATER) >= 2 and (is_solid(below) or below == WATER):
            return WATER
        if KIND[voxels[shifted(cell, dy=1)]] == liquid:
            return liquid + FALLING
        distance = 1 + min(((block - liquid) % FALLING for block in feeders), default=FALLING)
        return liquid + distance if distance <= LOOKS[NAMES[liquid]]["reach"] else AIR


def _with_neighbours(cell: Cell) -> tuple[Cell, ...]:
    return cell, *(shifted(cell, *face) for face in FACES)
