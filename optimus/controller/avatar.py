"""The agent's only link to a world: the latest observation, and a way to act."""

from collections import Counter
from collections.abc import Callable

from optimus.core.contract import EMPTY, Action, Observation, items_in, pose_in
from optimus.core.game import Game, Item
from optimus.core.geometry import Point

ON_SNOW = 0.002  # blocks


class Avatar:
    def __init__(
        self,
        game: Game,
        observation: Observation,
        act: Callable[[Action], None],
        report_fallback: Callable[[str], None],
    ) -> None:
        """`act` plays an action, and hands what follows to `read`."""
        self.game, self.act, self.report_fallback = game, act, report_fallback
        self.read(observation, 0)

    @property
    def eye(self) -> Point:
        x, y, z = self.position
        return x, y + self._lift + self.game.body.eye_height, z

    @property
    def grounded(self) -> bool:
        return abs(self.position[1] - round(self.position[1])) < 1e-4

    @property
    def held(self) -> str:
        return self.observation["inventory"]["name"][0]

    @property
    def free_slots(self) -> int:
        return self.observation["inventory"]["name"].count(EMPTY)

    @property
    def provisions(self) -> list[Item]:
        """The kinds of food that are carried."""
        items = (self.game.items.get(name) for name in self.inventory)
        return [item for item in items if item and item.food]

    def count(self, *items: str) -> int:
        return sum(self.inventory[item] for item in items)

    def uses_left(self) -> Counter[str]:
        """By tool, summed over all that are carried."""
        slots, uses = self.observation["inventory"], Counter[str]()
        for name, durability in zip(slots["name"], slots["durability"].tolist(), strict=True):
            if durability:
                uses[name] += durability
        return uses

    def read(self, observation: Observation, tick: int) -> None:
        self.observation, self.inventory, self.tick = observation, items_in(observation), tick
        (x, y, z), self.pitch, self.yaw = pose_in(observation)
        # On a layer of snow the feet count as being on the block under it, which is what the map has.
        self._lift = y % 1 if abs(y % 1 - self.game.body.snow_depth) < ON_SNOW * bool(self.game.body.snow_depth) else 0
        self.position: Point = (x, y - self._lift, z)
        life = observation["life_stats"]
        self.health, self.air, self.food = float(life["life"][0]), float(life["oxygen"][0]), float(life["food"][0])
