"""The moves open to a body whose feet are in a given cell, priced in ticks."""

import math
from typing import NamedTuple

from optimus.controller.fusion import AIR, UNKNOWN, at
from optimus.controller.voxel_map import HARMFUL, HOPELESS, LIQUID, LOOSE, SOLID
from optimus.core.kernel import Array, hot_kernel

MOST_MOVES = 24
JUMP, FALL, SWIM, DIVE, PILLAR, BRIDGE = 6.0, 2.0, 10.0, 60.0, 14.0, 30.0
AFLOAT = 5.0  # times slower, to dig without footing
PLUNGE = 20.0  # for each further block of a drop, whose floor is harder to judge
GLANCE = 5.0  # to check a cell that is unknown but probably open
FLOOD, CAVE_IN, BRINK, TROUBLE = 300.0, 30.0, 12.0, 60.0


class Ground(NamedTuple):
    belief: Array
    trouble: Array
    traits: Array
    dig_ticks: Array  # by belief, with the tools at hand
    walk: float
    safe_fall: int
    can_build: bool


@hot_kernel
def list_moves(ground: Ground, x: int, y: int, z: int, moves: Array) -> int:
    """Fill rows of `moves` with dx, dy, dz, ticks, and whether a block must be placed to stand on.

    It digs straight down only on a pillar: every floor is seen before it is stood on.
    """
    wet = _traits(ground, x, y, z) & LIQUID != 0
    afloat = wet and not _traits(ground, x, y - 1, z) & SOLID
    effort = AFLOAT if afloat else 1.0
    count, overhead = 0, clearing(ground, x, y + 2, z) * effort
    for dx, dz in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        i, k = x + dx, z + dz
        head = clearing(ground, i, y + 1, k) * effort
        if _is_floor(ground, i, y, k):
            climb = ground.walk + JUMP + overhead + head + clearing(ground, i, y + 2, k) * effort
            count = _add(ground, moves, count, x, y, z, dx, 1, dz, climb, False)
        ticks = ground.walk + head + clearing(ground, i, y, k) * effort
        if ticks == math.inf:
            continue
        if _is_floor(ground, i, y - 1, k) or _traits(ground, i, y, k) & LIQUID:
            count = _add(ground, moves, count, x, y, z, dx, 0, dz, ticks, False)
        elif ground.can_build and not wet and not _traits(ground, i, y - 1, k) & SOLID:
            count = _add(ground, moves, count, x, y, z, dx, 0, dz, ticks + BRIDGE, True)
        if not wet:
            ticks += clearing(ground, i, y - 1, k)
            for depth in range(1, ground.safe_fall + 1):
                if _is_floor(ground, i, y - depth - 1, k) or _traits(ground, i, y - depth, k) & LIQUID:
                    count = _add(
                        ground, moves, count, x, y, z, dx, -depth, dz, ticks + FALL + PLUNGE * (depth - 1), False
                    )
                    break
                if _traits(ground, i, y - depth - 1, k) & HARMFUL:
                    break

    for dx, dz in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        if (
            is_walkway(ground, x + dx, y, z + dz)
            and is_walkway(ground, x + dx, y, z)
            and is_walkway(ground, x, y, z + dz)
        ):
            count = _add(ground, moves, count, x, y, z, dx, 0, dz, ground.walk * math.sqrt(2), False)
    is_on_pillar = not _beside(ground, x, y - 1, z) and ground.belief[at(x, y - 2, z)] != UNKNOWN
    if is_on_pillar and _is_floor(ground, x, y - 1, z) and _is_floor(ground, x, y - 2, z):
        count = _add(ground, moves, count, x, y, z, 0, -1, 0, clearing(ground, x, y - 1, z) + FALL, False)
    if _traits(ground, x, y + 1, z) & LIQUID:
        count = _add(ground, moves, count, x, y, z, 0, 1, 0, overhead * AFLOAT, False)
    elif ground.can_build and not afloat:
        count = _add(ground, moves, count, x, y, z, 0, 1, 0, PILLAR + overhead, True)
    return count


@hot_kernel
def clearing(ground: Ground, x: int, y: int, z: int) -> float:
    """Ticks to make a cell passable."""
    cell = at(x, y, z)
    belief = ground.belief[cell]
    if belief == AIR or ground.traits[belief] == LIQUID:
        return 0.0
    if ground.traits[belief] & HARMFUL or ground.trouble[cell] >= HOPELESS:
        return math.inf
    above = _traits(ground, x, y + 1, z)
    around = above & ~LOOSE | _beside(ground, x, y, z)
    if around & LIQUID and around & HARMFUL:
        return math.inf
    probably_open = belief == UNKNOWN and ground.belief[at(x, y - 1, z)] == AIR
    ticks: float = GLANCE if probably_open else ground.dig_ticks[belief]
    return (
        ticks + FLOOD * (around & LIQUID != 0) + CAVE_IN * (above & LOOSE != 0) + TROUBLE * float(ground.trouble[cell])
    )


@hot_kernel
def is_walkway(ground: Ground, x: int, y: int, z: int) -> bool:
    """Known to be open, dry and floored."""
    is_open: bool = ground.belief[at(x, y, z)] == AIR and ground.belief[at(x, y + 1, z)] == AIR
    return is_open and ground.belief[at(x, y - 1, z)] != UNKNOWN and _is_floor(ground, x, y - 1, z)


@hot_kernel
def _add(
    ground: Ground,
    moves: Array,
    count: int,
    x: int,
    y: int,
    z: int,
    dx: int,
    dy: int,
    dz: int,
    ticks: float,
    built: bool,
) -> int:
    x, y, z = x + dx, y + dy, z + dz
    if ticks == math.inf:
        return count
    ticks += TROUBLE * ground.trouble[at(x, y, z)]
    ticks += SWIM * (_traits(ground, x, y, z) & LIQUID != 0) + DIVE * (_traits(ground, x, y + 1, z) & LIQUID != 0)
    if (_beside(ground, x, y, z) | _beside(ground, x, y + 1, z) | _traits(ground, x, y + 2, z)) & HARMFUL:
        ticks += FLOOD
    ticks += BRINK * (_beside(ground, x, y - 1, z) & HARMFUL != 0)
    moves[count, 0], moves[count, 1], moves[count, 2], moves[count, 3], moves[count, 4] = dx, dy, dz, ticks, built
    return count + 1


@hot_kernel
def _traits(ground: Ground, x: int, y: int, z: int) -> int:
    return int(ground.traits[ground.belief[at(x, y, z)]])


@hot_kernel
def _beside(ground: Ground, x: int, y: int, z: int) -> int:
    return (
        _traits(ground, x + 1, y, z)
        | _traits(ground, x - 1, y, z)
        | _traits(ground, x, y, z + 1)
        | _traits(ground, x, y, z - 1)
    )


@hot_kernel
def _is_floor(ground: Ground, x: int, y: int, z: int) -> bool:
    return _traits(ground, x, y, z) & (SOLID | HARMFUL) == SOLID
