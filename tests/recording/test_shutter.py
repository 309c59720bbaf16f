import gymnasium
import pytest
from gymnasium.utils.env_checker import data_equivalence

from optimus.core.errors import InputError
from optimus.recording.shutter import Shutter

KIT = {"inventory": {"oak_log": 20, "dirt": 64}}


def world(**arguments):
    return gymnasium.make("optimus/Overworld-v0", image_size=(24, 32), **arguments)


@pytest.mark.parametrize("interval", [1, 3, 50])
def test_it_is_released_at_even_ticks_and_changes_nothing(interval):
    released, plain = [], world(max_ticks=400)
    shuttered = Shutter(world(max_ticks=400), interval, lambda: released.append(shuttered.unwrapped.simulation.ticks))
    for env in plain, shuttered:
        env.reset(seed=5, options=KIT)
    plain.action_space.seed(5)
    over = False
    while not over:
        action = plain.action_space.sample() | {"craft": "oak_planks", "place": "dirt"}
        step = plain.step(action)
        assert data_equivalence(shuttered.step(action), step, exact=True)
        over = step[2] or step[3]
    assert released == list(range(interval, step[4]["ticks"] + 1, interval))


@pytest.mark.parametrize("action", [{"ticks": 21}, {"ticks": 0}, {"ticks": 6.0}, {"ticks": 6, "fly": 1}])
def test_a_bad_action_is_still_refused_whole(action):
    env = Shutter(world(), 3, lambda: pytest.fail("time passed"))
    env.reset(seed=0)
    with pytest.raises(InputError):
        env.step(action)
