"""Searching the surface."""

import math
from collections.abc import Callable, Collection

from optimus.controller.landmarks import PATCH
from optimus.controller.legs import Legs
from optimus.controller.routing import Region
from optimus.controller.senses import Senses
from optimus.core.geometry import Cell, heading, shifted

LEG = 20  # blocks between two looks around
ANY_HEIGHT = 30
FLIGHTS = 10, 2  # levels to plan for. Where digging is slow, the search runs out before it finds the longer
BY_HAND = 600  # ticks for a level of stairs, dug with no pickaxe
LETDOWNS = 4
DEEP = 4  # blocks below the last open sky


class Explorer:
    def __init__(self, senses: Senses, legs: Legs) -> None:
        self._senses, self._avatar, self._map, self._legs = senses, senses.avatar, senses.map, legs
        self.bearing, self._hardship = senses.avatar.yaw, 1
        self._letdowns = 0  # places in a row that promised something, and had nothing

    def signs_of(self, blocks: Collection[str]) -> list[str]:
        """From afar a tree is all leaves. So is a bush, and where there are only those, only a trunk will do."""
        tags = self._avatar.game.tags
        follows_leaves = self._letdowns < LETDOWNS and not set(blocks).isdisjoint(tags["logs"])
        return [*blocks, *(tags["leaves"] if follows_leaves else ())]

    def dismiss(self, sighted: Cell) -> None:
        self._senses.landmarks.dismiss(sighted)
        self._letdowns += 1

    def take_heart(self) -> None:
        self._letdowns = 0

    def explore(self, signs: Collection[str], until: Callable[[], object]) -> None:
        """One leg: up to daylight, or towards where `signs` were seen, or on into new country."""
        senses, feet = self._senses, self._senses.feet
        if feet[1] < senses.surface - DEEP and self.climb(until):
            return
        senses.look_around(pitch=5)
        if until():
            return
        if sightings := senses.landmarks.sightings(self._map.mask(signs), feet):
            goal, _ = min(sightings, key=lambda seen: math.dist(seen[0], feet) + 60 / math.sqrt(seen[1]))
        else:
            self.bearing += max(range(-180, 180, 30), key=self._promise)
            goal = ahead(feet, self.bearing, LEG)
        budget = (100 + 10 * math.dist(goal, feet)) * self._hardship
        self._legs.travel([around(goal, PATCH // 2 - 1)], budget, until)
        if not until():
            self.dismiss(goal) if sightings else senses.landmarks.dismiss(goal)
        # Hemmed in, the agent grows willing to dig its way out.
        self._hardship = 1 if math.dist(feet, senses.feet) > PATCH / 2 else min(self._hardship * 2, 32)

    def climb(self, until: Callable[[], object]) -> bool:
        self._senses.look_around(pitch=-55)  # a pillar in the open is ten times as fast as one under rock
        for levels in FLIGHTS:
            feet = self._senses.feet
            top = int(min(feet[1] + levels, self._senses.surface - 1))
            above = (feet[0] - 30, top, feet[2] - 30), shifted(feet, 30, 30, 30)
            if self._legs.travel([above], (1 + levels) * BY_HAND, lambda: until() or self._senses.outdoors):
                self._senses.look_around(pitch=0)
                return True
        return False

    def _promise(self, turn: int) -> float:
        """Straight on covers the most new ground, unless that is sea or has been seen."""
        landmarks, feet = self._senses.landmarks, self._senses.feet
        stops = [ahead(feet, self.bearing + turn, distance) for distance in (LEG // 2, LEG, 2 * LEG)]
        wet = sum(bool(landmarks.sightings(self._map.liquids, stop, radius=0)) for stop in stops if stop != feet)
        return -abs(turn) / 60 - 1.2 * wet - 2 * sum(map(landmarks.is_visited, stops))


def ahead(cell: Cell, bearing: float, distance: int) -> Cell:
    dx, _, dz = heading(0, bearing)
    return shifted(cell, round(dx * distance), 0, round(dz * distance))


def around(cell: Cell, radius: int) -> Region:
    return shifted(cell, -radius, -DEEP, -radius), shifted(cell, radius, ANY_HEIGHT, radius)
