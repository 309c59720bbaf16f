"""A* over the voxel map, to a region or to within reach of any of some blocks."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from optimus.controller.fusion import at
from optimus.controller.moves import AFLOAT, MOST_MOVES, Ground, clearing, list_moves
from optimus.controller.voxel_map import LIQUID, SOLID
from optimus.core.geometry import Cell
from optimus.core.kernel import Array, hot_kernel, kernel

BOX = 64  # the search stays within a cube of this side
MOST_NODES = 5000
GREED, CLIMB = 1.4, 7.0  # the estimate: so many times the walk, and ticks a level
OVERHEAD_REACH, SIDE_REACH = 5, 3  # levels above the feet
SOAKING = 80.0  # against ending a route in water
FETCH = 14.0  # ticks to pick up what falls below the feet

Region = tuple[Cell, Cell]  # opposite corners, inclusive


class Move(NamedTuple):
    to: Cell
    built: bool  # the block under `to` has to be placed first


@dataclass(frozen=True)
class Route:
    moves: list[Move]
    ticks: float
    goal: int | None  # which goal it ends at; None if it only gets nearer to them


def route_to(ground: Ground, start: Cell, regions: Sequence[Region], limit: float = math.inf) -> Route:
    return _route(*_search(ground, start, np.array(regions), False, float(limit)))


def route_to_dig(ground: Ground, start: Cell, blocks: Sequence[Cell], limit: float) -> Route:
    """To where one of `blocks` can be dug so that its drop falls at hand. The ticks include the digging."""
    return _route(*_search(ground, start, np.array([(block, block) for block in blocks]), True, float(limit)))


def _route(rows: list[tuple[int, int, int, bool]], ticks: float, goal: int) -> Route:
    return Route([Move((x, y, z), built) for x, y, z, built in reversed(rows)], ticks, goal if goal >= 0 else None)


@kernel
def _search(
    ground: Ground, start: Cell, goals: Array, digs: bool, limit: float
) -> tuple[list[tuple[int, int, int, bool]], float, int]:
    corner = start[0] - BOX // 2, start[1] - BOX // 2, start[2] - BOX // 2
    costs, parents = np.full(BOX**3, np.inf, np.float32), np.empty(BOX**3, np.int32)
    built, moves = np.empty(BOX**3, np.bool_), np.empty((MOST_MOVES, 5))
    first = (BOX // 2 * BOX + BOX // 2) * BOX + BOX // 2
    costs[first], frontier = 0.0, [(0.0, 0.0, first)]
    best, best_cost, best_goal = first, limit, -1
    closest, closeness, expanded = first, math.inf, 0
    while frontier and expanded < MOST_NODES:
        promise, cost, node = heapq.heappop(frontier)
        if promise >= best_cost:
            break
        if cost > costs[node] + 1e-2:
            continue
        expanded += 1
        i, j, k = node // BOX**2, node // BOX % BOX, node % BOX
        x, y, z = corner[0] + i, corner[1] + j, corner[2] + k
        left = _estimate(ground, goals, digs, x, y, z)
        if left + cost / 8 < closeness:
            closest, closeness = node, left + cost / 8
        for goal in range(len(goals) if left == 0 else 0):
            total = cost + _finish(ground, goals[goal], digs, x, y, z)
            if total < best_cost:
                best, best_cost, best_goal = node, total, goal
        for move in range(list_moves(ground, x, y, z, moves)):
            dx, dy, dz, total = int(moves[move, 0]), int(moves[move, 1]), int(moves[move, 2]), cost + moves[move, 3]
            after = node + (dx * BOX + dy) * BOX + dz
            if min(i + dx, j + dy, k + dz) >= 0 and max(i + dx, j + dy, k + dz) < BOX and total < costs[after] - 0.5:
                costs[after], parents[after], built[after] = total, node, moves[move, 4] > 0
                heapq.heappush(frontier, (total + _estimate(ground, goals, digs, x + dx, y + dy, z + dz), total, after))

    node, rows = best if best_goal >= 0 else closest, []
    ticks = best_cost if best_goal >= 0 else costs[closest] + closeness
    while node != first:
        rows.append((corner[0] + node // BOX**2, corner[1] + node // BOX % BOX, corner[2] + node % BOX, built[node]))
        node = parents[node]
    return rows, ticks, best_goal


@hot_kernel
def _estimate(ground: Ground, goals: Array, digs: bool, x: int, y: int, z: int) -> float:
    least = math.inf
    for goal in range(len(goals)):
        dx = max(goals[goal, 0, 0] - x, x - goals[goal, 1, 0], 0)
        dz = max(goals[goal, 0, 2] - z, z - goals[goal, 1, 2], 0)
        dy = max(goals[goal, 0, 1] - y - OVERHEAD_REACH * digs, y - goals[goal, 1, 1] - digs, 0)
        across = max(max(dx, dz) + 0.42 * min(dx, dz) - digs, 0)
        least = min(least, float(across * ground.walk * GREED + dy * CLIMB))
    return least


@hot_kernel
def _finish(ground: Ground, goal: Array, digs: bool, x: int, y: int, z: int) -> float:
    """Ticks from standing here to being done with one goal."""
    if not digs:
        inside = goal[0, 0] <= x <= goal[1, 0] and goal[0, 1] <= y <= goal[1, 1] and goal[0, 2] <= z <= goal[1, 2]
        return SOAKING * (ground.traits[ground.belief[at(x, y, z)]] & LIQUID != 0) if inside else math.inf
    i, rise, k = goal[0, 0], goal[0, 1] - y, goal[0, 2]
    away = abs(i - x) + abs(k - z)
    if away == 0 and 2 <= rise <= OVERHEAD_REACH:
        lowest, highest = 2, rise
    elif away == 1 and -1 <= rise <= SIDE_REACH:
        lowest, highest = min(rise, 1), 1 if rise < 0 else rise
    else:
        return math.inf
    ticks = FETCH * (rise < 0)
    if away == 1 and rise > 0 and ground.traits[ground.belief[at(i, y + rise - 1, k)]] & SOLID:
        ticks += 2.0  # lower blocks go first, so that drops fall to the ground
    for level in range(lowest, highest + 1):
        ticks += clearing(ground, i, y + level, k)
    return float(ticks * (AFLOAT if ground.traits[ground.belief[at(x, y, z)]] & LIQUID else 1))
