from collections import Counter
from collections.abc import Callable

import gymnasium
import pytest

from optimus.core.contract import items_in
from optimus.core.geometry import Cell, angles_to, centre
from optimus.worlds.overworld.palette import IDS, NAMES


class Stage:
    """The real environment, with the player on a slab of stone in the sky, facing +z.

    Cells and positions are relative to the cell of the player's feet at the start, so the floor is at y = -1.
    """

    HEIGHT = 200  # above any mountain

    def __init__(self, inventory: dict[str, int], **settings) -> None:
        self.env = gymnasium.make("optimus/Overworld-v0", disable_env_checker=True, **{"image_size": (1, 1)} | settings)
        options = {"position": (0.5, self.HEIGHT, 0.5), "inventory": inventory}
        self.observation, self.info = self.env.reset(seed=0, options=options)
        self.simulation = self.env.unwrapped.simulation
        self.player = self.simulation.player
        self.fill("stone", (-10, -3, -10), (10, -1, 20))
        self.player.yaw, self.player.grounded = 0.0, True
        self.player.hunger.saturation = 0  # with any, health returns as fast as most harm takes it

    def __getitem__(self, cell: Cell) -> str:
        return NAMES[self.simulation.voxels[self._absolute(cell)]]

    def __setitem__(self, cell: Cell, block: str) -> None:
        """Change a block as play would, waking what is around it."""
        self.simulation.settling.set(self._absolute(cell), IDS[block])

    def fill(self, block: str, low: Cell, high: Cell | None = None) -> None:
        """Lay blocks as the generator would: nothing moves until it is disturbed."""
        high = high or low
        for x in range(low[0], high[0] + 1):
            for y in range(low[1], high[1] + 1):
                for z in range(low[2], high[2] + 1):
                    self.simulation.voxels[self._absolute((x, y, z))] = IDS[block]

    def act(self, ticks: int = 1, **action) -> dict:
        """Step for any number of ticks, and return the last `info`. Only keys make sense for more than 20."""
        for done in range(0, ticks, 20):
            step = self.env.step(action | {"ticks": min(ticks - done, 20)})
            self.observation, _, self.terminated, self.truncated, self.info = step
        return self.info

    def ticks_until(self, condition: Callable[[], object], limit: int = 400, **keys) -> int:
        for tick in range(1, limit + 1):
            self.act(**keys)
            if condition():
                return tick
        pytest.fail(f"it did not happen within {limit} ticks")

    def dig(self, cell: Cell) -> int:
        """Returns the ticks that it took."""
        self.face(cell)
        block = self[cell]
        return self.ticks_until(lambda: self[cell] != block, limit=4000, attack=1)

    def place(self, item: str, cell: Cell) -> dict:
        """Place `item` on top of the block under `cell`, and face it."""
        self.player.pitch, self.player.yaw = angles_to(self.player.eye, self._absolute(_floor_of(cell)))
        info = self.act(place=item)
        self.face(cell)
        return info

    def face(self, cell: Cell) -> None:
        self.player.pitch, self.player.yaw = angles_to(self.player.eye, centre(self._absolute(cell)))

    def move_to(self, x: float, y: float, z: float) -> None:
        self.player.position, self.player.grounded = self._absolute((float(x), float(y), float(z))), y == 0

    @property
    def position(self) -> tuple[float, float, float]:
        x, y, z = self.observation["location_stats"]["pos"].tolist()
        return x, y - self.HEIGHT, z

    @property
    def life(self) -> float:
        return self.observation["life_stats"]["life"].item()

    @property
    def food(self) -> float:
        return self.observation["life_stats"]["food"].item()

    def animal(self, species: str, x: float = 0.5, z: float = 2.5) -> None:
        """Put one on the floor, and face it."""
        self.simulation.herds.add(species, self._absolute((x, 0.0, z)))
        self.player.pitch, self.player.yaw = angles_to(self.player.eye, self._absolute((x, 0.4, z)))

    @property
    def items(self) -> Counter[str]:
        return items_in(self.observation)

    @property
    def dropped(self) -> Counter[str]:
        return sum((Counter({drop.item: drop.count}) for drop in self.simulation.drops.lying), Counter())

    def _absolute(self, point):
        return point[0], point[1] + self.HEIGHT, point[2]


def _floor_of(cell: Cell) -> tuple[float, float, float]:
    return cell[0] + 0.5, cell[1], cell[2] + 0.5


@pytest.fixture(scope="session")
def make_stage() -> Callable[..., Stage]:
    """`make_stage(stick=2, settings={...})`: items fill the slots in the order given, so the first is in hand."""
    return lambda settings=None, **inventory: Stage(inventory, **settings or {})


@pytest.fixture
def stage(make_stage) -> Stage:
    return make_stage()
