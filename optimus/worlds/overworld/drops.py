"""Items lying in the world, until they are picked up, burn or fade."""

from dataclasses import dataclass

import numpy as np

from optimus.core.game import Drop
from optimus.core.geometry import Cell, Point, cell_at
from optimus.core.kernel import Array
from optimus.worlds.overworld.boxes import cubes
from optimus.worlds.overworld.collision import slide
from optimus.worlds.overworld.inventory import Inventory
from optimus.worlds.overworld.palette import DROPPED_LOOKS, IDS, KIND, LAVA, SHAPE, WATER, is_solid
from optimus.worlds.overworld.player import Player
from optimus.worlds.overworld.voxels import Voxels, is_active

GRAVITY, DRAG, GROUND_DRAG, BUOYANCY = 0.04, 0.98, 0.588, 0.03
DROP_SIDE, LIFETIME = 0.25, 6000
PICKUP_SIDEWAYS, PICKUP_UPRIGHT = 1.0, 0.5  # around the player's box
DRAWN_WITHIN = 16


@dataclass(slots=True)
class Dropped:
    item: str
    count: int
    position: Point
    velocity: Point
    uses_left: int = 0  # 0 for new
    age: int = 0
    resting: bool = False


class Drops:
    def __init__(self, voxels: Voxels, rng: np.random.Generator) -> None:
        self._voxels, self._rng = voxels, rng
        self.lying: list[Dropped] = []

    def roll(self, drop: Drop, cell: Cell) -> None:
        if self._rng.random() < drop.chance:
            self.spawn(drop.item, int(self._rng.integers(drop.low, drop.high + 1)), cell)
        elif drop.otherwise:
            self.spawn(drop.otherwise, 1, cell)

    def spawn(self, item: str, count: int, cell: Cell, uses_left: int = 0) -> None:
        if count:
            x, y, z = (cell + self._rng.uniform(0.25, 0.75, 3)).tolist()
            vx, vz = self._rng.uniform(-0.1, 0.1, 2).tolist()
            self.lying.append(Dropped(item, count, (x, y - DROP_SIDE / 2, z), (vx, 0.2, vz), uses_left))

    def tick(self, player: Player, inventory: Inventory) -> None:
        body, (x, y, z) = player.body, player.position
        sideways = body.width / 2 + PICKUP_SIDEWAYS + DROP_SIDE / 2
        lowest, highest = y - PICKUP_UPRIGHT - DROP_SIDE, y + body.height + PICKUP_UPRIGHT
        for drop in self.lying:
            drop.age += 1
            # One at rest only needs a look now and then, in case its footing has gone.
            if (not drop.resting or drop.age % 8 == 0) and is_active(drop.position, player.position):
                self._move(drop)
            at = drop.position
            near = abs(at[0] - x) < sideways and abs(at[2] - z) < sideways and lowest < at[1] < highest
            if near and drop.age > body.pickup_delay:
                drop.count = inventory.add(drop.item, drop.count, drop.uses_left)
        self.lying = [drop for drop in self.lying if drop.count and drop.age < LIFETIME]

    def visible_from(self, eye: Point) -> Array:
        """As boxes."""
        rows = [
            (x, y + DROP_SIDE, z, IDS.get(drop.item) or IDS[DROPPED_LOOKS.get(drop.item, DROPPED_LOOKS["default"])])
            for drop in self.lying
            for x, y, z in [drop.position]
            if max(abs(x - eye[0]), abs(y - eye[1]), abs(z - eye[2])) < DRAWN_WITHIN
        ]
        return cubes(rows, DROP_SIDE)

    def _move(self, drop: Dropped) -> None:
        around = self._voxels[cell_at(drop.position)]
        vx, vy, vz = drop.velocity
        vy = BUOYANCY if KIND[around] == WATER else vy - GRAVITY
        if KIND[around] == LAVA:
            drop.count = 0
        elif is_solid(around):
            vy = 0.2  # squeezed out of a block that took its place
        drop.position, blocked = slide(self._voxels.cells, SHAPE, drop.position, DROP_SIDE / 2, DROP_SIDE, (vx, vy, vz))
        landed = bool(blocked & 2) and vy < 0
        drag = GROUND_DRAG if landed else DRAG
        drop.velocity = (
            0.0 if blocked & 1 else vx * drag,
            0.0 if blocked & 2 else vy * DRAG,
            0.0 if blocked & 4 else vz * drag,
        )
        drop.resting = landed and abs(vx) + abs(vz) < 0.005
