import gymnasium
import numpy as np
import pytest

from optimus.worlds.overworld.palette import IDS


@pytest.mark.parametrize("tour", [[(500, 0)], [(0, -128), (128, 128), (-20, 7)], [(x, 0) for x in range(0, 200, 16)]])
def test_the_world_and_its_edits_are_the_same_after_any_tour(tour):
    env = gymnasium.make("optimus/Overworld-v0", render_mode="rgb_array")
    env.reset(seed=1, options={"position": (0.5, 110, 0.5)})
    simulation = env.unwrapped.simulation
    simulation.player.turn(60, 0)
    untouched = env.render()
    for x in range(-3, 4):
        for z in range(-3, 4):
            simulation.voxels[x, 107, z] = IDS["gold_block" if (x + z) % 2 else "air"]
    edited = env.render()

    for x, z in [*tour, (0, 0)]:
        simulation.voxels.follow((x, 0, z))
    assert np.array_equal(env.render(), edited)
    assert not np.array_equal(edited, untouched)


def test_edits_do_not_show_in_the_chunk_that_takes_their_place(stage):
    stage.simulation.voxels.follow((128, 0, 0))
    assert stage[128, -1, 0] == "air"
