"""Scenes of any world that has a `Stage`, labelled by the game's own rays."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np

from optimus.controller.network import GRID
from optimus.core.contract import EMPTY, pose_in
from optimus.core.errors import ServiceError
from optimus.core.geometry import Cell, Point, cell_at, centre, shifted
from optimus.training.labels import LABELLED_RANGE
from optimus.training.legend import NO_KIND, Legend
from optimus.training.samples import Sample
from optimus.training.scenes import Scenes
from optimus.worlds.stage import Stage

RADIUS, BELOW, ABOVE = 15, 20, 16  # a site, around its middle
FARTHEST = 3000  # blocks from the start, for another biome
PATIENCE = 3
HIGHEST = 70  # above the sea, for the ground
FEWEST_RAYS, BURIED = 40, 0.1  # a frame with fewer rays that go so far was taken from inside a block


class _PlayerDied(Exception):
    pass


def staged_samples(env: gymnasium.Env[Any, Any], stage: Stage, legend: Legend, first_seed: int) -> Iterator[Sample]:
    """Without end. From each world: where a player starts, somewhere far off, and the depth of one of its ores."""
    barren = 0
    for seed in itertools.count(first_seed):
        rng = np.random.default_rng(seed)
        feet, _, _ = pose_in(env.reset(seed=seed)[0])
        barren += 1
        with contextlib.suppress(_PlayerDied):
            for sample in _tour(stage, legend, cell_at(feet), rng):
                usable = (sample.kinds != NO_KIND) & (sample.distances > BURIED)
                if np.count_nonzero(usable) >= FEWEST_RAYS:
                    barren = 0
                    yield sample.keeping(usable)
        if barren == PATIENCE:
            raise ServiceError(f"{PATIENCE} worlds in a row gave no labelled frame. 'optimus doctor' checks the rays.")


def _tour(stage: Stage, legend: Legend, start: Cell, rng: np.random.Generator) -> Iterator[Sample]:
    x, z = (np.add(start[::2], rng.integers(-FARTHEST, FARTHEST, 2))).tolist()
    yield from StagedSite(stage, legend, start, rng).above_ground()
    yield from StagedSite(stage, legend, _ground_at(stage, legend, x, z), rng).above_ground()
    depths = [vein.best_height for block, vein in legend.game.veins.items() if block in legend.kinds]
    yield from StagedSite(stage, legend, (x, int(rng.choice(depths)), z), rng).underground()


def _ground_at(stage: Stage, legend: Legend, x: int, z: int) -> Cell:
    sea = x, legend.game.sea_level, z
    stage.move_to(centre(shifted(sea, dy=HIGHEST // 2)), 0, 0)
    column = stage.blocks(sea, shifted(sea, dy=HIGHEST)).ravel()
    return shifted(sea, dy=int(np.argmax(column == EMPTY)))


class StagedSite(Scenes):
    def __init__(self, stage: Stage, legend: Legend, middle: Cell, rng: np.random.Generator) -> None:
        self._stage, bottom = stage, min(vein.low for vein in legend.game.veins.values())
        low = middle[0] - RADIUS, max(middle[1] - BELOW, bottom), middle[2] - RADIUS
        stage.move_to(centre(middle), 0, 0)
        blocks = stage.blocks(low, shifted(low, 2 * RADIUS - 1, BELOW + ABOVE - 1, 2 * RADIUS - 1))
        super().__init__(rng, legend, low, legend.index(blocks.flat).clip(0).reshape(blocks.shape))

    def _build(self, low: Cell, high: Cell, block: str) -> None:
        self._stage.fill(low, high, block)

    def _shoot(self, feet: Point, pitch: float, yaw: float, subject: Cell) -> Sample:
        observation, body = self._stage.move_to(feet, pitch, yaw), self.game.body
        if not observation["life_stats"]["life"][0]:
            raise _PlayerDied
        labels = self._stage.labels(self.rng.choice(GRID[0] * GRID[1], self._legend.rays, replace=False), GRID)
        kinds = np.where(labels.distances < LABELLED_RANGE, self._legend.index(labels.blocks), 0)
        (x, y, z), pitch, yaw = pose_in(observation)  # as the game took it
        eye = x, y + body.eye_height, z
        return Sample(observation["rgb"], eye, pitch, yaw, body.field_of_view, labels.pixels, kinds, labels.distances)
