import gymnasium
import pytest

from optimus.controller.avatar import Avatar
from optimus.controller.controller import PixelController
from optimus.controller.perception import LearnedPerception
from optimus.training.oracle import TrueLabels
from optimus.worlds.overworld.palette import IDS, NAMES


class Scene:
    """The real world with a block of stone built in the sky, and the real controller in a pocket at its middle.

    Cells are relative to the feet at the start. Building ends, and the controller opens its eyes, on first use.
    """

    HEIGHT, BUDGET = 200, 4000

    def __init__(self, perception, inventory):
        self.env = gymnasium.make("optimus/Overworld-v0", max_ticks=self.BUDGET)
        self.env.reset(seed=0, options={"position": (0.5, self.HEIGHT, 0.5), "inventory": inventory})
        self.world = self.env.unwrapped.simulation
        self.perception = perception or TrueLabels(self.env.unwrapped)
        self.fallbacks = []
        self._controller = None
        self.fill("stone", (-14, -8, -14), (14, 6, 14))
        self.fill("air", (0, 0, 0), (0, 1, 0))

    def fill(self, block, low, high=None):
        high = high or low
        for x in range(low[0], high[0] + 1):
            for y in range(low[1], high[1] + 1):
                for z in range(low[2], high[2] + 1):
                    self.world.voxels[x, y + self.HEIGHT, z] = IDS[block]

    def plant(self, species, foot):
        x, y, z = foot
        self.fill(f"{species}_leaves", (x - 2, y + 3, z - 2), (x + 2, y + 4, z + 2))
        self.fill(f"{species}_leaves", (x - 1, y + 5, z - 1), (x + 1, y + 5, z + 1))
        self.fill(f"{species}_log", foot, (x, y + 4, z))

    def __getitem__(self, cell):
        return NAMES[self.world.voxels[cell[0], cell[1] + self.HEIGHT, cell[2]]]

    @property
    def controller(self):
        if self._controller is None:
            self.avatar = Avatar(self.world.game, self._step({"ticks": 2}), self._act, self.fallbacks.append)
            self._controller = PixelController(self.avatar, self.perception)
            self._controller.senses.look_around(pitch=15)
        return self._controller

    def _act(self, action):
        self.avatar.read(self._step(action), self.avatar.tick + action.get("ticks", 1))

    def _step(self, action):
        observation, _, died, out_of_time, info = self.env.step(action)
        assert not died, info
        assert not out_of_time, self.fallbacks
        return observation


@pytest.fixture(scope="session")
def perception():
    return LearnedPerception.load()


@pytest.fixture(params=["pixels", "true labels"])
def make_scene(request, perception):
    """Each scene is played twice, so that a failure tells whether seeing or acting is at fault."""
    return lambda **inventory: Scene(perception if request.param == "pixels" else None, inventory)
