"""A level yard built in a world, where each check starts from a known pose."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from optimus.core.contract import EMPTY, Observation, items_in, pose_in
from optimus.core.game import Game
from optimus.core.geometry import Cell, Point, cell_at, shifted
from optimus.worlds.stage import Labels, Stage

RADIUS, HEADROOM = 7, 8
LOGS = 4


class Yard:
    """Cells are given as offsets from the middle of the yard, just above its floor."""

    observation: Observation
    info: dict[str, Any]

    def __init__(self, env: gymnasium.Env[Any, Any], stage: Stage, game: Game, seed: int) -> None:
        self.env, self.game, self._stage = env, game, stage
        self.rock, self.log, self.planks = (game.tags[tag][0] for tag in ("rock", "logs", "planks"))
        self.observation, self.info = env.reset(seed=seed, options={"inventory": {self.log: LOGS}})
        self._middle = cell_at(self.feet)

    @property
    def feet(self) -> Point:
        return pose_in(self.observation)[0]

    @property
    def angles(self) -> tuple[float, float]:
        return pose_in(self.observation)[1:]

    @property
    def eye(self) -> Point:
        x, y, z = self.feet
        return x, y + self.game.body.eye_height, z

    def count(self, item: str) -> int:
        return items_in(self.observation)[item]

    def cell(self, offset: Cell) -> Cell:
        return shifted(self._middle, *offset)

    def clear(self) -> None:
        """It has a roof and walls, so that nothing falls or flows in."""
        self.stand()
        self.build((-RADIUS - 1, -2, -RADIUS - 1), (RADIUS + 1, HEADROOM, RADIUS + 1), self.rock)
        self.build((-RADIUS, 0, -RADIUS), (RADIUS, HEADROOM - 1, RADIUS), EMPTY)
        self.stand()

    def build(self, low: Cell, high: Cell, block: str) -> None:
        self._stage.fill(self.cell(low), self.cell(high), block)

    def stand(self, pitch: float = 0, yaw: float = 0) -> None:
        x, y, z = self._middle
        self._stage.move_to((x + 0.5, y, z + 0.5), pitch, yaw)
        self.act({"ticks": 2})

    def act(self, action: Mapping[str, Any]) -> None:
        self.observation, *_, self.info = self.env.step(action)

    def labels(self, grid: tuple[int, int]) -> Labels:
        return self._stage.labels(np.arange(grid[0] * grid[1]), grid)

    def under_crosshair(self) -> tuple[str, float]:
        labels = self.labels((1, 1))
        return (labels.blocks[0], float(labels.distances[0])) if labels.blocks else (EMPTY, np.inf)
