"""The agent's only link to a world: the latest observation, and a way to act."""

from collections import Counter
from collections.abc import Callable

from optimus.core.contract import EMPTY, Action, Observation, items_in
from optimus.core.game import Game
from optimus.core.geometry import Point


class Avatar:
    def __init__(
        self,
        game: Game,
        observation: Observation,
        step: Callable[[Action], Observation],
        report_fallback: Callable[[str], None],
    ) -> None:
        self.game, self.report_fallback, self._step = game, report_fallback, step
        self.tick = 0
        self._read(observation)

    def act(self, action: Action) -> None:
        observation = self._step(action)
        self.tick += action.get("ticks", 1)
        self._read(observation)

    @property
    def eye(self) -> Point:
        x, y, z = self.position
        return x, y + self.game.body.eye_height, z

    @property
    def grounded(self) -> bool:
        return abs(self.position[1] - round(self.position[1])) < 1e-4

    @property
    def held(self) -> str:
        return self.observation["inventory"]["name"][0]

    @property
    def free_slots(self) -> int:
        return self.observation["inventory"]["name"].count(EMPTY)

    def count(self, *items: str) -> int:
        return sum(self.inventory[item] for item in items)

    def uses_left(self) -> Counter[str]:
        """By tool, summed over all that are carried."""
        slots, uses = self.observation["inventory"], Counter[str]()
        for name, durability in zip(slots["name"], slots["durability"].tolist(), strict=True):
            if durability:
                uses[name] += durability
        return uses

    def _read(self, observation: Observation) -> None:
        self.observation, self.inventory = observation, items_in(observation)
        location, life = observation["location_stats"], observation["life_stats"]
        x, y, z = location["pos"].tolist()
        self.position: Point = (x, y, z)
        self.pitch, self.yaw = float(location["pitch"][0]), float(location["yaw"][0])
        self.health, self.air = float(life["life"][0]), float(life["oxygen"][0])
