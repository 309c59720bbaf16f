"""MineDojo's `Stage`: labelled rays, poses and building. None of it reaches an observation or counts as ticks."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from optimus.core.contract import Observation
from optimus.core.errors import InputError, ServiceError
from optimus.core.game import Game
from optimus.core.geometry import Cell, Point, wrapped
from optimus.core.kernel import Array
from optimus.core.validation import validated
from optimus.worlds.minedojo.lidar import block_of, labels_of
from optimus.worlds.minedojo.mission import Mission
from optimus.worlds.minedojo.names import BLOCK_VARIANTS, old_forms
from optimus.worlds.options import Box, Pose, check_block, read_box, read_pixels
from optimus.worlds.stage import Labels

SCANNED: Cell = (5, 12, 5)  # the voxels that the game reports, from the player's cell onwards
FILLED: Cell = (32, 32, 32)  # the most that one command may set
TOP = 255
NEARBY, LOADING_TICKS = 44, 40  # after a longer move, chunks must be made, sent and meshed
ARRIVED = 1.0


def voxel_arguments() -> dict[str, Any]:
    limits = {f"{axis}min": 0 for axis in "xyz"} | {f"{a}max": side - 1 for a, side in zip("xyz", SCANNED, strict=True)}
    return {"use_voxel": True, "voxel_size": limits}


class MineDojoStage:
    def __init__(self, game: Game, has_lidar: bool, running_mission: Callable[[], Mission]) -> None:
        self._game, self._has_lidar, self._mission = game, has_lidar, running_mission

    def labels(self, pixels: Array, grid: tuple[int, int]) -> Labels:
        self._check_lidar()
        return labels_of(self._mission().caught_up().state, self._game, read_pixels(pixels, grid), grid)

    def move_to(self, feet: Point, pitch: float, yaw: float) -> Observation:
        self._teleport(validated(Pose, {"position": feet, "pitch": pitch, "yaw": yaw}))
        return self._mission().observe(self._game.body)

    def fill(self, low: Cell, high: Cell, block: str) -> None:
        check_block(block, self._game)
        corners = (" ".join(map(str, (*first, *last))) for first, last in _tiles(_in_world(low, high), FILLED))
        name, variant = old_forms()[block] if block in BLOCK_VARIANTS else (block, 0)
        self._mission().command(*(f"/fill {each} minecraft:{name} {variant}" for each in corners))

    def blocks(self, low: Cell, high: Cell) -> Array:
        """Names by x, y and z, to find places to stand. The player tours the box as a spectator, and returns."""
        self._check_lidar()
        box, mission = _in_world(low, high), self._mission()
        home = Pose(position=mission.state.feet, pitch=mission.state.angles[0], yaw=mission.state.angles[1])
        names = np.empty(np.subtract(box.high, box.low) + 1, object)
        mission.command("/gamemode spectator")
        for first, last in _tiles(box, SCANNED):
            x, y, z = (first + 0.5).tolist()
            self._teleport(Pose(position=(x, y, z), pitch=0, yaw=0))
            for at in np.ndindex(*(last - first + 1)):
                names[tuple(first - box.low + at)] = block_of(mission.state.arrays["voxels"], at)
        self._teleport(home)
        mission.command("/gamemode survival")
        self._teleport(home)
        return names.astype(str)

    def _teleport(self, pose: Pose) -> None:
        mission = self._mission()
        # Without a decimal point the game would move to the middle of the block.
        line = "/tp " + " ".join(f"{value:.4f}" for value in (*pose.position, wrapped(pose.yaw), pose.pitch))
        is_far = math.dist(mission.state.feet, pose.position) > NEARBY
        mission.command(*[line] * (LOADING_TICKS if is_far else 1))  # repeated, or the player would fall meanwhile
        if math.dist(mission.caught_up().state.feet, pose.position) > ARRIVED and not mission.death:
            raise ServiceError(f"Minecraft did not carry out {line}")

    def _check_lidar(self) -> None:
        if not self._has_lidar:
            raise InputError("labels and blocks need the setting lidar, as in lidar=(20, 32)")


def _in_world(low: Cell, high: Cell) -> Box:
    box = read_box(low, high)
    if box.low[1] < 0 or box.high[1] > TOP:
        raise InputError(f"the world's heights run from 0 to {TOP}")
    return box


def _tiles(box: Box, size: Cell) -> Iterator[tuple[Array, Array]]:
    starts = (range(low, high + 1, side) for low, high, side in zip(box.low, box.high, size, strict=True))
    for first in map(np.array, itertools.product(*starts)):
        yield first, np.minimum(first + size - 1, box.high)
