import numpy as np
import pytest

from optimus.evaluation.config import Conditions
from optimus.worlds.overworld.palette import AIR, IDS, NAMES


@pytest.fixture(scope="module")
def stand():
    """Stands on a stone pillar for some holds, and returns what has appeared in it, by height."""
    envs = {assist: Conditions(assist=assist).make_env() for assist in ("ore", None)}

    def wait(height, holds=(20,) * 8, seed=0, assist="ore"):
        env = envs[assist]
        env.reset(seed=seed, options={"position": (0.5, height, 0.5)})
        voxels = env.unwrapped.simulation.voxels
        for y in range(1, height + 2):
            voxels[0, y, 0] = IDS["stone"] if y < height else AIR
        for ticks in holds:
            env.step({"ticks": ticks})
        planted = {y: NAMES[voxels[0, y, 0]] for y in range(1, height) if voxels[0, y, 0] != IDS["stone"]}
        return planted, env.np_random.random()

    return wait


@pytest.mark.parametrize(
    ("height", "ore"),
    [(50, "coal"), (43, "iron"), (31, "iron"), (25, "gold"), (22, "gold"), (19, "redstone"), (14, "diamond")],
)
def test_one_ore_of_the_heights_kind_appears_three_to_five_blocks_down(stand, height, ore):
    ((y, block),) = stand(height)[0].items()
    assert block == f"{ore}_ore"
    assert 3 <= height - y <= 5


@pytest.mark.parametrize("height", [51, 47, 44, 28, 3])
def test_nothing_appears_outside_a_band_or_where_the_ore_would_fall_below_it(stand, height):
    assert stand(height)[0] == {}


def test_the_dice_roll_once_a_tick_however_the_keys_are_held(stand):
    held, tapped = ([stand(40, holds, seed)[0] for seed in range(24)] for holds in ([7], [1, 2, 4]))
    assert held == tapped
    assert np.mean([bool(planted) for planted in held]) == pytest.approx(1 - 0.9**7, abs=0.3)


def test_the_worlds_own_dice_are_not_disturbed(stand):
    (planted, next_roll), plain = stand(40), stand(40, assist=None)
    assert planted
    assert plain == ({}, next_roll)
