import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optimus.controller.fusion import SURE, UNKNOWN
from optimus.controller.moves import Ground
from optimus.controller.routing import route_to, route_to_dig
from optimus.controller.voxel_map import VoxelMap
from optimus.core.rules import load_game

BLOCKS = {".": "air", "#": "stone", "B": "bedrock", "~": "water", "!": "lava", "S": "air", "G": "air"}
KINDS = ("air", "stone", "bedrock", "water", "lava")


def side_view(picture, can_build=False):
    """A slice of the world, one block thick and cased in bedrock. Returns the ground, the start and the goal."""
    rows = picture.split()
    voxel_map, marks = VoxelMap(load_game(), KINDS, (0, 0, 0)), {}
    for cell in itertools.product(range(-2, len(rows[0]) + 2), range(-2, len(rows) + 3), (-1, 0, 1)):
        x, y, z = cell
        mark = rows[-1 - y][x] if z == 0 and 0 <= x < len(rows[0]) and 0 <= y < len(rows) else "B"
        marks[mark] = cell
        voxel_map.believe(cell, -SURE) if BLOCKS[mark] == "air" else voxel_map.believe(cell, SURE, BLOCKS[mark])
    dig_ticks = np.full(UNKNOWN + 1, math.inf)
    dig_ticks[KINDS.index("stone")] = 17
    ground = Ground(voxel_map.layers.belief, voxel_map.layers.trouble, voxel_map.traits, dig_ticks, 3.6, 3, can_build)
    return ground, marks["S"], marks["G"]


def route(picture, can_build=False):
    ground, start, goal = side_view(picture, can_build)
    return route_to(ground, start, [(goal, goal)])


def heights(found):
    assert found.goal == 0
    return [move.to[1] for move in found.moves]


def test_it_jumps_over_a_block_and_digs_through_a_wall():
    assert heights(route("..... ..... S.#.G")) == [0, 1, 0, 0]
    assert route("..#.. S.#.G").ticks == pytest.approx(4 * 3.6 + 2 * 17)


def test_it_drops_three_blocks_and_no_more():
    assert heights(route(".. S. B. B. BG")) == [0]
    assert route(".. S. B. B. B. BG").goal is None


def test_it_bridges_and_pillars_only_with_blocks_to_place():
    chasm, shaft = "..... S...G B!!!B", ".. .G .B .B SB"
    assert route(chasm).goal is None
    assert route(shaft).goal is None
    assert [move.built for move in route(chasm, can_build=True).moves] == [True, True, True, False]
    assert heights(route(shaft, can_build=True)) == [1, 2, 3]


def test_it_swims():
    assert heights(route("..... S...G B~~~B B~~~B")) == [1, 1, 1, 2]


def test_it_never_digs_what_holds_back_lava():
    assert route("BB!BB ..#.. S.#.G").goal is None


def test_digging_stops_within_reach_and_within_the_limit():
    ground, start, _ = side_view("....# SG...")
    assert route_to_dig(ground, start, [(4, 1, 0)], limit=100).moves[-1].to == (3, 0, 0)
    assert route_to_dig(ground, start, [(4, 1, 0)], limit=20).goal is None


@settings(max_examples=40)
@given(st.lists(st.text("...##B!", min_size=6, max_size=6), min_size=5, max_size=5), st.booleans())
def test_any_route_is_a_chain_of_safe_moves(rows, can_build):
    rows = [".." + rows[0] + "..", "S." + rows[1] + ".G", *("BB" + row + "BB" for row in rows[2:])]
    ground, feet, goal = side_view(" ".join(rows), can_build)
    for move in route_to(ground, feet, [(goal, goal)]).moves:
        x, y, _ = move.to
        assert abs(x - feet[0]) <= 1
        assert -3 <= y - feet[1] <= 1
        assert {rows[-1 - y][x], rows[-2 - y][x]}.isdisjoint("B!")
        assert move.built or y == 0 or rows[-y][x] in "#B"
        feet = move.to
