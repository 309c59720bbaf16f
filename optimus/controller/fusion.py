"""Folds the rays of one frame into the voxel map.

Within a frame, the rays that end in a cell vote against those that pass through it. The frame then moves the cell's
evidence by one step, which is larger the nearer the cell is. So neither a thousand pixels of one mistake nor any number
of distant glimpses outweigh a close look.
"""

import math
from typing import NamedTuple

import numpy as np

from optimus.controller.perception import Percept
from optimus.core.geometry import Point
from optimus.core.kernel import Array, hot_kernel

AIR, UNKNOWN = 0, 255
SIDE = 256  # the map wraps around, in all three axes
RANGE, BALLOT_SIDE = 28, 64
HINT, SEEN, SURE, FELT = 4, 30, 100, 127  # levels of evidence; the last comes from touch, and sight barely moves it
CLOSE = 5.0
HITS, MISSES, DOUBTS, LEADER, LEAD = TALLIES = range(5)


class Layers(NamedTuple):
    belief: Array  # a kind, AIR or UNKNOWN
    evidence: Array  # positive for a block, negative for air
    kinds: Array  # the likeliest kind, if there is a block
    kind_evidence: Array
    trouble: Array  # how often digging or entering the cell has failed


class Ballot(NamedTuple):
    votes: Array  # by cell around the eye: HITS, MISSES, DOUBTS, the LEADER among the kinds and its LEAD
    touched: Array


@hot_kernel
def at(x: int, y: int, z: int) -> np.uint64:
    return np.uint64(((x & SIDE - 1) * SIDE + (z & SIDE - 1)) * SIDE + (y & SIDE - 1))


@hot_kernel
def fuse(layers: Layers, ballot: Ballot, percept: Percept, eye: Point, liquids: Array, clears: bool) -> None:
    """`clears` is false under water, where a ray's path says nothing of air."""
    origin = math.floor(eye[0]), math.floor(eye[1]), math.floor(eye[2])
    middle = BALLOT_SIDE // 2
    start = eye[0] - origin[0] + middle, eye[1] - origin[1] + middle, eye[2] - origin[2] + middle
    count = 0
    for ray in range(len(percept.rays)):
        count = _vote(ballot, count, percept, ray, start, clears)
    for slot in ballot.touched[:count]:
        dx, dz, dy = (
            slot // BALLOT_SIDE**2 - middle,
            slot // BALLOT_SIDE % BALLOT_SIDE - middle,
            slot % BALLOT_SIDE - middle,
        )
        trust = SURE * min(CLOSE / math.sqrt(dx * dx + dy * dy + dz * dz + 1), 1.0)
        is_liquid = liquids[int(ballot.votes[slot, LEADER])]
        _update(layers, at(origin[0] + dx, origin[1] + dy, origin[2] + dz), ballot.votes[slot], trust, is_liquid)
        ballot.votes[slot] = 0


@hot_kernel
def _vote(ballot: Ballot, count: int, percept: Percept, ray: int, start: Point, clears: bool) -> int:
    kind, votes, weight = percept.kinds[ray], ballot.votes, percept.cell_odds[ray] ** 3
    end = float(percept.distances[ray]) + 1e-3 if kind != AIR else math.inf
    surely_open = end * 0.7 * percept.cell_odds[ray]
    x, y, z = int(start[0]), int(start[1]), int(start[2])
    step_x, next_x, every_x = _crossings(start[0], percept.rays[ray, 0])
    step_y, next_y, every_y = _crossings(start[1], percept.rays[ray, 1])
    step_z, next_z, every_z = _crossings(start[2], percept.rays[ray, 2])
    entered = 0.0
    while entered < RANGE:
        slot, left = np.uint64((x * BALLOT_SIDE + z) * BALLOT_SIDE + y), min(next_x, next_y, next_z)
        if votes[slot, HITS] + votes[slot, MISSES] == 0:
            ballot.touched[count], votes[slot, MISSES], count = slot, 1e-6, count + 1
        if left > end:
            votes[slot, HITS] += weight
            votes[slot, DOUBTS] += (1 - weight) / 2
            say = weight * (2 * percept.kind_odds[ray] - 1)
            votes[slot, LEAD] += say if votes[slot, LEADER] == kind else -say
            if votes[slot, LEAD] < 0:
                votes[slot, LEADER], votes[slot, LEAD] = kind, -votes[slot, LEAD]
            break
        if clears:
            # A ray that only clips a corner says little.
            votes[slot, MISSES] += (left - entered) * (max(weight, 0.3) if left < surely_open else weight)
        entered = left
        if left == next_x:
            x, next_x = x + step_x, next_x + every_x
        elif left == next_y:
            y, next_y = y + step_y, next_y + every_y
        else:
            z, next_z = z + step_z, next_z + every_z
    return count


@hot_kernel
def _crossings(origin: float, slope: float) -> tuple[int, float, float]:
    """Along one axis: the direction, the distance to the first grid plane, and the distance between planes."""
    every = 1 / max(abs(slope), 1e-9)
    return (1, (1 - origin % 1) * every, every) if slope > 0 else (-1, origin % 1 * every, every)


@hot_kernel
def _update(layers: Layers, cell: np.uint64, votes: Array, trust: float, is_liquid: bool) -> None:
    evidence = float(layers.evidence[cell])
    if abs(evidence) <= 2 * trust:
        step = 0.75 * trust * (votes[HITS] - votes[MISSES]) / (votes[HITS] + votes[MISSES] + votes[DOUBTS] + 1)
        # A liquid can come at any time, and is hard to mistake.
        is_stubborn = abs(evidence) > SURE and not (step > 0 and is_liquid)
        moved = evidence + (step / 8 if is_stubborn else step * (1 + is_liquid))
        layers.evidence[cell] = evidence = round(min(max(moved, min(evidence, -trust)), max(evidence, trust)))

    held = float(layers.kind_evidence[cell])
    if votes[LEAD] > 0 and held <= 2 * trust:
        step = 0.75 * trust * votes[LEAD] / (votes[HITS] + 2)
        held = min(held + step, max(held, trust)) if layers.kinds[cell] == votes[LEADER] else held - step
        if held < 0:
            layers.kinds[cell] = votes[LEADER]
        layers.kind_evidence[cell] = round(abs(held))
    is_block = evidence >= HINT and layers.kinds[cell] != AIR
    layers.belief[cell] = layers.kinds[cell] if is_block else AIR if evidence <= -HINT else UNKNOWN
