import functools

import gymnasium
import pytest

from optimus.core.contract import items_in
from optimus.core.geometry import angles_to, centre
from optimus.worlds.overworld.palette import IDS
from tests.stand_in.bridge import StandIn

FLOOR = 110


class Dojo:
    """An episode through MineDojo, on a platform in the sky. `game` is the stand-in, to arrange and to inspect."""

    def __init__(self, inventory=None, *, uses_left=None, stand_in=None, **settings):
        self.game = StandIn(view_distance=8, **stand_in or {})
        self.env = gymnasium.make(
            "optimus/MineDojo-v0", bridge=lambda: self.game, **{"image_size": (40, 64)} | settings
        )
        options = {"position": (0.5, FLOOR + 1, 0.5), "inventory": inventory or {}, "uses_left": uses_left or {}}
        self.observation, self.info = self.env.reset(seed=1, options=options)
        self.stage, self.simulation = self.env.unwrapped.stage, self.game.simulation
        self.stage.fill((-6, FLOOR, -6), (6, FLOOR, 6), "stone")
        self.stage.move_to((0.5, FLOOR + 1, 0.5), 0, 0)
        self.act()

    def act(self, **action):
        """Returns any refusal."""
        before = self.info["ticks"]
        self.observation, _, self.terminated, self.truncated, self.info = self.env.step(action)
        self.took = self.info["ticks"] - before
        return self.info.get("refused")

    def put(self, block, x, y, z):
        """A block of the embedded world, `y` above the floor."""
        self.simulation.voxels[x, FLOOR + y, z] = IDS[block]

    def give(self, item, count):
        self.simulation.inventory.add(item, count)
        self.act(ticks=2)

    def turn_to(self, x, y, z):
        player = self.simulation.player
        pitch, yaw = angles_to(player.eye, centre((x, FLOOR + y, z)))
        return [pitch - player.pitch, yaw - player.yaw]

    def set_down(self, station):
        assert self.act(camera=self.turn_to(0, 0.5, 2), place=station) is None

    @property
    def items(self):
        return items_in(self.observation)


@pytest.fixture
def dojo(minedojo_installed):
    return Dojo


@pytest.fixture
def make(minedojo_installed):
    return functools.partial(gymnasium.make, "optimus/MineDojo-v0", image_size=(40, 64), bridge=StandIn)
