"""What the agent believes about the blocks around it."""

import math
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from optimus.controller.fusion import (
    AIR,
    BALLOT_SIDE,
    HINT,
    SEEN,
    SIDE,
    SURE,
    TALLIES,
    UNKNOWN,
    Ballot,
    Layers,
    at,
    fuse,
)
from optimus.controller.perception import Percept
from optimus.core.game import Game
from optimus.core.geometry import FACES, Cell, Point, cell_at, shifted
from optimus.core.kernel import Array, hot_kernel, kernel

SOLID, LIQUID, HARMFUL, LOOSE = 1, 2, 4, 8  # traits; what is unknown counts as solid
HOPELESS = 3  # so much trouble rules out digging a cell
SLACK = 24  # how far the agent strays before the map's far side is wiped for reuse


class VoxelMap:
    def __init__(self, game: Game, kinds: Sequence[str], start: Point) -> None:
        self.kinds, self._rock = kinds, game.tags["rock"][0]
        evidence, kind_evidence = np.zeros((2, SIDE**3), np.int8)
        likeliest, trouble = np.zeros((2, SIDE**3), np.uint8)
        self.layers = Layers(np.full(SIDE**3, UNKNOWN, np.uint8), evidence, likeliest, kind_evidence, trouble)
        self._ballot = Ballot(np.zeros((BALLOT_SIDE**3, len(TALLIES)), np.float32), np.zeros(BALLOT_SIDE**3, np.int64))
        self._middle = list(cell_at(start))
        self.liquids = self.mask(game.tags["liquids"])
        traits = np.where(self.liquids, LIQUID, SOLID) + HARMFUL * self.mask(game.tags["harmful"])
        self.traits = (traits + LOOSE * self.mask(game.tags["falling"])).astype(np.uint8)
        self.traits[AIR] = 0

    def mask(self, blocks: Collection[str]) -> Array:
        """A table over beliefs: which are among `blocks`."""
        return np.array([name in blocks for name in self.kinds] + [False] * (UNKNOWN + 1 - len(self.kinds)))

    def absorb(self, percept: Percept, eye: Point, submerged: bool) -> None:
        self._follow(cell_at(eye))
        fuse(self.layers, self._ballot, percept, eye, self.liquids, not submerged)

    def block(self, cell: Cell) -> str | None:
        """The believed block, "air" included; None if unknown."""
        belief = self.layers.belief[at(*cell)]
        return None if belief == UNKNOWN else self.kinds[belief]

    def has(self, cell: Cell, traits: int) -> bool:
        return bool(self.traits[self.layers.belief[at(*cell)]] & traits)

    def is_seen(self, cell: Cell, evidence: int = SEEN) -> bool:
        index = at(*cell)
        return bool(abs(self.layers.evidence[index]) >= evidence and self.layers.belief[index] != UNKNOWN)

    def believe(self, cell: Cell, evidence: int, block: str | None = None) -> None:
        """Set what is known by other means than sight. A block of no named kind keeps its kind, or is rock."""
        index, layers = at(*cell), self.layers
        if block in self.kinds:
            layers.kinds[index], layers.kind_evidence[index] = self.kinds.index(block), SURE
        elif evidence >= HINT and not self.traits[layers.kinds[index]] & SOLID:
            layers.kinds[index], layers.kind_evidence[index] = self.kinds.index(self._rock), 0
        elif evidence < HINT:
            layers.kind_evidence[index] = 0
        layers.evidence[index] = evidence
        layers.belief[index] = layers.kinds[index] if evidence >= HINT else AIR if evidence <= -HINT else UNKNOWN

    def doubt(self, cell: Cell) -> None:
        """Keep the belief in a block, but so weakly that the next look decides. What was touched stays."""
        index, layers = at(*cell), self.layers
        if layers.evidence[index] <= SURE:
            for layer in layers.evidence, layers.kind_evidence:
                layer[index] = min(layer[index], HINT)

    def is_felt(self, cell: Cell, as_open: bool = False) -> bool:
        """Whether a block was stood on or run into; or, `as_open`, whether the cell was dug or walked through."""
        return int(self.layers.evidence[at(*cell)]) * (-1 if as_open else 1) > SURE

    def shun(self, cell: Cell, times: int = 1) -> None:
        self.layers.trouble[at(*cell)] = min(self.trouble(cell) + times, 100)

    def forgive(self) -> None:
        self.layers.trouble[:] = 0

    def trouble(self, cell: Cell) -> int:
        return int(self.layers.trouble[at(*cell)])

    def nearest(self, wanted: Array, around: Cell, radius: int, count: int) -> list[Cell]:
        """The closest cells that are believed to hold a kind of the mask `wanted`, and have given no trouble."""
        return [(x, y, z) for x, y, z in _nearest(self.layers, wanted, around, radius)[:count].tolist()]

    def obstacle(self, eye: Point, point: Point, target: Cell) -> Cell | None:
        """The first solid cell on the line to `point`, if one comes before `target`."""
        cell = _first_solid(self.layers.belief, self.traits, eye, point, target)
        return None if cell == target else cell

    def neighbours(self, cell: Cell, traits: int, faces: Iterable[Cell] = FACES) -> list[Cell]:
        return [near for face in faces if self.has(near := shifted(cell, *face), traits)]

    def landing(self, cell: Cell, depth: int = 12) -> Cell:
        """Where something let go in `cell` comes to rest."""
        while depth and not self.has(shifted(cell, dy=-1), SOLID | LIQUID):
            cell, depth = shifted(cell, dy=-1), depth - 1
        return cell

    def _follow(self, cell: Cell) -> None:
        for axis, stored in enumerate((0, 2, 1)):
            old, new = self._middle[axis], cell[axis]
            if abs(new - old) >= SLACK:
                reused = (np.arange(min(old, new), max(old, new))[:SIDE] + SIDE // 2) % SIDE
                for layer in self.layers:
                    layer.reshape(SIDE, SIDE, SIDE).swapaxes(0, stored)[reused] = UNKNOWN * (
                        layer is self.layers.belief
                    )
                self._middle[axis] = new


@kernel
def _nearest(layers: Layers, wanted: Array, around: Cell, radius: int) -> Array:
    found = []
    for x in range(around[0] - radius, around[0] + radius + 1):
        for z in range(around[2] - radius, around[2] + radius + 1):
            for y in range(around[1] - radius // 2, around[1] + radius // 2 + 1):
                cell = at(x, y, z)
                if wanted[layers.belief[cell]] and layers.trouble[cell] < HOPELESS - 1:
                    distance = abs(x - around[0]) + abs(z - around[2]) + 2 * abs(y - around[1] - 1)
                    # Nearby, a weak sighting is cheap to check.
                    if min(layers.evidence[cell], layers.kind_evidence[cell]) >= min(4 + distance, 12):
                        found.append((distance, x, y, z))
    cells = np.empty((len(found), 3), np.int64)
    for index, (_, x, y, z) in enumerate(sorted(found)):
        cells[index] = x, y, z
    return cells


@hot_kernel
def _first_solid(belief: Array, traits: Array, eye: Point, point: Point, target: Cell) -> Cell:
    steps = 200
    for step in range(1, steps):
        share = step / steps
        x, y, z = (
            eye[0] + (point[0] - eye[0]) * share,
            eye[1] + (point[1] - eye[1]) * share,
            eye[2] + (point[2] - eye[2]) * share,
        )
        cell = math.floor(x), math.floor(y), math.floor(z)
        if cell == target or traits[belief[at(cell[0], cell[1], cell[2])]] & SOLID:
            return cell
    return target
