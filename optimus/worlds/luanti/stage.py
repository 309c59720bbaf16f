"""Luanti's `Stage`: labelled rays, poses and building. None of it reaches an observation or counts as ticks."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from optimus.core.camera import pixel_rays
from optimus.core.contract import EMPTY, Observation
from optimus.core.game import Game
from optimus.core.geometry import Cell, Point
from optimus.core.kernel import Array
from optimus.core.validation import validated
from optimus.worlds.luanti.play import Play
from optimus.worlds.luanti.translation import engine_name, engine_node, our_name
from optimus.worlds.options import Pose, check_block, read_box, read_pixels
from optimus.worlds.stage import Labels


class LuantiStage:
    def __init__(self, game: Game, view_distance: int, running_play: Callable[[], Play]) -> None:
        self._game, self._view_distance, self._play = game, view_distance, running_play

    def labels(self, pixels: Array, grid: tuple[int, int]) -> Labels:
        pixels = read_pixels(pixels, grid)
        # Facing +z, the picture's right is -x and its down is -y. The mod turns these by the engine's own camera.
        ahead = pixel_rays(*grid, self._game.body.field_of_view, 0, 0).reshape(-1, 3)[pixels]
        hits = self._ask("rays", rays=(-ahead[:, :2] / ahead[:, 2:]).tolist(), range=self._view_distance) or []
        distances = np.array([math.inf if name == EMPTY else distance for name, distance in hits], np.float32)
        return Labels(pixels, tuple(our_name(name) for name, _ in hits), distances)

    def move_to(self, feet: Point, pitch: float, yaw: float) -> Observation:
        pose, play = validated(Pose, {"position": feet, "pitch": pitch, "yaw": yaw}), self._play()
        with play.engine.guarded():
            play.move_to(pose.position, pose.pitch, pose.yaw)
            return play.observe()

    def fill(self, low: Cell, high: Cell, block: str) -> None:
        check_block(block, self._game)
        corners, play = _corners(low, high), self._play()
        with play.engine.guarded():
            play.edit("fill", node=engine_name(block), **corners)

    def blocks(self, low: Cell, high: Cell) -> Array:
        """Names by x, y and z, to find places to stand. "ignore" is where the map has not been made yet."""
        names = np.array(list(map(our_name, self._ask("nodes", **_corners(low, high)))))
        return names.reshape(np.subtract(high, low) + 1)[::-1]

    def _ask(self, command: str, **arguments: Any) -> Any:
        engine = self._play().engine
        with engine.guarded():
            return engine.ask(command, **arguments)


def _corners(low: Cell, high: Cell) -> dict[str, Cell]:
    box = read_box(low, high)
    return {"low": engine_node(box.low), "high": engine_node(box.high)}
