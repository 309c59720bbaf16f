import dataclasses

import numpy as np
import pytest

from optimus.core.camera import pixel_rays
from optimus.worlds.overworld.boxes import cubes
from optimus.worlds.overworld.landscape import Biome
from optimus.worlds.overworld.palette import AIR, CUTOUT, LIQUID, NAMES, SHAPE, SKINS
from optimus.worlds.overworld.rays import trace_all
from optimus.worlds.overworld.render import Renderer
from optimus.worlds.overworld.spawning import spawn
from optimus.worlds.overworld.terrain import Terrain
from optimus.worlds.overworld.textures import make_style
from optimus.worlds.overworld.voxels import Voxels

VIEW, CLEAR_VIEW = 48, 38  # the fog starts between them
NO_DROPS = cubes([], 1)
BASE, DIGIT = 10, 28
LARGE = {"image_size": (160, 256)}


def coded_style():
    """Each block in one flat colour that spells its id whatever the light, under a black sky. Plants are unseen."""
    style, ids = make_style(0), np.arange(len(NAMES) + len(SKINS) + 1, dtype=np.uint32)
    colours = ids % BASE * DIGIT | 255 << 8 | ids // BASE * DIGIT << 16
    opaque = np.zeros_like(style.opaque)
    opaque[: len(NAMES)][SHAPE >= CUTOUT] = np.iinfo(np.uint64).max
    texels = np.broadcast_to(colours[:, None, None, None, None], style.texels.shape)
    return dataclasses.replace(style, texels=texels, opaque=opaque, atmosphere=np.zeros_like(style.atmosphere))


def decoded(frame):
    red, green, blue = frame.reshape(-1, 3).T.astype(float)
    low, high = np.round(np.array([red, blue]) * 255 / np.maximum(green, 1) / DIGIT)
    return high * BASE + low


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (300, 7), (17, 1000), (33, 65), (64, 64), (160, 256)])
@pytest.mark.parametrize("biome", [Biome.FOREST, Biome.MOUNTAINS])
def test_each_pixel_shows_the_block_that_its_own_ray_meets(game, size, biome):
    terrain = Terrain(game, 7)
    x, y, z = spawn(terrain, [biome])
    eye, voxels = (x + 0.37, y + 1.62, z + 0.71), Voxels(terrain, VIEW)
    voxels.follow(eye)
    renderer, agreed = Renderer(coded_style(), size, 70, VIEW), []
    for pitch, yaw in [(0, 0), (90, 0), (-90, 30), (45, 45), (0, -90), (12, 171), (-33, -118)]:
        frame = renderer.draw(voxels, eye, pitch, yaw, NO_DROPS, None, 0)
        assert frame.shape == (*size, 3)
        rays = pixel_rays(*size, 70, pitch, yaw).reshape(-1, 3)
        blocks, distances = trace_all(voxels.cells, SHAPE >= LIQUID, SHAPE < 0, eye, rays.astype(float), float(VIEW))
        judged = (SHAPE[blocks] != LIQUID) & ((distances < CLEAR_VIEW) | (blocks == AIR))
        agreed.extend((decoded(frame) == blocks)[judged])
    assert np.mean(agreed) > 0.999  # a ray along an edge may fall either way


def changed_by(stage, change):
    """Which pixels differ after `change`."""
    stage.act()
    before = stage.observation["rgb"]
    change()
    stage.act()
    return (stage.observation["rgb"] != before).any(-1)


def test_the_field_of_view_is_70_degrees(make_stage):
    stage = make_stage(LARGE)
    stage.move_to(0.5, 0, 0)
    rows = changed_by(stage, lambda: stage.fill("gold_block", (0, 1, 2))).any(1)
    assert rows.sum() == pytest.approx(160 / (2 * 2 * np.tan(np.radians(35))), abs=1)


@pytest.mark.parametrize(("distance", "view", "seen"), [(47, 48, True), (49, 48, False), (70, 80, True)])
def test_view_distance(make_stage, distance, view, seen):
    stage = make_stage(LARGE | {"view_distance": view})
    assert changed_by(stage, lambda: stage.fill("coal_block", (0, 3, distance))).any() == seen


@pytest.mark.parametrize(("screen", "least", "most"), [("oak_leaves", 0.1, 0.5), ("glass", 0.6, 1), ("stone", 0, 0)])
def test_what_shows_through_a_block(make_stage, screen, least, most):
    stage = make_stage(LARGE)
    stage.fill(screen, (0, 1, 2))
    behind = changed_by(stage, lambda: stage.fill("gold_block", (-3, 0, 4), (3, 4, 4)))
    assert least <= behind[55:120, 95:160].mean() <= most


def test_cracks_spread_while_digging_and_vanish_after(make_stage):
    stage = make_stage(LARGE)
    stage.fill("oak_log", (0, 1, 2))
    stage.act()
    whole, cracked = stage.observation["rgb"], []
    for _ in range(3):
        stage.act(19, attack=1)
        cracked.append((stage.observation["rgb"] < whole).any(-1).sum())
    assert 0 < cracked[0] < cracked[1] < cracked[2]
    stage.act()
    assert np.array_equal(stage.observation["rgb"], whole)


def test_a_dropped_item_is_drawn_unless_hidden(make_stage):
    stage = make_stage(LARGE)

    def drop():
        stage.simulation.drops.spawn("diamond", 1, (0, stage.HEIGHT, 5))

    assert changed_by(stage, drop).any()
    stage.fill("stone", (-3, 0, 3), (3, 3, 3))
    assert not changed_by(stage, drop).any()


@pytest.mark.parametrize(("liquid", "channel"), [("water", 2), ("lava", 0)])
def test_a_liquid_around_the_eye_colours_the_view(make_stage, liquid, channel):
    stage = make_stage(LARGE)
    stage.fill(liquid, (-2, 0, -2), (2, 3, 2))
    stage.act()
    colour = stage.observation["rgb"].mean((0, 1))
    assert colour[channel] > 1.5 * np.delete(colour, channel).max()


def test_a_style_is_a_function_of_its_seed_and_changes_only_the_look(make_stage):
    assert np.array_equal(make_style.__wrapped__(5).texels, make_style(5).texels)
    stages = [make_stage(LARGE | {"style": style}) for style in range(4)]
    for stage in stages:
        stage.act(20, forward=1, jump=1)
    assert len({stage.observation["rgb"].tobytes() for stage in stages}) == 4
    assert len({stage.position for stage in stages}) == 1
