"""Animals and plants. They fill no cell, so they are kept off the voxel map and remembered as points."""

import math
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import cv2
import numpy as np

from optimus.controller.network import GRID
from optimus.controller.perception import Percept
from optimus.core.game import Game
from optimus.core.geometry import Cell, Point

BELIEVABLE = 0.6  # the odds of a kind, summed over the rays of one blob
SURE = 0.88  # the odds of its surest ray. Below this, most blobs are dropped items, bark or grass
FARTHEST, SPOT = 40, 6  # blocks
DEEPEST = 6  # blocks under the sea. Nothing lives lower, and there red ore is easily taken for a poppy
PATIENCE = 300  # ticks
MOST_SPOTS = 64  # of each kind


class Sighting(NamedTuple):
    kind: str
    point: Point  # right in direction, and only roughly in distance
    tick: int
    is_sure: bool

    @property
    def spot(self) -> Cell:
        x, y, z = (math.floor(coordinate / SPOT) for coordinate in self.point)
        return x, y, z


class Sightings:
    def __init__(self, game: Game, kinds: tuple[str, ...]) -> None:
        self._kinds, self._lowest = kinds, game.sea_level - DEEPEST
        self._followed = np.array([kind not in game.blocks or kind in game.tags.get("plants", ()) for kind in kinds])
        self._followed[0] = False
        self._spots: dict[str, dict[Cell, Sighting]] = {kind: {} for kind in np.array(kinds)[self._followed].tolist()}
        self._spent: Counter[tuple[str, Cell]] = Counter()
        self.in_view: list[Sighting] = []  # in the last frame that was read
        self.tick = -1  # of that frame

    def follows(self, kind: str | None) -> bool:
        return kind in self._spots

    def take_from(self, percept: Percept, eye: Point, tick: int) -> Percept:
        """Returns the other rays."""
        self.in_view, self.tick, is_followed = [], tick, self._followed[percept.kinds]
        if not is_followed.any():
            return percept
        for kind in set(percept.kinds[is_followed].tolist()):
            count, blobs = cv2.connectedComponents((percept.kinds == kind).astype(np.uint8).reshape(GRID))
            for blob in range(1, count):
                self._note(self._kinds[kind], percept, np.flatnonzero(blobs == blob), eye, tick)
        return Percept(*(column[~is_followed] for column in percept))

    def remembered(self, kinds: Collection[str]) -> list[Sighting]:
        return [seen for kind in kinds for seen in self._spots.get(kind, {}).values()]

    def forget(self, kinds: Collection[str], point: Point) -> None:
        for seen in self.remembered(kinds):
            if math.dist(seen.point, point) < SPOT:
                del self._spots[seen.kind][seen.spot]

    def spend(self, seen: Sighting, ticks: int) -> None:
        """What is seen in a spot that has cost too much is taken for a mirage, or out of reach."""
        self._spent[seen.kind, seen.spot] += ticks
        if self._spent[seen.kind, seen.spot] >= PATIENCE:
            self._spots[seen.kind].pop(seen.spot, None)

    def _note(self, kind: str, percept: Percept, rays: np.ndarray, eye: Point, tick: int) -> None:
        belief, distances = (2 * percept.kind_odds[rays] - 1).sum(), np.sort(percept.distances[rays])
        if belief < BELIEVABLE or (distance := distances[len(rays) // 2]) > FARTHEST:
            return
        direction = percept.rays[rays].sum(0)
        x, y, z = (eye + direction * distance / np.linalg.norm(direction)).tolist()
        seen = Sighting(kind, (x, y, z), tick, bool(percept.kind_odds[rays].max() > SURE))
        if y < self._lowest or self._spent[kind, seen.spot] >= PATIENCE:
            return
        self.in_view.append(seen)
        if seen.is_sure:
            spots = self._spots[kind]
            spots.pop(seen.spot, None)
            spots[seen.spot] = seen
            if len(spots) > MOST_SPOTS:
                del spots[next(iter(spots))]
