import gymnasium
import pytest

from optimus.worlds.conformance.yard import Yard


@pytest.fixture
def launch(luanti_installed):
    """Makes environments with a short view, which start sooner, and closes them."""
    made = []

    def make(**settings):
        made.append(gymnasium.make("optimus/Luanti-v0", **{"view_distance": 20, **settings}))
        return made[-1]

    yield make
    for env in made:
        env.close()


@pytest.fixture(scope="module")
def _shared_yard(luanti_installed):
    with gymnasium.make("optimus/Luanti-v0", view_distance=20) as env:
        yield Yard(env, env.unwrapped.stage, env.unwrapped.game, seed=1)


@pytest.fixture
def yard(_shared_yard):
    """A clear yard in one game that the tests of a module share."""
    _shared_yard.clear()
    return _shared_yard
