import numpy as np
import pytest

from optimus.core.camera import pixel_rays
from optimus.core.errors import InputError
from optimus.training.labels import KINDS, label_rays
from tests.stand_in.vocabulary import old

GRID = 80, 128


@pytest.mark.parametrize("pitches_with_view", [False, True])
def test_labels_are_true_to_the_picture_however_the_game_pitches_its_rays(dojo, pitches_with_view):
    run = dojo(lidar=(12, 20), stand_in={"pitches_with_view": pitches_with_view})
    simulation, feet = run.simulation, run.simulation.player.position
    for x, block in enumerate(["birch_log", "grass_block", "iron_ore", "snow_block", "oak_leaves"], -3):
        run.put(block, x, 1, 3)
    simulation.herds.add("cow", (-2.5, feet[1], 0.5))
    seen = set()
    for pitch, yaw in [(20, 0), (25, 50), (10, 100), (60, -160)]:
        run.stage.move_to(feet, pitch, yaw)
        labels = run.stage.labels(np.arange(GRID[0] * GRID[1]), GRID)
        rays = pixel_rays(*GRID, 70, pitch, yaw).reshape(-1, 3)[labels.pixels]
        kinds, distances = label_rays(simulation.voxels, simulation.herds, simulation.player.eye, rays)
        near = labels.distances < 10
        is_same = np.array([old(KINDS[kind])[0] for kind in kinds]) == labels.blocks
        assert near.sum() > 30
        # An animal's distance is that of the game's ray, which is up to half a pixel from the middle.
        tolerance = np.where(np.array(labels.blocks) == "cow", 0.4, 0.02)
        assert (is_same & np.isclose(labels.distances, distances, atol=tolerance))[near].mean() > 0.98
        seen |= set(labels.blocks)
    assert seen >= {"log", "grass", "iron_ore", "snow", "leaves", "stone", "cow", "air"}


def test_blocks_are_read_and_filled_beyond_what_one_command_reaches(dojo):
    run = dojo(lidar=(2, 2))
    feet = run.simulation.player.position
    run.stage.fill((2, 100, 2), (35, 101, 3), "planks")
    names = run.stage.blocks((30, 99, 1), (36, 102, 3))
    expected = np.full((7, 4, 3), "air", object)
    expected[:6, 1:3, 1:] = "planks"
    assert (names == expected).all()
    run.act()
    assert (run.observation["location_stats"]["pos"], run.info["ticks"]) == (pytest.approx(feet), 2)
    assert not run.game.server.is_spectating
    for low, block in [((0, -1, 0), "dirt"), ((5, 5, 5), "dirt"), ((0, 0, 0), "oak_log")]:
        with pytest.raises(InputError):
            run.stage.fill(low, (1, 1, 1), block)
