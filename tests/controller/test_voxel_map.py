import itertools

import gymnasium
import numpy as np
import pytest

from optimus.controller.fusion import SIDE, SURE
from optimus.controller.perception import Percept
from optimus.controller.sightings import Sightings
from optimus.controller.voxel_map import VoxelMap
from optimus.core.camera import pixel_rays
from optimus.core.geometry import cell_at, shifted
from optimus.training.oracle import TrueLabels
from optimus.worlds.overworld.palette import NAMES

KINDS = ("air", "stone", "iron_ore")


def wall(distance, kind):
    """A look along +z at a wall that fills the view."""
    rays = pixel_rays(40, 64, 70, 0, 0).reshape(-1, 3)
    sure = np.ones(len(rays), np.float32)
    return Percept(rays, np.full(len(rays), KINDS.index(kind), np.uint8), sure, distance / rays[:, 2], sure)


@pytest.mark.parametrize("seed", range(1000, 1003))
def test_true_rays_give_a_true_map(game, seed):
    world = gymnasium.make("optimus/Overworld-v0").unwrapped
    observation, _ = world.reset(seed=seed)
    labels, eye = TrueLabels(world), world.simulation.player.eye
    voxel_map = VoxelMap(game, labels.kinds, eye)
    sightings = Sightings(game, labels.kinds)
    for yaw in range(0, 360, 90):
        percept = sightings.take_from(labels.see(observation["rgb"], eye, 20, yaw, 70), eye, 0)
        voxel_map.absorb(percept, eye, submerged=False)
    cells = [shifted(cell_at(eye), *offset) for offset in itertools.product(range(-6, 7), repeat=3)]
    pairs = [(voxel_map.block(cell), NAMES[world.simulation.voxels[cell]]) for cell in cells if voxel_map.is_seen(cell)]
    assert len(pairs) > 100
    mapped = {kind for kind in labels.kinds if not sightings.follows(kind)}
    assert all(believed == (true if true in mapped else "air") for believed, true in pairs)


def test_no_number_of_distant_glimpses_outweighs_a_close_look(game):
    voxel_map = VoxelMap(game, KINDS, (0, 0, 0))
    voxel_map.absorb(wall(2.5, "iron_ore"), (0.5, 0.5, 17.5), submerged=False)
    for _ in range(30):
        voxel_map.absorb(wall(19.5, "stone"), (0.5, 0.5, 0.5), submerged=False)
        voxel_map.absorb(wall(22.5, "stone"), (0.5, 0.5, 0.5), submerged=False)
    assert voxel_map.block((0, 0, 20)) == "iron_ore"
    assert voxel_map.nearest(voxel_map.mask(["iron_ore"]), (0, -1, 17), 10, 1) == [(0, 0, 20)]


def test_a_close_look_corrects_a_distant_one(game):
    voxel_map = VoxelMap(game, KINDS, (0, 0, 0))
    for _ in range(30):
        voxel_map.absorb(wall(19.5, "iron_ore"), (0.5, 0.5, 0.5), submerged=False)
    voxel_map.absorb(wall(3.5, "stone"), (0.5, 0.5, 17.5), submerged=False)
    assert [voxel_map.block((0, 0, z)) for z in (20, 21)] == ["air", "stone"]


def test_the_map_forgets_what_it_wraps_around_to(game):
    voxel_map = VoxelMap(game, KINDS, (0, 0, 0))
    voxel_map.believe((0, 0, 0), SURE, "iron_ore")
    for x in range(0, SIDE - 40, 8):
        voxel_map.absorb(wall(2.5, "stone"), (x + 0.5, 0.5, 40.5), submerged=False)
        assert x > 100 or voxel_map.block((0, 0, 0)) == "iron_ore"
    assert voxel_map.block((SIDE, 0, 0)) is None
