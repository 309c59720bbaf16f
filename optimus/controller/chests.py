"""Chests. The observation never shows into one, so the agent knows only what it has put there."""

import math
from collections import Counter

from optimus.controller.failure import StepFailedError
from optimus.controller.fusion import FELT
from optimus.controller.legs import Legs
from optimus.controller.senses import Senses
from optimus.controller.stations import Stations
from optimus.controller.voxel_map import HOPELESS
from optimus.core.contract import Action
from optimus.core.geometry import Cell, centre, shifted

AT_HAND = 6  # blocks
TICKS_A_BLOCK = 60  # the most to spend on getting back to a chest


class Chests:
    def __init__(self, senses: Senses, legs: Legs, stations: Stations) -> None:
        self._senses, self._avatar, self._legs, self._stations = senses, senses.avatar, legs, stations
        self.contents: dict[Cell, Counter[str]] = {}

    def store(self, item: str, count: int) -> None:
        """Whole stacks, until `count` are in. A chest that is carried is set down if none at hand has room."""
        left = self._avatar.count(item) - count
        at_hand = [cell for cell in self.contents if self._distance(cell) < AT_HAND]
        while self._avatar.count(item) > max(left, 0):
            cell = at_hand[-1] if at_hand else self._set_down()
            if moved := -self._use(cell, {"store": item}, item):
                self.contents[cell][item] += moved
                at_hand = at_hand or [cell]
            elif at_hand:
                at_hand.pop()
            else:
                raise StepFailedError(f"could not store {item}")

    def take(self, item: str, count: int) -> None:
        """Whole stacks, until `count` are out, from the nearest chests that hold any."""
        total = self._avatar.count(item) + count
        while self._avatar.count(item) < total:
            cell = min((cell for cell, held in self.contents.items() if held[item]), key=self._distance, default=None)
            if cell is None:
                raise StepFailedError(f"no chest holds more {item}")
            if self._distance(cell) > AT_HAND:
                beside = shifted(cell, -1, -1, -1), shifted(cell, 1, 1, 1)
                self._legs.travel([beside], TICKS_A_BLOCK * self._distance(cell))
            if not (moved := self._use(cell, {"take": item}, item)):
                raise StepFailedError(f"could not take {item} from the chest at {cell}")
            self.contents[cell] -= Counter({item: moved})

    def _use(self, cell: Cell, verb: Action, item: str) -> int:
        """Returns the change in the inventory."""
        facing = self._stations.face(cell)
        had = self._avatar.count(item)
        self._senses.act(facing | verb, look=False)
        return self._avatar.count(item) - had

    def _set_down(self) -> Cell:
        chest = self._avatar.game.tags["chests"][0]
        if not self._avatar.count(chest):
            raise StepFailedError(f"no {chest} with room is near, and none is held")
        if not (cell := self._stations.set_down(chest)):
            raise StepFailedError(f"could not set down a {chest}")
        self._senses.map.believe(cell, FELT, chest)
        self._senses.map.shun(cell, HOPELESS)  # dug, it would spill everything
        self.contents[cell] = Counter()
        return cell

    def _distance(self, cell: Cell) -> float:
        return math.dist(self._avatar.eye, centre(cell))
